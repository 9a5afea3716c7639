# Run with -P: writes OUTPUT, a C++ file that holds every file of FOLDER.

file(GLOB files "${FOLDER}/*")
set(cases "")
foreach(file IN LISTS files)
  get_filename_component(name "${file}" NAME)
  file(READ "${file}" text)
  string(APPEND cases "    if (file_name == \"${name}\") return R\"glsl(${text})glsl\";\n")
endforeach()

file(WRITE "${OUTPUT}" "#include <mote/core/error.hpp>
#include <mote/render/shaders.hpp>

std::string_view mote::shader_source(std::string_view file_name) {
${cases}    throw Error(\"find shader \" + std::string(file_name), \"it is not in shaders/\");
}
")
