cmake_minimum_required(VERSION 3.22)
project(mote VERSION 0.1.0 DESCRIPTION "An OpenGL-CUDA interop particle visualizer" LANGUAGES CXX)

set(MOTE_CUDA AUTO CACHE STRING "Build with CUDA: ON, OFF, or AUTO for wherever a usable toolkit is found")
option(MOTE_BUILD_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(MOTE_WERROR "Treat warnings as errors" OFF)

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)

include(cmake/cuda.cmake)
include(cmake/targets.cmake)

add_subdirectory(engine)
add_subdirectory(app)
if(MOTE_BUILD_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
