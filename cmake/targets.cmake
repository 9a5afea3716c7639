# What every target of this project shares.

# Gives a target C++20 and our warnings, without passing the warnings on to its users.
function(mote_configure target)
  set(warnings -Wall -Wextra -Wshadow -Wconversion -Wno-missing-field-initializers)
  set(nvcc_options "")
  if(MOTE_WERROR)
    list(APPEND warnings -Werror)
    list(APPEND nvcc_options --Werror=all-warnings)
  endif()
  list(JOIN warnings "," for_host)
  set_target_properties(${target} PROPERTIES CXX_STANDARD 20 CUDA_STANDARD 20 CXX_STANDARD_REQUIRED ON
                        UNITY_BUILD ${MOTE_UNITY_BUILD} UNITY_BUILD_MODE GROUP)
  # Without this, <fmt/core.h> lacks fmt::format in the newest versions.
  target_compile_definitions(${target} PRIVATE FMT_DEPRECATED_HEAVY_CORE)
  target_compile_options(${target} PRIVATE
    "$<$<COMPILE_LANGUAGE:CXX>:${warnings};-Wpedantic>"
    # Clang blames each use of std::stable_sort for a deprecated call inside libstdc++ 12.
    "$<$<COMPILE_LANG_AND_ID:CXX,Clang>:-Wno-deprecated-declarations>"
    "$<$<COMPILE_LANGUAGE:CUDA>:-lineinfo;-Xcompiler=${for_host};${nvcc_options}>")
endfunction()

# mote_sources(target [ALWAYS files...] [WITH_CUDA files...] [WITHOUT_CUDA files...])
#
# In a unity build, a target's sources from one top folder, such as mote/io or panels, are compiled as one
# file, which parses their headers once. Names that are local to a file must therefore be unique in its folder.
# Kernels and their CPU versions are compiled alone, so that their speed does not depend on their neighbours.
function(mote_sources target)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "ALWAYS;WITH_CUDA;WITHOUT_CUDA")
  if(MOTE_HAS_CUDA)
    set(sources ${arg_ALWAYS} ${arg_WITH_CUDA})
  else()
    set(sources ${arg_ALWAYS} ${arg_WITHOUT_CUDA})
  endif()
  target_sources(${target} PRIVATE ${sources})
  list(FILTER sources EXCLUDE REGEX "(\\.cu|cpu\\.cpp)$")
  foreach(source IN LISTS sources)
    set(group top)
    if(source MATCHES "^(mote/io/|mote/)?([a-z_]+)/")
      set(group ${CMAKE_MATCH_2})
    endif()
    set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${group})
  endforeach()
endfunction()

# mote_precompile(target [headers...]) precompiles the standard headers that most sources use, and those named.
# Parsing them is half of what a source costs when it is compiled alone.
function(mote_precompile target)
  if(MOTE_UNITY_BUILD)
    return()
  endif()
  set(headers algorithm array chrono cmath filesystem functional future map memory optional string variant vector
              fmt/core.h ${ARGN})
  list(TRANSFORM headers REPLACE ".+" "$<$<COMPILE_LANGUAGE:CXX>:<\\0$<ANGLE-R>>")
  target_precompile_headers(${target} PRIVATE ${headers})
endfunction()
