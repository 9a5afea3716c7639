#pragma once

#include <optional>

#include <mote/io/png.hpp>
#include <mote/render/bloom_pass.hpp>
#include <mote/render/glow_pass.hpp>

namespace mote {

/// What the viewer may adjust.
struct Look {
    float exposure = 0;  ///< in stops
    float sprite_size = 1;
    float bloom = 0.35F;  ///< 0 skips its passes
};

/// Draws particles straight from a VBO: their light is added up in a float image, bloomed and tone-mapped.
class GlRenderer {
public:
    GlRenderer();

    void draw(const Cloud& cloud, const Appearance& appearance, const Camera& camera, const Look& look,
              const Target& target);

private:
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
