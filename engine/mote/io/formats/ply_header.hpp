#pragma once

// Reads the header of a PLY file. It declares elements, such as vertices and faces, each with a count of rows
// and a list of typed properties. See Greg Turk, "The PLY Polygon File Format", Stanford University, 1994.

#include <mote/core/layout.hpp>
#include <mote/io/input_file.hpp>

namespace mote {

struct PlyProperty {
    std::string name;
    Scalar type = Scalar::f32;
    std::optional<Scalar> length_type;  ///< set only for a list: the type in which its length is stored
};

struct PlyElement {
    std::string name;
    std::size_t count = 0;
    std::vector<PlyProperty> properties;
};

struct PlyHeader {
    enum class Format : std::uint8_t { ascii, little_endian, big_endian };

    Format format = Format::ascii;
    std::vector<PlyElement> elements;
    std::size_t lines_before = 0;  ///< the number of non-blank lines that were skipped before "ply"
};

/// Reads the header, and leaves `file` at the first byte of data.
PlyHeader read_ply_header(InputFile& file);

/// Splits `line` at spaces and tabs, replacing the contents of `words`.
void split_words(std::string_view line, std::vector<std::string_view>& words);

/// Returns PLY's name for `type`, or null if standard PLY has no such type.
const char* ply_type_name(Scalar type);

}  // namespace mote
