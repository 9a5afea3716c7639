#include <GL/glew.h>

#include <cmath>

#include <mote/core/detail/trace.hpp>
#include <mote/render/gl_renderer.hpp>

namespace mote {

void GlRenderer::draw(unsigned vbo, const Shot& shot, unsigned framebuffer) {
    if (shot.is_empty()) return;
    if (shot.style() == Style::glow) {
        const GlFramebuffer& light = light_image(shot);
        light.target().clear();
        sprites_.draw(vbo, shot);
        finish_light(light.texture(), shot.gain(), shot, framebuffer);
        return;
    }
    light_.reset();
    surfaces_.begin(shot);
    if (const Solids* solids = shot.solids()) {
        no_attributes_.bind();
        spheres_.draw_particles(vbo, shot, *solids);
    } else {
        sprites_.draw(vbo, shot);
    }
    finish_surfaces(shot, framebuffer);
}

void GlRenderer::present(const GlTexture& splatted, const Shot& shot, unsigned framebuffer) {
    light_.reset();
    if (shot.style() == Style::glow) {
        finish_light(splatted, 1, shot, framebuffer);
        return;
    }
    no_attributes_.bind();
    trails_.release();
    if (const Solids* solids = shot.solids()) {
        surfaces_.begin(shot);
        surfaces_.unpack_spheres(splatted, shot, *solids);
        finish_surfaces(shot, framebuffer);
    } else {
        surfaces_.finish_points(splatted, shot, {framebuffer, shot.size});
    }
}

const GlFramebuffer& GlRenderer::light_image(const Shot& shot) {
    // A half float stops growing at 2048 times what is added to it, which a dense cloud would reach.
    const GLenum format = shot.count > 2'000'000 ? GL_RGBA32F : GL_RGBA16F;
    if (light_ && light_->target().size == shot.size && wanted_format_ == format) return *light_;
    wanted_format_ = format;
    try {
        return light_.emplace("light", shot.size, format);
    } catch (const AllocationError&) {  // a count that only just fitted should not end the run
        if (format == GL_RGBA16F) throw;
        return light_.emplace("light", shot.size, GL_RGBA16F);
    }
}

void GlRenderer::finish_light(const GlTexture& light, float gain, const Shot& shot, unsigned framebuffer) {
    no_attributes_.bind();
    const bool has_trails = shot.trails() > 0;
    if (!has_trails) trails_.release();
    const GlTexture& shown = has_trails ? trails_.add(light, gain, shot) : light;
    const float exposure = (has_trails ? 1 : gain) * std::exp2(shot.look.exposure);

    if (shot.look.bloom > 0) {
        bloom_.blur(shown, exposure * shot.look.bloom).bind(1);
        shaders_.use("screen", "tone_map", {"WITH_BLOOM"});
    } else {
        shaders_.use("screen", "tone_map");
    }
    constexpr GLint gain_location = 0;
    glUniform1f(gain_location, exposure);
    shown.bind(0);
    Target{framebuffer, shot.size}.bind();
    const detail::Traced traced("glDrawArrays(GL_TRIANGLES, 0, 3), the tone map");
    glDrawArrays(GL_TRIANGLES, 0, 3);
}

void GlRenderer::finish_surfaces(const Shot& shot, unsigned framebuffer) {
    no_attributes_.bind();
    trails_.release();
    if (const Solids* solids = shot.solids()) spheres_.draw_ball_and_box(shot, *solids);
    surfaces_.finish(shot, {framebuffer, shot.size});
}

}  // namespace mote
