find_package(glfw3 3.3 REQUIRED)
find_package(GTest REQUIRED)
find_package(nlohmann_json 3 REQUIRED)
find_package(OpenMP REQUIRED COMPONENTS CXX)
find_package(PNG REQUIRED)
find_package(rapidcheck REQUIRED)
find_package(X11 REQUIRED)
include(GoogleTest)

# Quick to compile, and rounding as the engine does.
add_compile_options("$<$<COMPILE_LANGUAGE:CXX>:-Og;-ffp-contract=off>")

add_library(mote_test_support STATIC)
mote_configure(mote_test_support)
mote_sources(mote_test_support ALWAYS io/specimens.cpp support/files.cpp support/machine.cpp support/process.cpp)
target_sources(mote_test_support PRIVATE support/screen.cpp)  # outside the unity build, because of X11's macros
target_include_directories(mote_test_support PUBLIC "${CMAKE_CURRENT_SOURCE_DIR}")
target_compile_definitions(mote_test_support PRIVATE
  MOTE_BUILT_PROGRAM="$<TARGET_FILE:mote>" MOTE_SAMPLES="${PROJECT_SOURCE_DIR}/../shared/samples")
target_link_libraries(mote_test_support PUBLIC mote_app GTest::gmock GTest::gtest_main PRIVATE X11::X11 PkgConfig::file_libraries)

# The readers of files and messages, which need neither CUDA nor OpenGL.
add_executable(mote_reader_tests)
mote_configure(mote_reader_tests)
mote_precompile(mote_reader_tests gmock/gmock.h)
mote_sources(mote_reader_tests
  ALWAYS
    io/binary_formats_test.cpp io/hostile_files_test.cpp io/npy_test.cpp io/ply_test.cpp io/text_test.cpp
    io/text_trajectories_test.cpp io/vtk_test.cpp sim/start_points_test.cpp app/message_test.cpp)
target_link_libraries(mote_reader_tests PRIVATE mote_test_support)
if(TARGET PkgConfig::hdf5)
  mote_sources(mote_reader_tests ALWAYS io/hdf5_test.cpp)
  target_link_libraries(mote_reader_tests PRIVATE PkgConfig::hdf5)
else()
  mote_sources(mote_reader_tests ALWAYS io/without_hdf5_test.cpp)
endif()
gtest_discover_tests(mote_reader_tests DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60 NO_PRETTY_VALUES)

# These run against the real runtime, and again against the double.
add_library(mote_common_tests OBJECT)
mote_configure(mote_common_tests)
mote_precompile(mote_common_tests glm/mat4x4.hpp gmock/gmock.h)
mote_sources(mote_common_tests
  ALWAYS
    cuda/copy_test.cpp
    memory/classic_bugs_test.cpp memory/contract_test.cpp memory/dump_test.cpp memory/property_test.cpp
    interop/adoption_test.cpp interop/mapping_test.cpp
    inspect/filter_test.cpp inspect/passes_test.cpp
    io/writing_test.cpp
    sim/velocity_grid_test.cpp
    stress/footprint.cpp stress/random_user.cpp stress/stress_test.cpp
    watch/call_log_test.cpp watch/watcher_test.cpp
    viewer/debugger_test.cpp viewer/folders_test.cpp app/teaching_test.cpp viewer/renderers_test.cpp
    viewer/scenes_test.cpp viewer/sources_test.cpp viewer/viewer_test.cpp viewer/data_view_test.cpp
    viewer/surface_test.cpp
  WITH_CUDA
    support/spy.cpp cuda/runtime_test.cpp viewer/cuda_modes_test.cpp)
target_link_libraries(mote_common_tests PUBLIC mote_test_support rapidcheck OpenMP::OpenMP_CXX)
if(MOTE_HAS_CUDA)
  foreach(function cudaMalloc cudaMallocManaged cudaHostAlloc cudaMemcpyAsync cudaMemPrefetchAsync
                   cudaGraphicsMapResources cudaGraphicsUnmapResources)
    target_link_options(mote_common_tests INTERFACE "LINKER:--wrap=${function}")
  endforeach()
endif()

add_executable(mote_tests)
mote_configure(mote_tests)
mote_precompile(mote_tests glm/mat4x4.hpp gmock/gmock.h)
mote_sources(mote_tests
  ALWAYS
    core/host_memory_test.cpp
    cuda/launch_sizes_test.cpp
    interop/diagnosis_test.cpp
    inspect/checksum_test.cpp
    sim/flow_test.cpp sim/galaxy_test.cpp sim/gravity_test.cpp sim/grid_test.cpp sim/parameters_test.cpp sim/spheres_test.cpp
    sim/water_test.cpp
    splat/rasteriser_test.cpp watch/hazards_test.cpp watch/live_test.cpp watch/process_test.cpp
    watch/two_runs_test.cpp stress/visitors_test.cpp
    gl/wayland_test.cpp package/nvcc_search_test.cpp
    render/gl_renderer_test.cpp render/solid_renderer_test.cpp
    app/command_line_test.cpp app/config_file_test.cpp app/file_commands_test.cpp app/frame_rate_test.cpp
    app/quantities_test.cpp app/lesson_file_test.cpp app/lessons_test.cpp app/live_kernel_test.cpp
    app/remote_test.cpp app/restart_test.cpp app/results_test.cpp app/user_interface_test.cpp app/video_test.cpp
    app/step_commands_test.cpp app/trajectory_commands_test.cpp
    app/view_command_test.cpp app/window_data_test.cpp
    app/window_test.cpp app/window_tools_test.cpp compatibility/compatibility_test.cpp
  WITH_CUDA
    check/layer_test.cpp cuda/kernels_test.cu exercise/exercise_test.cpp sim/grid_sets.cu
  WITHOUT_CUDA
    sim/grid_sets_without_cuda.cpp)
target_link_libraries(mote_tests PRIVATE mote_common_tests mote_imgui glfw nlohmann_json::nlohmann_json OpenMP::OpenMP_CXX PNG::PNG)
target_compile_definitions(mote_tests PRIVATE
  MOTE_RELEASES="${CMAKE_CURRENT_SOURCE_DIR}/compatibility" MOTE_CMAKE_FOLDER="${PROJECT_SOURCE_DIR}/cmake"
  MOTE_SUBJECT="$<TARGET_FILE:watch_subject>" MOTE_EXAMPLE="${PROJECT_BINARY_DIR}/app/planted_bug"
  MOTE_SOURCES="${PROJECT_SOURCE_DIR}" MOTE_WITH_GLEW="${CMAKE_CURRENT_BINARY_DIR}/with_glew")

add_executable(watch_subject)
mote_configure(watch_subject)
mote_sources(watch_subject ALWAYS watch/subject.cpp WITH_CUDA watch/subject.cu WITHOUT_CUDA watch/subject_without_cuda.cpp)
target_include_directories(watch_subject PRIVATE "${CMAKE_CURRENT_SOURCE_DIR}")
target_link_libraries(watch_subject PRIVATE mote::watch)
target_link_options(watch_subject PRIVATE LINKER:--wrap=cudaMalloc)

add_dependencies(mote_tests mote watch_subject)
gtest_discover_tests(mote_tests TEST_FILTER "-InWindow.*:OnWayland.*" DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60 NO_PRETTY_VALUES)

if(MOTE_HAS_CUDA)
  add_executable(with_glew check/with_glew.cu)
  mote_configure(with_glew)
  target_link_libraries(with_glew PRIVATE mote::interop mote::check)
  add_dependencies(mote_tests with_glew)

  # The double defines the runtime's functions, so the linker takes none from the real library.
  add_executable(mote_double_tests)
  mote_configure(mote_double_tests)
  mote_sources(mote_double_tests
    ALWAYS
      double/devices.cpp double/interop.cpp double/kernels.cpp double/memory.cpp double/state.cpp
      double/failure_test.cpp double/other_devices_test.cpp double/personas_test.cpp)
  mote_precompile(mote_double_tests glm/mat4x4.hpp gmock/gmock.h)
  target_link_libraries(mote_double_tests PRIVATE mote_common_tests)
  target_link_options(mote_double_tests PRIVATE LINKER:--wrap=glGetString LINKER:--wrap=uname)
  # The variants that never call CUDA have run in mote_tests already.
  gtest_discover_tests(mote_double_tests TEST_PREFIX "CudaDouble." TEST_FILTER "-*Large*:*/cpu:*/host:*/host_vbo"
    DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60 NO_PRETTY_VALUES PROPERTIES ENVIRONMENT MOTE_REQUIRE_GPU=1)
endif()

find_program(MOTE_XVFB_RUN xvfb-run)
find_program(MOTE_XDOTOOL xdotool)
if(MOTE_XVFB_RUN AND MOTE_XDOTOOL)
  add_test(NAME InWindow
    COMMAND "${MOTE_XVFB_RUN}" -a -s "-screen 0 1920x1080x24 -noreset" $<TARGET_FILE:mote_tests> --gtest_filter=InWindow.*)
  set_tests_properties(InWindow PROPERTIES ENVIRONMENT MOTE_TEST_DISPLAY=1 RUN_SERIAL ON TIMEOUT 900
    ENVIRONMENT_MODIFICATION WAYLAND_DISPLAY=unset:)
else()
  message(STATUS "mote: the window's tests are left out, because they need xvfb-run and xdotool")
endif()

find_program(MOTE_WESTON weston)
if(MOTE_XVFB_RUN AND MOTE_WESTON AND glfw3_VERSION VERSION_GREATER_EQUAL 3.4)
  add_test(NAME OnWayland COMMAND "${MOTE_XVFB_RUN}" -a -s "-screen 0 2560x1080x24"
    "${CMAKE_CURRENT_SOURCE_DIR}/gl/on_weston" $<TARGET_FILE:mote_tests> --gtest_filter=OnWayland.*)
  set_tests_properties(OnWayland PROPERTIES RUN_SERIAL ON TIMEOUT 120)
endif()
