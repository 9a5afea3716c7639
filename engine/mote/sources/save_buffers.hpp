#pragma once

#include <mote/sources/loaded_step.hpp>

namespace mote {

/// Writes the buffers of a step as a recording, in a new folder. That keeps a live step, which no file may
/// hold.
void save_buffers(const LoadedStep& loaded, const std::filesystem::path& folder);

}  // namespace mote
