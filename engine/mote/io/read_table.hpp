#pragma once

#include <mote/io/trajectory.hpp>

namespace mote {

/// Reads the first buffer of the first frame of a file in any format. Given a layout, it reads raw binary.
/// Throws an InputError that names the file, the place and the cause.
Table read_table(const std::filesystem::path& path, const ReadOptions& options = {});

}  // namespace mote
