#pragma once

#include <array>
#include <cstdint>
#include <optional>

#include <mote/scene/bounds.hpp>

namespace mote {

/// A palette is five colours in linear light, from the lowest value to the highest. No channel may exceed
/// 1.5.
using Palette = std::array<Vec3, 5>;

/// This palette is for reading values off a picture. It grows evenly brighter, also to colour-blind viewers.
inline constexpr Palette measuring_palette{{{0.10F, 0.03F, 0.36F},
                                            {0.05F, 0.17F, 0.55F},
                                            {0.02F, 0.42F, 0.42F},
                                            {0.20F, 0.68F, 0.14F},
                                            {0.98F, 0.86F, 0.04F}}};

enum class Style : std::uint8_t {
    glow,     ///< Adds up the light of all points on a pixel.
    points,   ///< Shows only the nearest point on each pixel.
    surface,  ///< Shows the points as the surface of a liquid.
};

/// Describes how to draw particles as lit spheres. If a source has one, the `points` style draws spheres, and
/// is the default style.
struct SphereStyle {
    float radius = 0;
    Bounds box;
    Ball ball;              ///< There is no ball if its radius is zero.
    float gloss = 0;        ///< The shininess, from 0 (matt) to 1 (wet).
    bool has_floor = true;  ///< Whether to draw a floor, perpendicular to the y axis.
    bool has_box = true;    ///< Whether to draw the edges of `box`.
    /// If true, `radius` is the largest one, and a point's fourth component packs its own radius and colour.
    bool has_radii = false;
    float least_pixels = 0;  ///< The least radius on the screen, so that no sphere falls between pixels.
    float ball_step = 0;     ///< The furthest that a drag may move the ball in one frame.
    std::optional<float> moving_wall;  ///< The x of a wall that takes the place of the box's lowest.
};

/// Describes the particles as a liquid, for the style `surface`.
struct Liquid {
    Bounds box;              ///< Only what lies in here is drawn.
    bool has_walls = false;  ///< Whether the liquid rests against the box's sides. The y axis then points up.
    float spacing = 0;       ///< The distance between particles, or 0 if it is not known.
    float foam_speed =
        0;  ///< If not 0, the fourth component is a speed, and at this one the liquid is all foam.
};

/// Describes how a source should be shown: the camera's first view, the colours and the style.
struct Appearance {
    Vec3 centre{};
    float radius = 1;
    float yaw = 0;  ///< Yaw and pitch give the best angle to see it from, in radians.
    float pitch = 0;

    /// A particle's fourth component is mapped from this range onto the palette.
    float lowest_value = 0;
    float highest_value = 1;
    Palette palette = measuring_palette;
    /// If true, the fourth component is instead a colour: 65536 red + 256 green + blue.
    bool packed_colours = false;
    float brightness = 1;
    float sprite_size = 1;
    std::size_t shown_count = SIZE_MAX;  ///< Only so many points of each set are drawn, from the first.

    bool y_is_up = false;  ///< Whether the y axis points up. Otherwise z does.
    std::optional<SphereStyle> sphere_style;
    Liquid liquid;
    Style style = Style::glow;  ///< With a `sphere_style`, `points` takes the place of `glow`.
    float trails = 0;           ///< The number of steps in which old light fades to half.
    unsigned stride_bits = 0;  ///< Particles that are 2^stride_bits apart in memory tend to be near in space.
    bool is_flat = false;      ///< If true, it lies in the xy plane, and is seen along z at first.
    float fog = 0.6F;          ///< How much of their brightness the furthest flat points lose.
};

}  // namespace mote
