#pragma once

// Works out how far each point of a step is from the same point in another run.

#include <mote/sources/loaded_step.hpp>

namespace mote {

/// Adds a buffer to each set. It has a field for each of the set's buffers that both runs saved at this step,
/// such as "velocities_difference", and the field "difference" with the largest of those. Points are paired
/// by their ids, if they have any. If nothing can be compared, a remark says so.
void add_differences(LoadedStep& loaded, const Series& other);

/// Returns the step at which to show the differences between two runs: the first that both saved from the one
/// at which they part, or else the last that both saved. Throws an InputError if there is none.
std::uint64_t step_to_compare(const Series& series, const Series& other);

}  // namespace mote
