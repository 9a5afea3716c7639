#pragma once

#include <span>
#include <string_view>

namespace mote {

/// A file of shaders/ or assets/, which the build puts into the program.
struct EmbeddedFile {
    std::string_view path;
    std::string_view bytes;
};

/// In the order of their paths.
std::span<const EmbeddedFile> embedded_files();

std::string_view embedded_file(std::string_view path);

}  // namespace mote
