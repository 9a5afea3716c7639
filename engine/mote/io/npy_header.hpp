#pragma once

#include <cstddef>
#include <istream>
#include <string>
#include <vector>

namespace mote {

struct NpyHeader {
    std::string type;  ///< such as "<f4"; empty for a structured type
    bool fortran_order = false;
    std::vector<std::size_t> shape;
};

/// Leaves `file` at the first byte of data. Throws std::invalid_argument, whose text is the fault.
NpyHeader read_npy_header(std::istream& file);

}  // namespace mote
