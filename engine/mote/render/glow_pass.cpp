#include <GL/glew.h>

#include <glm/gtc/type_ptr.hpp>

#include <algorithm>
#include <cmath>

#include <mote/render/colours.hpp>
#include <mote/render/glow_pass.hpp>
#include <mote/render/shaders.hpp>

namespace mote {
namespace {

// The uniforms' locations in glow.vert.
enum Uniform : std::uint8_t { view_projection, focus_distance, quad_reach };

/// In pixels: single ones once particles are many enough to cover the picture, soft dots while they are few.
float sprite_diameter(std::size_t count, float radius_in_pixels, float size_factor) {
    const float spacing = radius_in_pixels / std::sqrt(static_cast<float>(count));
    const float diameter = std::clamp(2.1F * std::sqrt(spacing), 1.0F, 12.0F) * size_factor;
    return diameter < 1.6F ? 1 : std::max(diameter, 2.5F);  // a dot of two pixels flickers as it moves
}

Program glow_program(const char* shape) {
    return {shape, shader_variant("glow.vert", shape), shader_variant("glow.frag", shape)};
}

}  // namespace

GlowPass::GlowPass()
    : pixels_(glow_program("PIXELS")),
      dots_(glow_program("DOTS")),
      quads_(glow_program("QUADS")),
      layout_("particles") {
    glEnableVertexArrayAttrib(layout_.name(), 0);
    glVertexArrayAttribFormat(layout_.name(), 0, 4, GL_FLOAT, GL_FALSE, 0);
    glVertexArrayAttribBinding(layout_.name(), 0, 0);
}

float GlowPass::draw(const Cloud& cloud, const Appearance& appearance, const Camera& camera, Extent size,
                     float size_factor) const {
    const float radius_in_pixels = appearance.radius * camera.focal_length(size) / camera.distance();
    const float diameter = sprite_diameter(cloud.count, radius_in_pixels, size_factor);
    const bool quads = diameter > largest_point_sprite;

    const Program& sprites = quads ? quads_ : dots_;
    (diameter > 1 ? sprites : pixels_).use();
    glUniformMatrix4fv(view_projection, 1, GL_FALSE, glm::value_ptr(camera.view_projection(size)));
    glUniform1f(focus_distance, camera.distance());
    if (quads)
        glUniform2f(quad_reach, diameter / static_cast<float>(size.width),
                    diameter / static_cast<float>(size.height));
    use_colours(appearance);

    layout_.bind();
    glVertexArrayBindingDivisor(layout_.name(), 0, quads ? 1 : 0);
    glPointSize(std::min(diameter, largest_point_sprite));
    glEnable(GL_BLEND);
    glBlendFunc(GL_ONE, GL_ONE);
    constexpr std::size_t batch = std::size_t{1} << 26;  // a draw call counts in 32 bits
    for (std::size_t first = 0; first < cloud.count; first += batch) {
        const auto count = static_cast<GLsizei>(std::min(batch, cloud.count - first));
        glVertexArrayVertexBuffer(layout_.name(), 0, cloud.vbo, static_cast<GLintptr>(first * sizeof(Vec4)),
                                  sizeof(Vec4));
        if (quads) {
            glDrawArraysInstanced(GL_TRIANGLE_STRIP, 0, 4, count);
        } else {
            glDrawArrays(GL_POINTS, 0, count);
        }
    }
    glDisable(GL_BLEND);
    glVertexArrayVertexBuffer(layout_.name(), 0, 0, 0,
                              0);  // or a deleted VBO would live on in the vertex array

    constexpr float soft_dot_coverage = 0.26F;  // the mean of glow.frag's falloff over its square
    const float pixels_lit =
        static_cast<float>(cloud.count) * (diameter > 1 ? soft_dot_coverage * diameter * diameter : 1);
    // The cap keeps a lone particle from being blinding.
    return appearance.brightness * std::min(1.2F * radius_in_pixels * radius_in_pixels / pixels_lit, 3.0F);
}

}  // namespace mote
