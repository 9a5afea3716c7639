#pragma once

#include <mote/gl/framebuffer.hpp>
#include <mote/gl/program.hpp>
#include <mote/render/camera.hpp>
#include <mote/render/cloud.hpp>

namespace mote {

/// Draws lit spheres and their box into the bound target, which needs a depth buffer. Each sphere is an
/// impostor: a quad whose fragments trace the real surface, and so write its true depth.
class SpherePass {
public:
    SpherePass();

    /// A vertex array must be bound.
    void draw(const Cloud& cloud, const Appearance& appearance, const Solids& solids, const Camera& camera,
              Extent size, float size_factor) const;

private:
    void draw_box(const Solids& solids, const glm::mat4& view_projection) const;

    Program particles_;
    Program ball_;
    Program floor_;
    Program edges_;
};

}  // namespace mote
