#pragma once

// The part of the .npy reader that the .npz reader uses too. npy_header.hpp describes the format.

#include <mote/io/formats/arrays.hpp>

namespace mote {

/// Reads an .npy header, and checks that the file can hold the data that it describes. What the array's items
/// have besides numbers is noted in `remarks`.
DenseArray read_npy_description(InputFile& file, std::vector<std::string>& remarks);

}  // namespace mote
