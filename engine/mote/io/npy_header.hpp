#pragma once

#include <mote/inspect/layout_text.hpp>
#include <mote/io/input_file.hpp>

namespace mote {

struct NpyHeader {
    ParsedLayout item;  ///< a plain number is one field without a name
    bool fortran_order = false;
    std::vector<std::size_t> shape;
    std::vector<std::string> left_out;  ///< named fields that are no numbers
};

/// Leaves `file` at the first byte of data.
NpyHeader read_npy_header(InputFile& file);

/// The bytes that open a file of `shape` such elements. bf16 is written as `<u2`.
std::string npy_header(const Layout& layout, const std::vector<std::size_t>& shape);

}  // namespace mote
