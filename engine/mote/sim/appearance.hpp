#pragma once

#include <array>

#include <mote/core/vector.hpp>

namespace mote {

/// Colours in linear light, from the lowest value to the highest.
using Palette = std::array<Vec3, 5>;

/// How a scene asks to be shown. The z axis points up.
struct Appearance {
    Vec3 centre{};
    float radius = 1;
    float yaw = 0;  ///< the best angle to see it from, in radians
    float pitch = 0;

    /// A particle's fourth component is mapped from this range onto the palette.
    float lowest_value = 0;
    float highest_value = 1;
    Palette palette{};
    float brightness = 1;
};

}  // namespace mote
