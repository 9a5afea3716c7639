find_package(CLI11 REQUIRED)
find_package(Fontconfig REQUIRED)
find_package(glfw3 3.3 REQUIRED)
find_package(nlohmann_json 3 REQUIRED)
find_package(OpenMP REQUIRED COMPONENTS CXX)
find_package(PkgConfig REQUIRED)
pkg_check_modules(web_libraries REQUIRED IMPORTED_TARGET GLOBAL libwebsockets libturbojpeg libpng)
include(${PROJECT_SOURCE_DIR}/cmake/imgui.cmake)

# The requests of the Python package, which both the viewer and the reader answer.
add_library(mote_python_request STATIC python/request.cpp)
mote_configure(mote_python_request)
target_include_directories(mote_python_request PUBLIC "${CMAKE_CURRENT_SOURCE_DIR}")
target_link_libraries(mote_python_request PUBLIC mote::watch fmt::fmt nlohmann_json::nlohmann_json)

# Everything but main, so that tests can drive it.
add_library(mote_app STATIC)
mote_configure(mote_app)
mote_precompile(mote_app glm/mat4x4.hpp)
# Panels and commands have no hot loops, and -O1 compiles them in half the time.
target_compile_options(mote_app PRIVATE "$<$<AND:$<CONFIG:Release>,$<COMPILE_LANGUAGE:CXX>>:-O1>")
mote_sources(mote_app
  ALWAYS
    common/headless.cpp common/interrupt.cpp common/quantities.cpp common/restart.cpp common/standard_streams.cpp
    common/timed_run.cpp common/child_process.cpp common/small_text_file.cpp
    config/config_file.cpp config/file_options.cpp config/opened_data.cpp config/gallery.cpp config/run_plan.cpp
    config/live_status.cpp config/saved_view.cpp config/serve_address.cpp config/view_options.cpp
    video/ffmpeg.cpp video/picture_sequence.cpp video/video_recorder.cpp
    figure/annotations.cpp figure/arrows.cpp figure/axes.cpp figure/figure.cpp figure/fonts.cpp figure/legends.cpp
    figure/map_picture.cpp figure/pen.cpp figure/step_video.cpp figure/ticks.cpp
    teaching/experiments.cpp teaching/frame_stepper.cpp teaching/kernel_file.cpp teaching/lesson.cpp
    teaching/lesson_run.cpp teaching/planted_faults.cpp teaching/stepper_trace.cpp teaching/stepper_view.cpp teaching/sweep.cpp
    exercise/build.cpp exercise/catalogue.cpp exercise/check.cpp exercise/work_folder.cpp
    ui/controls.cpp ui/controls_teaching.cpp ui/input_queue.cpp ui/inspector/difference_tab.cpp
    ui/inspector/export_tab.cpp ui/inspector/inspector_panel.cpp ui/inspector/map_tab.cpp ui/inspector/rows_tab.cpp
    ui/inspector/selection_card.cpp ui/inspector/statistics_tab.cpp ui/mouse.cpp
    ui/panels/gallery_panel.cpp ui/panels/kernels_panel.cpp ui/panels/keys_panel.cpp ui/panels/lesson_panel.cpp
    ui/panels/modes_panel.cpp ui/panels/overlays.cpp ui/panels/panels.cpp ui/panels/readings_panel.cpp
    ui/panels/scene_panel.cpp ui/panels/series_panel.cpp ui/panels/stepper_panel.cpp ui/panels/sweep_panel.cpp
    ui/panels/teaching_panel.cpp ui/panels/time_panel.cpp ui/panels/timing_panel.cpp ui/panels/view_panel.cpp
    ui/shortcuts.cpp ui/slider.cpp ui/theme.cpp ui/ui_context.cpp ui/user_interface.cpp ui/widget_list.cpp
    ui/widgets.cpp ui/controls_data.cpp ui/expression_entry.cpp ui/map_mouse.cpp ui/slab_handles.cpp
    ui/panels/data_panel.cpp ui/panels/figure_panel.cpp ui/panels/map_panel.cpp ui/panels/plot.cpp
    ui/panels/plot_panel.cpp ui/panels/program_panel.cpp ui/panels/drag_hint.cpp ui/panels/stepper_diagram.cpp ui/tour.cpp
    window/crash_recovery.cpp window/window_loop.cpp desktop/glfw_host.cpp
    remote/access.cpp remote/cell_grid.cpp remote/image_coding.cpp remote/link_pacer.cpp remote/message.cpp remote/notebook_host.cpp
    remote/patch_encoder.cpp remote/remote_host.cpp remote/tabs.cpp remote/update.cpp remote/update_sender.cpp
    remote/web_host.cpp remote/web_page.cpp remote/web_server.cpp
    python/python_view.cpp python/received_sets.cpp python/view_commands.cpp
    bench/bandwidth.cpp bench/bench.cpp bench/cpu.cpp bench/data.cpp bench/galaxy.cpp bench/inspect.cpp bench/live_view.cpp
    bench/load.cpp bench/load_trajectories.cpp bench/serve.cpp bench/slow_link.cpp bench/timed_tab.cpp
    bench/surface.cpp bench/tree.cpp bench/tree_gravity.cpp
    bench/modes.cpp bench/report.cpp bench/simd.cpp bench/spheres.cpp bench/sweep.cpp bench/watch.cpp bench/water.cpp
    cli/bench.cpp cli/command_line.cpp cli/diff.cpp cli/diff_comparison.cpp cli/diff_keys.cpp cli/diff_pairs.cpp
    cli/doctor.cpp cli/dump.cpp cli/info.cpp
    cli/launch.cpp cli/lesson.cpp cli/run.cpp cli/run_report.cpp cli/view.cpp
    cli/find.cpp cli/joined_rows.cpp cli/row_output.cpp cli/view_report.cpp cli/exercise.cpp cli/stepper.cpp
  WITH_CUDA
    bench/classic_loop.cpp bench/render.cpp
    bench/memory.cpp bench/neighbour_count.cu bench/neighbours.cpp bench/overhead.cpp bench/upload.cpp exercise/libraries.cpp
  WITHOUT_CUDA bench/without_cuda.cpp exercise/libraries_without_cuda.cpp)
set_source_files_properties(cli/command_line.cpp PROPERTIES COMPILE_DEFINITIONS MOTE_VERSION="${PROJECT_VERSION}")
# Compiled alone, so that a program that uses other commands does not link the benchmarks and their kernels.
set_source_files_properties(cli/bench.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
set_source_files_properties(bench/simd.cpp PROPERTIES
  COMPILE_OPTIONS "-O3;-fno-tree-vectorize;-fno-math-errno" SKIP_PRECOMPILE_HEADERS ON)
set_source_files_properties(bench/tree_gravity.cpp PROPERTIES COMPILE_OPTIONS "-O3;-fno-math-errno" SKIP_PRECOMPILE_HEADERS ON)
target_include_directories(mote_app PUBLIC "${CMAKE_CURRENT_SOURCE_DIR}")
target_link_libraries(mote_app PUBLIC mote_engine
  PRIVATE CLI11::CLI11 Fontconfig::Fontconfig mote_imgui mote_python_request glfw nlohmann_json::nlohmann_json OpenMP::OpenMP_CXX
          PkgConfig::web_libraries)

add_executable(mote main.cpp)
mote_configure(mote)
target_link_libraries(mote PRIVATE mote_app)
add_dependencies(mote mote_watch_c)  # whoever builds only the program can still install everything
set_target_properties(mote PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")

# The rest of what the Python package carries: the library that it loads, and the program behind mote.open.
add_library(mote_python MODULE python/library.cpp)
mote_configure(mote_python)
set(exports "${CMAKE_CURRENT_SOURCE_DIR}/python/exports.map")
set_target_properties(mote_python PROPERTIES LINK_DEPENDS "${exports}")
target_include_directories(mote_python PRIVATE "${CMAKE_CURRENT_SOURCE_DIR}")
target_link_libraries(mote_python PRIVATE mote::watch fmt::fmt-header-only nlohmann_json::nlohmann_json)
target_link_options(mote_python PRIVATE "LINKER:--version-script=${exports}" LINKER:--no-undefined,--as-needed,-z,nodelete)

add_executable(mote_reader python/reader.cpp)
mote_configure(mote_reader)
target_link_libraries(mote_reader PRIVATE mote_engine mote_python_request)
target_link_options(mote_reader PRIVATE LINKER:--as-needed)  # this leaves out OpenGL
target_compile_options(mote_python_request PRIVATE "$<$<CONFIG:Release>:-O1>")
target_compile_options(mote_reader PRIVATE "$<$<CONFIG:Release>:-O1>")
target_compile_options(mote_python PRIVATE "$<$<CONFIG:Release>:-O1>")

if(MOTE_HAS_CUDA)
  include(exercise/runtime/runtime.cmake)
endif()

if(MOTE_HAS_CUDA AND MOTE_BUILD_TESTS)
  # The tutorial's programs use nothing of mote's, but for the checking layer.
  foreach(stage 1_copy_through_host 2_map_one_vbo 3_tear_down 4_two_buffers 5_streams 6_texture 7_external_memory)
    add_executable(${stage} examples/${stage}.cu)
    mote_configure(${stage})
    target_compile_options(${stage} PRIVATE -g)
    target_link_libraries(${stage} PRIVATE glfw mote::check CUDA::cudart_static)
  endforeach()
  if(TARGET CUDA::cuda_driver)
    target_link_libraries(7_external_memory PRIVATE CUDA::cuda_driver)
  else()
    set_target_properties(7_external_memory PROPERTIES EXCLUDE_FROM_ALL ON)  # this toolkit has no stub of the driver
  endif()
endif()

if(MOTE_HAS_CUDA)
  add_executable(spiral examples/spiral.cu)
  mote_configure(spiral)
  target_link_libraries(spiral PRIVATE mote::interop)
  add_executable(planted_bug examples/planted_bug.cu)
  mote_configure(planted_bug)
  target_link_libraries(planted_bug PRIVATE mote::watch)
endif()
