#pragma once

#include <vector>

#include <mote/io/input_file.hpp>

namespace mote {

/// Settings that say how to interpret a data file.
struct ReadOptions {
    std::optional<std::string> layout;    ///< if given, the file is read as raw binary with this layout
    std::optional<std::string> position;  ///< the position columns as "A,B,C": names, or numbers from 0

    /// Keeps the last axis of an array as an axis. Otherwise a short last axis becomes the fields of a row.
    bool keeps_last_axis = false;

    // These three apply only to raw binary files.
    std::size_t offset = 0;
    std::vector<std::size_t> shape;
    std::size_t pitch = 0;  ///< bytes from one row of a grid to the next, if they are padded

    std::optional<std::size_t> time_axis;    ///< the axis of an array along which its frames lie
    std::optional<std::string> main_buffer;  ///< the array whose frames count, if several have that axis
    bool is_transposed = false;              ///< reverses the axes of an array, or of a text table

    /// The frames of a text trajectory are found by passing through it. The pass stops at the first end of a
    /// frame after this many bytes, and `Trajectory::continued` goes on from there.
    std::size_t index_bytes = ~std::size_t{0};

    /// True if the caller has read the recording's manifest, and gives the fields their types itself.
    bool is_listed_in_manifest = false;

    Progress progress;
};

}  // namespace mote
