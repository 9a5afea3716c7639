#pragma once

#include <array>
#include <optional>

#include <mote/sim/bounds.hpp>

namespace mote {

/// Colours in linear light, from the lowest value to the highest.
using Palette = std::array<Vec3, 5>;

/// Particles that are lit spheres, and not points of light.
struct Solids {
    float radius = 0;
    Bounds box;
    Ball ball;        ///< none if its radius is zero
    float gloss = 0;  ///< 0 is matt, 1 wet
};

/// How a scene asks to be shown.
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
    float sprite_size = 1;

    bool y_is_up = false;  ///< and not z
    std::optional<Solids> solids;
};

}  // namespace mote
