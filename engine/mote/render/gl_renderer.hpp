#pragma once

#include <optional>

#include <mote/render/bloom_pass.hpp>
#include <mote/render/line_pass.hpp>
#include <mote/render/liquid_pass.hpp>
#include <mote/render/sphere_pass.hpp>
#include <mote/render/sprite_pass.hpp>
#include <mote/render/surface_image.hpp>
#include <mote/render/trail_pass.hpp>

namespace mote {

/// Does OpenGL's share of a picture. It draws particles straight from VBOs, or takes the rasteriser's image
/// of them, and finishes both alike: light gets trails, bloom and tone mapping, and surfaces get shadows.
class GlRenderer {
public:
    GlRenderer() : no_attributes_("screen") {}

    /// Starts a picture, whose size must not be empty.
    void begin(const DrawParams& params);
    /// Adds `count` float4 points from a VBO.
    void draw(unsigned vbo, std::size_t count, const DrawParams& params);
    /// Applies the effects, and writes the picture to `framebuffer`.
    void finish(const DrawParams& params, unsigned framebuffer);

    /// Makes a whole picture of a single VBO.
    void draw_picture(unsigned vbo, const DrawParams& params, unsigned framebuffer);
    /// Makes a whole picture from the rasteriser's image.
    void present(const GlTexture& splatted, const DrawParams& params, unsigned framebuffer);
    /// Draws lines into a finished picture, hidden where its surfaces are nearer. `splatted` is the image
    /// that `present` was given, or null.
    void draw_lines(const std::vector<Line>& lines, const GlTexture* splatted, const DrawParams& params,
                    unsigned framebuffer);
    void forget_trails() { trails_.forget(); }

private:
    const GlFramebuffer& light_image(const DrawParams& params);
    void finish_light(const GlTexture& light, float gain, const DrawParams& params, unsigned framebuffer);
    void finish_surfaces(const DrawParams& params, unsigned framebuffer);

    GlVertexArray no_attributes_;
    Shaders shaders_;
    SpritePass sprites_;
    SpherePass spheres_;
    SurfaceImage surfaces_;
    LiquidPass liquid_;
    LinePass lines_;
    TrailPass trails_;
    BloomPass bloom_;
    std::optional<GlFramebuffer> light_;
    unsigned wanted_format_ = 0;
};

}  // namespace mote
