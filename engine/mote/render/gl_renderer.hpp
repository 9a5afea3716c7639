#pragma once

#include <optional>

#include <mote/io/png.hpp>
#include <mote/render/bloom_pass.hpp>
#include <mote/render/glow_pass.hpp>
#include <mote/render/solid_renderer.hpp>

namespace mote {

/// Draws particles straight from a VBO. Points of light are added up in a float image, bloomed and
/// tone-mapped; solid ones are handed to a SolidRenderer.
class GlRenderer {
public:
    GlRenderer();

    void draw(const Cloud& cloud, const Appearance& appearance, const Camera& camera, const Look& look,
              const Target& target);

private:
    void draw_light(const Cloud& cloud, const Appearance& appearance, const Camera& camera, const Look& look,
                    const Target& target);

    std::optional<SolidRenderer> solids_;
    GlowPass glow_;
    BloomPass bloom_;
    Program tone_map_;
    Program tone_map_with_bloom_;
    GlVertexArray no_attributes_;
    std::optional<GlFramebuffer> light_;
    unsigned wanted_format_ = 0;
};

/// An offscreen stand-in for a window.
GlFramebuffer make_canvas(Extent size);

Image read_pixels(const Target& target);

}  // namespace mote
