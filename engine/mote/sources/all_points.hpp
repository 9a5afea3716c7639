#pragma once

#include <mote/sources/loaded_step.hpp>

namespace mote {

/// Puts the points of all of a step's sets into one table, from which a scene can start. It has their
/// positions, and their velocities and masses if every set has those, in whichever of its buffers.
Table all_points_of(const LoadedStep& loaded);

}  // namespace mote
