#pragma once

// A reader for each format. All throw Malformed.

#include <mote/io/input_file.hpp>
#include <mote/io/read_table.hpp>

namespace mote {

/// A last axis of up to 16, or of any length where the options name positions, becomes the fields of a row.
Table read_npy(InputFile& file, const ReadOptions& options);
Table read_ply(InputFile& file);
Table read_text(InputFile& file);
Table read_raw(InputFile& file, const ReadOptions& options);

/// Whether the coming lines open a PLY header.
bool looks_like_ply(std::string_view head);

/// Finds positions, velocities, mass and colours, by name or by a guess that is noted among the remarks.
/// Fields without a name get one.
void assign_roles(Table& table, const std::optional<std::string>& position);
/// Whether these column names include positions.
bool names_a_position(const std::vector<std::string>& names);

}  // namespace mote
