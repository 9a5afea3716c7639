# mote::check, the checking layer for raw interop programs. It is linked by options that send a program's CUDA and
# OpenGL calls to the layer's wrappers, and mote_check_wraps lists those options.
set(folder "${PROJECT_SOURCE_DIR}/engine/mote/check")
set(mote_check_wraps "")
foreach(file cuda_calls.cpp gl_calls.cpp gl_calls.def interop_calls.cpp)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${folder}/${file}")
  file(READ "${folder}/${file}" source)
  string(REGEX MATCHALL "\nMOTE_(WRAP[A-Z_]*|GL)\\([A-Za-z_*]+, [A-Za-z0-9_]+" names "${source}")
  list(TRANSFORM names REPLACE "\nMOTE_GL.*, " "--wrap=gl")
  list(TRANSFORM names REPLACE "\nMOTE_WRAP.*, " "--wrap=")
  list(APPEND mote_check_wraps ${names})
endforeach()
list(JOIN mote_check_wraps "," mote_check_wraps)

add_library(mote_check STATIC)
add_library(mote::check ALIAS mote_check)
mote_configure(mote_check)
set_target_properties(mote_check PROPERTIES OUTPUT_NAME mote-check POSITION_INDEPENDENT_CODE ON)
mote_sources(mote_check
  ALWAYS
    mote/check/call_site.cpp mote/check/cuda_calls.cpp mote/check/gl_calls.cpp mote/check/gl_state.cpp
    mote/check/interop_calls.cpp mote/check/kernel_parameters.cpp mote/check/report.cpp mote/check/stream_order.cpp
    mote/check/tracker.cpp)
target_include_directories(mote_check PUBLIC "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/engine>")
target_include_directories(mote_check SYSTEM PRIVATE ${CUDAToolkit_INCLUDE_DIRS} ${OPENGL_INCLUDE_DIR})
target_compile_options(mote_check PRIVATE -g0)  # so that no finding names a line of the layer itself
target_link_libraries(mote_check INTERFACE OpenGL::GL ${CMAKE_DL_LIBS})
string(REPLACE "," "$<COMMA>" escaped "${mote_check_wraps}")
target_link_options(mote_check INTERFACE "$<HOST_LINK:LINKER:${escaped}>")
set_target_properties(mote_check PROPERTIES MOTE_WRAPS "${mote_check_wraps}")
