#include <GL/glew.h>

#include <glm/gtc/type_ptr.hpp>

#include <algorithm>

#include <mote/core/detail/trace.hpp>
#include <mote/render/colours.hpp>
#include <mote/render/sphere_pass.hpp>

namespace mote {
namespace {

// The uniforms' locations in sphere.vert and sphere.frag, and in box.vert.
enum SphereUniform : std::uint8_t { view, projection, radius, gloss, ball_centre, least_radius };
enum BoxUniform : std::uint8_t { box_view_projection, box_low, box_high };

constexpr GLsizei corners_per_quad = 6;

}  // namespace

void SpherePass::use_spheres(const char* kind, const DrawParams& params, float sphere_radius,
                             float sphere_gloss) {
    shaders_.use("sphere", "sphere", {kind});
    glUniformMatrix4fv(view, 1, GL_FALSE, glm::value_ptr(params.camera.view()));
    glUniformMatrix4fv(projection, 1, GL_FALSE, glm::value_ptr(params.camera.projection(params.size)));
    glUniform1f(radius, sphere_radius);
    glUniform1f(gloss, sphere_gloss);
}

// The shader reads the VBO as storage, since four-vertex instances keep a GPU nearly idle.
void SpherePass::draw_particles(unsigned vbo, std::size_t count, const DrawParams& params,
                                const SphereStyle& sphere_style) {
    use_spheres(sphere_style.has_radii ? "WITH_RADII" : "PARTICLES", params,
                sphere_style.radius * params.settings.sprite_size, sphere_style.gloss);
    if (!sphere_style.has_radii) use_colours(params);
    const float parallel_scale = params.camera.parallel_scale(params.size);
    glUniform1f(least_radius,
                sphere_style.least_pixels /
                    (parallel_scale > 0 ? parallel_scale : params.camera.focal_length(params.size)));
    glEnable(GL_DEPTH_TEST);
    constexpr std::size_t batch = std::size_t{1} << 20;  // 16 MiB, the least that OpenGL promises to bind
    for (std::size_t first = 0; first < count; first += batch) {
        const std::size_t batch_size = std::min(batch, count - first);
        glBindBufferRange(GL_SHADER_STORAGE_BUFFER, 0, vbo, static_cast<GLintptr>(first * sizeof(Vec4)),
                          static_cast<GLsizeiptr>(batch_size * sizeof(Vec4)));
        const detail::Traced traced("glDrawArrays(GL_TRIANGLES, 0, ", batch_size * corners_per_quad,
                                    ") from VBO ", vbo);
        glDrawArrays(GL_TRIANGLES, 0, static_cast<GLsizei>(batch_size) * corners_per_quad);
    }
    glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 0, 0);
    glDisable(GL_DEPTH_TEST);
}

void SpherePass::draw_ball_and_box(const DrawParams& params, const SphereStyle& sphere_style) {
    glEnable(GL_DEPTH_TEST);
    if (sphere_style.ball.radius > 0) {
        use_spheres("BALL", params, sphere_style.ball.radius, 1);
        glUniform3fv(ball_centre, 1, &sphere_style.ball.centre.x);
        glDrawArrays(GL_TRIANGLES, 0, corners_per_quad);
    }

    const auto use_box = [&](const char* part) {
        shaders_.use("box", "box", {part});
        glUniformMatrix4fv(box_view_projection, 1, GL_FALSE,
                           glm::value_ptr(params.camera.view_projection(params.size)));
        const Vec3 low = sphere_style.box.low;
        glUniform3f(box_low, sphere_style.moving_wall.value_or(low.x), low.y, low.z);
        glUniform3fv(box_high, 1, &sphere_style.box.high.x);
    };
    use_box("FLOOR");
    glEnable(GL_CULL_FACE);  // from below, one looks through it
    if (sphere_style.has_floor) glDrawArrays(GL_TRIANGLE_STRIP, 0, 4);
    glDisable(GL_CULL_FACE);

    use_box("EDGES");
    glDepthMask(GL_FALSE);  // the edges must not cast shadows
    glEnable(GL_LINE_SMOOTH);
    glEnable(GL_BLEND);
    glBlendFunc(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA);
    glDrawArrays(GL_LINES, 0, 24);
    glDisable(GL_BLEND);
    glDisable(GL_LINE_SMOOTH);
    glDepthMask(GL_TRUE);
    glDisable(GL_DEPTH_TEST);
}

}  // namespace mote
