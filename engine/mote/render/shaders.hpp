#pragma once

#include <string>
#include <string_view>

namespace mote {

/// The text of a file in shaders/, which the build embeds.
std::string_view shader_source(std::string_view file_name);

/// The same with a macro defined, and colour.glsl put in where it is included. Variants are compiled apart,
/// and not branched between, since a software renderer pays for the side not taken and a GPU for every output
/// that a vertex might have.
inline std::string shader_variant(std::string_view file_name, std::string_view macro) {
    std::string source(shader_source(file_name));
    constexpr std::string_view include = "#include \"colour.glsl\"";
    if (const std::size_t at = source.find(include); at != std::string::npos)
        source.replace(at, include.size(), shader_source("colour.glsl"));
    return source.insert(source.find('\n') + 1, "#define " + std::string(macro) + "\n");
}

}  // namespace mote
