#pragma once

#include <optional>

#include <mote/render/look.hpp>
#include <mote/render/sphere_pass.hpp>

namespace mote {

/// Draws particles as spheres in their box, and then shades the heap as a whole from its depth.
class SolidRenderer {
public:
    SolidRenderer();

    /// A vertex array must be bound.
    void draw(const Cloud& cloud, const Appearance& appearance, const Solids& solids, const Camera& camera,
              const Look& look, const Target& target);

private:
    SpherePass spheres_;
    Program finish_;
    Program finish_with_relief_;
    std::optional<GlFramebuffer> image_;
};

}  // namespace mote
