#pragma once

#include <mote/gl/program.hpp>
#include <mote/gl/vertex_array.hpp>
#include <mote/render/camera.hpp>
#include <mote/render/cloud.hpp>

namespace mote {

/// Drivers crop large points, and drop them whole when their centre leaves the view. Sprites wider than this
/// many pixels are drawn as quads.
inline constexpr float largest_point_sprite = 4;

/// Adds the light of every particle to the bound target.
class GlowPass {
public:
    GlowPass();

    /// Returns the gain that brings the sum to a good exposure, whatever the count, zoom and picture size.
    [[nodiscard]] float draw(const Cloud& cloud, const Appearance& appearance, const Camera& camera,
                             Extent size, float size_factor) const;

private:
    Program pixels_;
    Program dots_;
    Program quads_;
    GlVertexArray layout_;
};

}  // namespace mote
