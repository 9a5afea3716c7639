# The two libraries that `mote exercise` links into a student's program, beside the checking layer. They have no
# debug information, so that every line in a finding is the student's.
function(mote_exercise_library target)
  add_library(${target} STATIC)
  mote_configure(${target})
  mote_sources(${target} ALWAYS ${ARGN})
  set_target_properties(${target} PROPERTIES POSITION_INDEPENDENT_CODE ON)
  target_compile_options(${target} PRIVATE -g0 -O1)
  target_include_directories(${target} PRIVATE
    "${CMAKE_CURRENT_SOURCE_DIR}" "${PROJECT_SOURCE_DIR}/engine" "${PROJECT_SOURCE_DIR}/assets/exercises")
  target_include_directories(${target} SYSTEM PRIVATE ${CUDAToolkit_INCLUDE_DIRS})
  target_link_libraries(${target} PRIVATE glfw)
endfunction()
mote_exercise_library(mote_headless_window
  exercise/runtime/faults.cpp exercise/runtime/headless_glfw.cpp exercise/runtime/reference.cpp)
mote_exercise_library(mote_simulated_runtime
  exercise/runtime/simulated_interop.cpp exercise/runtime/simulated_memory.cpp exercise/runtime/simulated_work.cpp)

get_target_property(wraps mote_check MOTE_WRAPS)
set(layer "${PROJECT_BINARY_DIR}/engine/libmote-check.a")
set(window "${CMAKE_CURRENT_BINARY_DIR}/libmote_headless_window.a")
set(runtime "${CMAKE_CURRENT_BINARY_DIR}/libmote_simulated_runtime.a")
set_source_files_properties(exercise/libraries.cpp PROPERTIES
  SKIP_UNITY_BUILD_INCLUSION ON SKIP_PRECOMPILE_HEADERS ON OBJECT_DEPENDS "${layer};${window};${runtime}"
  COMPILE_DEFINITIONS
    "MOTE_LAYER_ARCHIVE=\"${layer}\";MOTE_WINDOW_ARCHIVE=\"${window}\";MOTE_RUNTIME_ARCHIVE=\"${runtime}\";MOTE_WRAP_OPTIONS=\"${wraps}\"")
add_dependencies(mote_app mote_check mote_headless_window mote_simulated_runtime)
