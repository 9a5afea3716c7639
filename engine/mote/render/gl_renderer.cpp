#include <GL/glew.h>

#include <cmath>

#include <mote/core/detail/trace.hpp>
#include <mote/render/gl_renderer.hpp>

namespace mote {

void GlRenderer::begin(const DrawParams& params) {
    const Style style = params.style();
    if (style != Style::glow) light_.reset();
    if (style != Style::surface) liquid_.release();
    if (style == Style::glow) light_image(params).target().clear();
    if (style == Style::points) surfaces_.begin(params);
}

void GlRenderer::draw(unsigned vbo, std::size_t count, const DrawParams& params) {
    if (params.style() == Style::surface) {
        liquid_.add(vbo, count);
    } else if (const SphereStyle* sphere_style = params.sphere_style()) {
        no_attributes_.bind();
        spheres_.draw_particles(vbo, count, params, *sphere_style);
    } else {
        sprites_.draw(vbo, count, params);
    }
}

void GlRenderer::finish(const DrawParams& params, unsigned framebuffer) {
    if (params.style() == Style::glow) {
        finish_light(light_image(params).texture(), params.gain(), params, framebuffer);
    } else if (params.style() == Style::surface) {
        trails_.release();
        liquid_.finish(params, {framebuffer, params.size});
    } else {
        finish_surfaces(params, framebuffer);
    }
}

void GlRenderer::draw_picture(unsigned vbo, const DrawParams& params, unsigned framebuffer) {
    if (params.is_empty()) return;
    begin(params);
    draw(vbo, params.count, params);
    finish(params, framebuffer);
}

void GlRenderer::present(const GlTexture& splatted, const DrawParams& params, unsigned framebuffer) {
    light_.reset();
    liquid_.release();
    if (params.style() == Style::glow) {
        finish_light(splatted, 1, params, framebuffer);
        return;
    }
    no_attributes_.bind();
    trails_.release();
    if (const SphereStyle* sphere_style = params.sphere_style()) {
        surfaces_.begin(params);
        surfaces_.unpack_spheres(splatted, params, *sphere_style);
        finish_surfaces(params, framebuffer);
    } else {
        surfaces_.finish_points(splatted, params, {framebuffer, params.size});
    }
}

void GlRenderer::draw_lines(const std::vector<Line>& lines, const GlTexture* splatted,
                            const DrawParams& params, unsigned framebuffer) {
    if (lines.empty()) return;
    LinePass::Occluder occluder;
    if (params.style() == Style::points) {
        occluder.is_splatted = splatted != nullptr && params.sphere_style() == nullptr;
        occluder.depth = occluder.is_splatted ? splatted : surfaces_.depth();
    }
    no_attributes_.bind();
    lines_.draw(lines, occluder, params, {framebuffer, params.size});
}

const GlFramebuffer& GlRenderer::light_image(const DrawParams& params) {
    // A half float stops growing at 2048 times what is added to it, which a dense cloud would reach.
    const GLenum format = params.count > 2'000'000 ? GL_RGBA32F : GL_RGBA16F;
    if (light_ && light_->target().size == params.size && wanted_format_ == format) return *light_;
    wanted_format_ = format;
    try {
        return light_.emplace("light", params.size, format);
    } catch (const AllocationError&) {  // a count that only just fitted should not end the run
        if (format == GL_RGBA16F) throw;
        return light_.emplace("light", params.size, GL_RGBA16F);
    }
}

void GlRenderer::finish_light(const GlTexture& light, float gain, const DrawParams& params,
                              unsigned framebuffer) {
    no_attributes_.bind();
    const bool has_trails = params.trails() > 0;
    if (!has_trails) trails_.release();
    const GlTexture& shown = has_trails ? trails_.add(light, gain, params) : light;
    const float exposure = (has_trails ? 1 : gain) * std::exp2(params.settings.exposure);

    const bool has_bloom = params.settings.bloom > 0;
    if (has_bloom) bloom_.blur(shown, exposure * params.settings.bloom).bind(1);
    const std::optional<Vec3>& background = params.settings.background;
    const char* chosen_ground = params.settings.has_light_background() ? "ON_LIGHT" : "ON_DARK";
    shaders_.use("screen", "tone_map",
                 {has_bloom ? "WITH_BLOOM" : "NO_BLOOM", background ? chosen_ground : "ON_NIGHT"});
    constexpr GLint gain_location = 0;
    constexpr GLint background_location = 1;
    if (background) glUniform3fv(background_location, 1, &background->x);
    glUniform1f(gain_location, exposure);
    shown.bind(0);
    Target{framebuffer, params.size}.bind();
    const detail::Traced traced("glDrawArrays(GL_TRIANGLES, 0, 3), the tone map");
    glDrawArrays(GL_TRIANGLES, 0, 3);
}

void GlRenderer::finish_surfaces(const DrawParams& params, unsigned framebuffer) {
    no_attributes_.bind();
    trails_.release();
    if (const SphereStyle* sphere_style = params.sphere_style();
        sphere_style != nullptr && sphere_style->has_box)
        spheres_.draw_ball_and_box(params, *sphere_style);
    surfaces_.finish(params, {framebuffer, params.size});
}

}  // namespace mote
