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
  set_target_properties(${target} PROPERTIES CXX_STANDARD 20 CUDA_STANDARD 20 CXX_STANDARD_REQUIRED ON)
  target_compile_options(${target} PRIVATE
    "$<$<COMPILE_LANGUAGE:CXX>:${warnings};-Wpedantic>"
    "$<$<COMPILE_LANGUAGE:CUDA>:-lineinfo;-Xcompiler=${for_host};${nvcc_options}>")
endfunction()

# mote_sources(target [ALWAYS files...] [WITH_CUDA files...] [WITHOUT_CUDA files...])
function(mote_sources target)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "ALWAYS;WITH_CUDA;WITHOUT_CUDA")
  if(MOTE_HAS_CUDA)
    target_sources(${target} PRIVATE ${arg_ALWAYS} ${arg_WITH_CUDA})
  else()
    target_sources(${target} PRIVATE ${arg_ALWAYS} ${arg_WITHOUT_CUDA})
  endif()
endfunction()

# mote_precompile(target [headers...]): parsing other people's headers is half of what most sources cost.
function(mote_precompile target)
  set(headers algorithm array chrono cmath filesystem functional future map memory optional string variant vector
              fmt/core.h ${ARGN})
  list(TRANSFORM headers REPLACE ".+" "$<$<COMPILE_LANGUAGE:CXX>:<\\0$<ANGLE-R>>")
  target_precompile_headers(${target} PRIVATE ${headers})
endfunction()
