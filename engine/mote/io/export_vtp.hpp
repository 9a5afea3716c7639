#pragma once

#include <mote/io/export.hpp>

namespace mote {

/// Writes the `count` chosen rows as VTK's PolyData, which ParaView opens. Each row is a point and a vertex,
/// and its other fields are point data. Throws an InputError if the rows have no positions.
void write_vtp(JobRunner& runner, const Elements& elements, const RowSelection& choice, std::size_t count,
               const std::filesystem::path& path);

}  // namespace mote
