#include <GL/glew.h>

#include <glm/gtc/type_ptr.hpp>

#include <algorithm>

#include <mote/render/colours.hpp>
#include <mote/render/shaders.hpp>
#include <mote/render/sphere_pass.hpp>

namespace mote {
namespace {

// The uniforms' locations in sphere.vert and sphere.frag, and in box.vert.
enum SphereUniform : std::uint8_t { view, projection, radius, gloss, ball_centre };
enum BoxUniform : std::uint8_t { box_view_projection, box_low, box_high };

constexpr GLsizei corners_per_quad = 6;

Program variant(const std::string& shader, const char* macro) {
    return {macro, shader_variant(shader + ".vert", macro), shader_variant(shader + ".frag", macro)};
}

}  // namespace

SpherePass::SpherePass()
    : particles_(variant("sphere", "PARTICLES")),
      ball_(variant("sphere", "BALL")),
      floor_(variant("box", "FLOOR")),
      edges_(variant("box", "EDGES")) {}

void SpherePass::draw(const Cloud& cloud, const Appearance& appearance, const Solids& solids,
                      const Camera& camera, Extent size, float size_factor) const {
    const auto use = [&](const Program& program, float sphere_radius, float sphere_gloss) {
        program.use();
        glUniformMatrix4fv(view, 1, GL_FALSE, glm::value_ptr(camera.view()));
        glUniformMatrix4fv(projection, 1, GL_FALSE, glm::value_ptr(camera.projection(size)));
        glUniform1f(radius, sphere_radius);
        glUniform1f(gloss, sphere_gloss);
    };
    glEnable(GL_DEPTH_TEST);
    if (solids.ball.radius > 0) {
        use(ball_, solids.ball.radius, 1);
        glUniform3fv(ball_centre, 1, &solids.ball.centre.x);
        glDrawArrays(GL_TRIANGLES, 0, corners_per_quad);
    }

    // The shader reads the VBO as storage, since four-vertex instances keep a GPU nearly idle.
    use(particles_, solids.radius * size_factor, solids.gloss);
    use_colours(appearance);
    constexpr std::size_t batch = std::size_t{1} << 20;  // 16 MiB, the least that OpenGL promises to bind
    for (std::size_t first = 0; first < cloud.count; first += batch) {
        const std::size_t count = std::min(batch, cloud.count - first);
        glBindBufferRange(GL_SHADER_STORAGE_BUFFER, 0, cloud.vbo, static_cast<GLintptr>(first * sizeof(Vec4)),
                          static_cast<GLsizeiptr>(count * sizeof(Vec4)));
        glDrawArrays(GL_TRIANGLES, 0, static_cast<GLsizei>(count) * corners_per_quad);
    }
    glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 0, 0);

    draw_box(solids, camera.view_projection(size));
    glDisable(GL_DEPTH_TEST);
}

void SpherePass::draw_box(const Solids& solids, const glm::mat4& view_projection) const {
    const Bounds& box = solids.box;
    const auto use = [&](const Program& program) {
        program.use();
        glUniformMatrix4fv(box_view_projection, 1, GL_FALSE, glm::value_ptr(view_projection));
        glUniform3fv(box_low, 1, &box.low.x);
        glUniform3fv(box_high, 1, &box.high.x);
    };
    use(floor_);
    glEnable(GL_CULL_FACE);  // from below, one looks through it
    if (solids.has_floor) glDrawArrays(GL_TRIANGLE_STRIP, 0, 4);
    glDisable(GL_CULL_FACE);

    use(edges_);
    glDepthMask(GL_FALSE);  // or they would cast shadows
    glEnable(GL_LINE_SMOOTH);
    glEnable(GL_BLEND);
    glBlendFunc(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA);
    glDrawArrays(GL_LINES, 0, 24);
    glDisable(GL_BLEND);
    glDisable(GL_LINE_SMOOTH);
    glDepthMask(GL_TRUE);
}

}  // namespace mote
