#pragma once

// Reads and writes the header of a NumPy .npy file: a magic string, a version, a length, and a Python
// dictionary that gives the element type, the axis order and the shape. See Robert Kern, "A simple file
// format for NumPy arrays", NEP 1, 2007, and the documentation of numpy.lib.format for versions 2 and 3.

#include <mote/inspect/layout_text.hpp>
#include <mote/io/input_file.hpp>

namespace mote {

inline constexpr std::string_view npy_magic = "\x93NUMPY";

/// Says that an array is sound, but holds something other than numbers that mote can read.
struct NotNumbers : Malformed {
    using Malformed::Malformed;
};

struct NpyHeader {
    ParsedLayout item;  ///< the layout of one element; a plain number is one field without a name
    bool fortran_order = false;
    std::vector<std::size_t> shape;
    std::vector<std::string> left_out;  ///< the names of fields that were skipped as not numeric
    bool may_be_bf16 = false;           ///< true if the type is two raw bytes, as which ml_dtypes saves bf16
};

/// Reads the header, and leaves `file` at the first byte of data. An array of strings has no fields.
NpyHeader read_npy_header(InputFile& file);

/// Returns the header for an array of `shape` whose elements have `layout`. bf16 is written as `<u2`.
std::string npy_header(const Layout& layout, const std::vector<std::size_t>& shape);

}  // namespace mote
