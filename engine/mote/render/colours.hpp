#pragma once

#include <mote/sim/appearance.hpp>

namespace mote {

/// Sets the uniforms of colour.glsl in the program that is in use.
void use_colours(const Appearance& appearance);

}  // namespace mote
