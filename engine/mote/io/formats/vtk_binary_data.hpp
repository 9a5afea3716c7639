#pragma once

// Decodes the binary arrays of VTK's XML formats. An array is a header of sizes and then its bytes, which may
// be compressed in blocks. Both may be written in base64.

#include <mote/io/columns.hpp>

namespace mote {

/// How a file stores all of its binary arrays.
struct VtkEncoding {
    enum class Compressor : std::uint8_t { none, zlib, lz4 };

    Compressor compressor = Compressor::none;
    bool is_big_endian = false;
    std::size_t header_number_bytes = 4;
};

/// Reads the array that begins at the file's place, and makes it the source of `array`. It must have `rows`
/// rows. If that is not given, as for strings, it may have any length.
void read_vtk_binary(InputFile& file, bool is_base64, const VtkEncoding& encoding,
                     std::optional<std::size_t> rows, ColumnArray& array);

}  // namespace mote
