#pragma once

#include <mote/core/layout.hpp>
#include <mote/io/input_file.hpp>

namespace mote {

struct PlyProperty {
    std::string name;
    Scalar type = Scalar::f32;
    std::optional<Scalar> length_type;  ///< for a list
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
    std::size_t lines_before = 0;  ///< that are no part of it
};

/// Leaves `file` at the first byte of data.
PlyHeader read_ply_header(InputFile& file);

/// The words of a line, between spaces and tabs.
void split_words(std::string_view line, std::vector<std::string_view>& words);

/// Null for the types that PLY lacks.
const char* ply_type_name(Scalar type);

}  // namespace mote
