#pragma once

// Decides which columns of a table are its positions, velocities, mass and colours.

#include <string_view>

#include <mote/io/table.hpp>

namespace mote {

/// The remark on a table that has enough fields for positions, but none that is named like one.
inline constexpr std::string_view no_positions_remark =
    "no fields are named as positions are; --position chooses some";

/// Finds the fields that have those roles, by their names or else by a guess, which is noted in the table's
/// remarks. It also names the fields that have no name. `position` is the argument of --position.
void assign_roles(Table& table, const std::optional<std::string>& position);

/// Returns the indices of the names that are the coordinates of a position, such as x and y.
std::vector<std::size_t> position_among(const std::vector<std::string>& names);
inline bool names_a_position(const std::vector<std::string>& names) {
    return !position_among(names).empty();
}

}  // namespace mote
