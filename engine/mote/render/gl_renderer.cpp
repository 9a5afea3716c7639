#include <GL/glew.h>

#include <algorithm>
#include <cmath>

#include <mote/render/gl_renderer.hpp>
#include <mote/render/shaders.hpp>

namespace mote {
namespace {

/// A half float stops growing at 2048 times what is added to it, which a dense cloud would reach.
GLenum light_format(std::size_t count) {
    return count > 2'000'000 ? GL_RGBA32F : GL_RGBA16F;
}

}  // namespace

GlRenderer::GlRenderer()
    : tone_map_("tone map", shader_source("screen.vert"), shader_source("tone_map.frag")),
      tone_map_with_bloom_("tone map with bloom", shader_source("screen.vert"),
                           shader_variant("tone_map.frag", "WITH_BLOOM")),
      no_attributes_("screen") {}

void GlRenderer::draw(const Cloud& cloud, const Appearance& appearance, const Camera& camera,
                      const Look& look, const Target& target) {
    if (target.size.width <= 0 || target.size.height <= 0) return;  // minimised
    if (appearance.solids) {
        if (!solids_) solids_.emplace();
        no_attributes_.bind();
        solids_->draw(cloud, appearance, *appearance.solids, camera, look, target);
    } else {
        draw_light(cloud, appearance, camera, look, target);
    }
}

void GlRenderer::draw_light(const Cloud& cloud, const Appearance& appearance, const Camera& camera,
                            const Look& look, const Target& target) {
    const GLenum format = light_format(cloud.count);
    if (!light_ || light_->target().size != target.size || wanted_format_ != format) {
        try {
            light_.emplace("light", target.size, format);
        } catch (const AllocationError&) {  // a count that only just fitted should not end the run
            if (format == GL_RGBA16F) throw;
            light_.emplace("light", target.size, GL_RGBA16F);
        }
        wanted_format_ = format;
    }

    light_->target().bind();
    glClearColor(0, 0, 0, 0);
    glClear(GL_COLOR_BUFFER_BIT);
    const float gain =
        glow_.draw(cloud, appearance, camera, target.size, look.sprite_size * appearance.sprite_size) *
        std::exp2(look.exposure);

    no_attributes_.bind();
    if (look.bloom > 0) bloom_.blur(light_->texture(), gain * look.bloom).bind(1);
    (look.bloom > 0 ? tone_map_with_bloom_ : tone_map_).use();
    constexpr GLint gain_location = 0;
    glUniform1f(gain_location, gain);
    light_->texture().bind(0);
    target.bind();
    glDrawArrays(GL_TRIANGLES, 0, 3);
}

GlFramebuffer make_canvas(Extent size) {
    return {"canvas", size, GL_RGBA8};
}

Image read_pixels(const Target& target) {
    const auto [width, height] = target.size;
    const std::ptrdiff_t row_bytes = std::ptrdiff_t{width} * 3;
    Image image{width, height, std::vector<std::uint8_t>(static_cast<std::size_t>(row_bytes * height))};
    target.bind();
    glPixelStorei(GL_PACK_ALIGNMENT, 1);
    glReadPixels(0, 0, width, height, GL_RGB, GL_UNSIGNED_BYTE, image.rgb.data());
    for (int y = 0; y < height / 2; ++y) {  // OpenGL's rows run upward
        const auto top = image.rgb.begin() + (y * row_bytes);
        std::swap_ranges(top, top + row_bytes, image.rgb.end() - ((y + 1) * row_bytes));
    }
    return image;
}

}  // namespace mote
