set(CMAKE_POSITION_INDEPENDENT_CODE ON) # users may link these into shared libraries

# No fused multiply-adds, so that a SIMD loop, its scalar tail and the kernels of `flow`, of filters and of the
# rasteriser round alike. Without errno and traps, square roots and selections vectorise.
set(exact_maths -ffp-contract=off -fno-math-errno -fno-trapping-math)

# mote::memory: core, cuda and memory.
add_library(mote_memory STATIC)
add_library(mote::memory ALIAS mote_memory)
mote_configure(mote_memory)
mote_sources(mote_memory
  ALWAYS
    mote/core/error.cpp mote/core/layout.cpp mote/core/span_2d.cpp
    mote/core/detail/host_memory.cpp mote/core/detail/sizes.cpp
    mote/cuda/copy_on_host.cpp mote/cuda/launch_settings.cpp
    mote/memory/any_buffer.cpp mote/memory/dump.cpp mote/memory/memory.cpp mote/memory/ping_pong.cpp
    mote/memory/detail/transfer.cpp
  WITH_CUDA
    mote/cuda/array_3d.cpp mote/cuda/check.cpp mote/cuda/copy.cpp mote/cuda/copy_2d.cpp mote/cuda/device.cpp
    mote/cuda/launch.cpp mote/cuda/stream.cpp mote/cuda/symbol.cpp mote/cuda/texture.cpp
    mote/cuda/detail/allocation.cpp mote/cuda/detail/exportable_memory.cpp mote/cuda/detail/fill.cu
  WITHOUT_CUDA
    mote/cuda/without_cuda.cpp)
target_include_directories(mote_memory PUBLIC "$<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}>")
target_compile_features(mote_memory PUBLIC cxx_std_20)
if(MOTE_HAS_CUDA)
  mote_require_cuda20(mote_memory)
  target_link_libraries(mote_memory PUBLIC CUDA::cudart_static)
endif()

# mote::watch, with the parts of inspect and io that it needs. fmt and the JSON library are compiled in, so its users
# need neither.
if(MOTE_BUILD_WATCH)
  find_package(fmt REQUIRED)
  find_package(nlohmann_json 3 REQUIRED)
  find_package(Threads REQUIRED)
  add_library(mote_watch STATIC)
  add_library(mote::watch ALIAS mote_watch)
  mote_configure(mote_watch)
  mote_precompile(mote_watch)
  mote_sources(mote_watch
    ALWAYS
      mote/inspect/categories.cpp mote/inspect/filter.cpp mote/inspect/filter_tokens.cpp mote/inspect/filter_tree.cpp
      mote/inspect/index_text.cpp mote/inspect/layout_text.cpp
      mote/io/buffer_names.cpp mote/io/byte_source.cpp mote/io/call_log.cpp mote/io/input_file.cpp mote/io/manifest.cpp
      mote/io/npy_header.cpp mote/io/output_file.cpp mote/io/quantities.cpp
      mote/watch/c_interface.cpp mote/watch/call.cpp mote/watch/channel.cpp mote/watch/channel_results.cpp
      mote/watch/condition.cpp mote/watch/copy_pool.cpp mote/watch/good_run.cpp mote/watch/host_checker.cpp
      mote/watch/lender.cpp mote/watch/link_protocol.cpp mote/watch/publisher.cpp
      mote/watch/recording_folder.cpp mote/watch/recording_writer.cpp mote/watch/report.cpp
      mote/watch/settings.cpp mote/watch/shared_host_memory.cpp mote/watch/viewer_link.cpp mote/watch/watch.cpp
      mote/watch/watcher.cpp mote/watch/writer_thread.cpp
    WITH_CUDA
      mote/watch/check_kernels.cu mote/watch/cuda_started.cpp mote/watch/gpu_checker.cpp mote/watch/scoped_state.cpp
      mote/watch/shared_gpu_memory.cpp
    WITHOUT_CUDA mote/watch/gpu_checker_without_cuda.cpp)
  target_link_libraries(mote_watch PUBLIC mote::memory Threads::Threads
    PRIVATE $<BUILD_INTERFACE:fmt::fmt-header-only> $<BUILD_INTERFACE:nlohmann_json::nlohmann_json>)
  target_compile_options(mote_watch PRIVATE "$<$<COMPILE_LANGUAGE:CXX>:${exact_maths}>")
  set_source_files_properties(mote/watch/check_kernels.cu PROPERTIES COMPILE_OPTIONS --fmad=false)
  # The tests' double of CUDA replaces this file, which the linker allows only if it is an object of its own.
  set_source_files_properties(mote/watch/cuda_started.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

  # mote::watch_c is libmote.so, the C interface alone. It has its own hidden CUDA runtime, and it is never unloaded,
  # since its threads run until the process ends.
  file(CONFIGURE OUTPUT no_code.cpp CONTENT "")
  add_library(mote_watch_c SHARED "${CMAKE_CURRENT_BINARY_DIR}/no_code.cpp")
  add_library(mote::watch_c ALIAS mote_watch_c)
  set(exports "${CMAKE_CURRENT_SOURCE_DIR}/mote/watch/exports.map")
  set_target_properties(mote_watch_c PROPERTIES OUTPUT_NAME mote SOVERSION 1 LINK_DEPENDS "${exports}")
  target_include_directories(mote_watch_c PUBLIC "$<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}>")
  target_link_libraries(mote_watch_c PRIVATE $<BUILD_INTERFACE:mote_watch>)
  target_link_options(mote_watch_c PRIVATE
    "LINKER:--version-script=${exports}" LINKER:--undefined=mote_watch,--no-undefined,--as-needed,-z,nodelete)
endif()

if(NOT MOTE_BUILD_INTEROP)
  return()
endif()

# mote::interop: OpenGL contexts, VBO storage and mapping.
find_package(OpenGL REQUIRED COMPONENTS OpenGL EGL GLX)
find_package(GLEW REQUIRED)
find_package(glfw3 3.3 REQUIRED)
add_library(mote_interop STATIC)
add_library(mote::interop ALIAS mote_interop)
mote_configure(mote_interop)
mote_sources(mote_interop
  ALWAYS
    mote/gl/buffer.cpp mote/gl/headless_context.cpp mote/gl/program.cpp mote/gl/window.cpp
    mote/gl/detail/context_link.cpp mote/gl/detail/object.cpp
    mote/interop/mapping.cpp mote/interop/vbo.cpp mote/interop/detail/vbo_storage.cpp
  WITH_CUDA mote/interop/detail/external_buffer.cpp mote/interop/detail/registration.cpp
  WITHOUT_CUDA mote/interop/detail/without_cuda.cpp)
# The tests' double of CUDA replaces this file too.
set_source_files_properties(mote/interop/detail/external_buffer.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
target_link_libraries(mote_interop PUBLIC mote::memory GLEW::GLEW OpenGL::OpenGL PRIVATE glfw OpenGL::EGL OpenGL::GLX)

if(MOTE_HAS_CUDA)
  include("${PROJECT_SOURCE_DIR}/cmake/check.cmake")
endif()

if(NOT MOTE_BUILD_APP)
  return()
endif()

# The rest of the engine, which only the application uses.
find_package(fmt REQUIRED)
find_package(glm REQUIRED)
find_package(nlohmann_json 3 REQUIRED)
find_package(OpenMP REQUIRED COMPONENTS CXX)
find_package(PNG REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(file_libraries REQUIRED IMPORTED_TARGET GLOBAL zlib liblz4 liblzf libzip pugixml)

file(GLOB_RECURSE embedded CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/shaders/*" "${PROJECT_SOURCE_DIR}/assets/*")
# The frame stepper shows the first of these sources, and `mote exercise` compiles with the second.
set(embedded_sources app/examples/4_two_buffers.cu app/exercise/runtime/simulated_launch.hpp)
foreach(source IN LISTS embedded_sources)
  list(APPEND embedded "${PROJECT_SOURCE_DIR}/${source}")
endforeach()
add_custom_command(OUTPUT embedded.cpp
  COMMAND ${CMAKE_COMMAND} "-DROOT=${PROJECT_SOURCE_DIR}" "-DSOURCES=${embedded_sources}" -DOUTPUT=embedded.cpp
          -P "${PROJECT_SOURCE_DIR}/cmake/embed.cmake"
  DEPENDS ${embedded} "${PROJECT_SOURCE_DIR}/cmake/embed.cmake" VERBATIM)

add_library(mote_engine STATIC "${CMAKE_CURRENT_BINARY_DIR}/embedded.cpp")
mote_configure(mote_engine)
mote_precompile(mote_engine glm/mat4x4.hpp)
mote_sources(mote_engine
  ALWAYS
    mote/gl/framebuffer.cpp mote/gl/info.cpp mote/gl/sync.cpp mote/gl/texture.cpp mote/gl/vertex_array.cpp
    mote/gl/texture_3d.cpp
    mote/interop/diagnosis.cpp mote/interop/mode.cpp mote/interop/phase_timer.cpp mote/interop/probe.cpp
    mote/interop/route.cpp mote/interop/shared_staging.cpp
    mote/inspect/checksum.cpp mote/inspect/difference.cpp mote/inspect/heat_map.cpp mote/inspect/matches.cpp
    mote/inspect/row_fetcher.cpp mote/inspect/run_on_cpu.cpp mote/inspect/statistics.cpp mote/inspect/job_runner.cpp
    mote/inspect/evaluate.cpp
    mote/io/columns.cpp mote/io/data_file.cpp mote/io/data_files.cpp mote/io/export.cpp
    mote/io/export_vtp.cpp mote/io/file_listing.cpp mote/io/gzip.cpp mote/io/numbered_names.cpp mote/io/png.cpp
    mote/io/read_table.cpp mote/io/recording.cpp mote/io/roles.cpp mote/io/series.cpp mote/io/table.cpp
    mote/io/trajectory.cpp mote/io/formats/array_trajectory.cpp mote/io/formats/arrays.cpp
    mote/io/formats/big_integers.cpp mote/io/formats/declared_rows.cpp mote/io/formats/foreign.cpp
    mote/io/formats/formats.cpp mote/io/formats/gsd.cpp mote/io/formats/lammps.cpp mote/io/formats/npy.cpp
    mote/io/formats/npz.cpp mote/io/formats/pcd.cpp mote/io/formats/ply.cpp mote/io/formats/ply_header.cpp
    mote/io/formats/printed_line.cpp
    mote/io/formats/printf_text.cpp mote/io/formats/raw.cpp mote/io/formats/safetensors.cpp mote/io/formats/text.cpp
    mote/io/formats/text_cells.cpp mote/io/formats/text_structure.cpp mote/io/formats/text_trajectory.cpp
    mote/io/formats/tipsy.cpp mote/io/formats/vtk_binary_data.cpp mote/io/formats/vtk_legacy.cpp
    mote/io/formats/vtk_xml.cpp mote/io/formats/vtk_xml_document.cpp mote/io/formats/xyz.cpp
    mote/sim/parameters.cpp mote/sim/scene.cpp mote/sim/simulation.cpp mote/sim/step_status.cpp
    mote/splat/cpu.cpp
    mote/scene/framing.cpp mote/scene/named_buffer.cpp mote/scene/source.cpp
    mote/sources/all_points.cpp mote/sources/file_source.cpp mote/sources/folder_follower.cpp mote/sources/loaded_step.cpp
    mote/sources/other_steps.cpp mote/sources/point_sets.cpp mote/sources/search.cpp
    mote/sources/differences.cpp mote/sources/first_difference.cpp mote/sources/program_connection.cpp
    mote/sources/running_programs.cpp mote/sources/save_buffers.cpp
    mote/render/bloom_pass.cpp mote/render/camera.cpp mote/render/canvas.cpp mote/render/liquid_pass.cpp mote/render/pixel_reader.cpp mote/render/colours.cpp
    mote/render/gl_renderer.cpp mote/render/shaders.cpp mote/render/draw_params.cpp mote/render/sphere_pass.cpp
    mote/render/splat_job.cpp mote/render/splatter.cpp mote/render/sprite_pass.cpp mote/render/surface_image.cpp
    mote/render/lens.cpp mote/render/line_pass.cpp mote/render/trail_pass.cpp
    mote/viewer/breakpoints.cpp mote/viewer/debugger.cpp mote/viewer/default_count.cpp
    mote/viewer/display.cpp mote/viewer/frame.cpp mote/viewer/frame_loop.cpp mote/viewer/frame_timings.cpp
    mote/viewer/health_monitor.cpp mote/viewer/history.cpp mote/viewer/inspector.cpp mote/viewer/load_request.cpp
    mote/viewer/mapped_state.cpp mote/viewer/playback.cpp mote/viewer/saving.cpp mote/viewer/scene_commands.cpp
    mote/viewer/selection.cpp mote/viewer/viewer.cpp mote/viewer/workspace.cpp
    mote/viewer/arrows.cpp mote/viewer/box_lines.cpp mote/viewer/data_view.cpp mote/viewer/display_view.cpp
    mote/viewer/fit.cpp mote/viewer/legend.cpp mote/viewer/painting.cpp mote/viewer/set_expressions.cpp
    mote/viewer/shown_map.cpp mote/viewer/time_series.cpp
  WITH_CUDA mote/inspect/run_on_gpu.cu mote/splat/gpu.cu
  WITHOUT_CUDA mote/inspect/run_without_cuda.cpp mote/splat/gpu_without_cuda.cpp)
include(mote/sim/scenes.cmake)
target_link_libraries(mote_engine PUBLIC mote::interop mote::watch fmt::fmt glm::glm
  PRIVATE nlohmann_json::nlohmann_json OpenMP::OpenMP_CXX PNG::PNG PkgConfig::file_libraries ${CMAKE_DL_LIBS})

if(MOTE_HDF5)
  pkg_search_module(hdf5 IMPORTED_TARGET GLOBAL hdf5-serial>=1.10.7 hdf5>=1.10.7)
endif()
if(MOTE_HDF5 AND hdf5_FOUND)
  mote_sources(mote_engine
    ALWAYS
      mote/io/formats/hdf5.cpp mote/io/formats/hdf5_file.cpp mote/io/formats/hdf5_gadget.cpp
      mote/io/formats/hdf5_h5md.cpp mote/io/formats/hdf5_h5part.cpp mote/io/formats/hdf5_openpmd.cpp
      mote/io/formats/hdf5_types.cpp)
  target_link_libraries(mote_engine PRIVATE PkgConfig::hdf5)
elseif(MOTE_HDF5 AND NOT MOTE_HDF5 STREQUAL "AUTO")
  message(FATAL_ERROR "MOTE_HDF5 is ON, and pkg-config finds no HDF5 of version 1.10.7 or newer")
else()
  message(STATUS "mote: building without HDF5, so it will not read HDF5 files")
  mote_sources(mote_engine ALWAYS mote/io/formats/without_hdf5.cpp)
endif()

target_compile_options(mote_engine PRIVATE "$<$<COMPILE_LANGUAGE:CXX>:${exact_maths}>")
set_source_files_properties(mote/inspect/run_on_gpu.cu mote/sim/flow/gpu.cu mote/splat/gpu.cu
  PROPERTIES COMPILE_OPTIONS --fmad=false)
