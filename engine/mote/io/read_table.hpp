#pragma once

#include <mote/io/input_file.hpp>
#include <mote/io/table.hpp>

namespace mote {

struct ReadOptions {
    std::optional<std::string> layout;    ///< makes it a raw binary file
    std::optional<std::string> position;  ///< "A,B,C": names, or columns counted from 0

    bool keeps_last_axis = false;  ///< of an .npy file, whose few columns would otherwise be fields

    // For raw files.
    std::size_t offset = 0;
    std::vector<std::size_t> shape;
    std::size_t pitch = 0;  ///< bytes from one row of a grid to the next, if they are padded

    Progress progress;
};

/// Reads .npy, PLY or a text table, whatever the file's name; or raw binary, given a layout. Throws an
/// InputError with the file, the place and the cause. A header that claims more than the file holds allocates
/// nothing.
Table read_table(const std::filesystem::path& path, const ReadOptions& options = {});

}  // namespace mote
