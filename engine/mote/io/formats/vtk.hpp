#pragma once

// What the readers of VTK's formats share. VTK's manual describes them all, under "VTK File Formats".

#include <mote/io/columns.hpp>
#include <mote/io/trajectory.hpp>

namespace mote {

/// Parses `rows` rows of numbers, which white space separates, into memory that becomes the array's source.
void parse_vtk_numbers(InputFile& text, std::size_t rows, ColumnArray& array);

/// Whether an array of field data with this name holds the simulation's time.
bool names_vtk_time(std::string_view name);

/// Reads the points and point data of a legacy file.
Table read_legacy_vtk(InputFile& file);

}  // namespace mote
