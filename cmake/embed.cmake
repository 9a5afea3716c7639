# Run with -P: writes OUTPUT, a C++ file that holds every file of ROOT's shaders/ and assets/, and the SOURCES.

file(GLOB_RECURSE paths RELATIVE "${ROOT}" "${ROOT}/shaders/*" "${ROOT}/assets/*")
list(APPEND paths ${SOURCES})
set(entries "")
foreach(path IN LISTS paths)
  file(READ "${ROOT}/${path}" bytes HEX)
  string(REGEX REPLACE "(..)" "\\\\x\\1" bytes "${bytes}")
  string(APPEND entries "        EmbeddedFile{\"${path}\", \"${bytes}\"sv},\n")
endforeach()

file(WRITE "${OUTPUT}" "#include <array>

#include <mote/core/error.hpp>
#include <mote/io/embedded.hpp>

#pragma GCC diagnostic ignored \"-Woverlength-strings\"

std::span<const mote::EmbeddedFile> mote::embedded_files() {
    using namespace std::string_view_literals;
    static constexpr std::array files{
${entries}    };
    return files;
}

std::string_view mote::embedded_file(std::string_view path) {
    for (const EmbeddedFile& file : embedded_files()) {
        if (file.path == path) return file.bytes;
    }
    throw Error(\"find \" + std::string(path), \"it was not built into the program\");
}
")
