#include <GL/glew.h>

#include <algorithm>
#include <cmath>

#include <mote/render/shaders.hpp>
#include <mote/render/solid_renderer.hpp>

namespace mote {
namespace {

// The uniforms' locations in relief.frag.
enum Uniform : std::uint8_t { gain, strength, reach, focal_length, depth_terms };

}  // namespace

SolidRenderer::SolidRenderer()
    : finish_("finish", shader_source("screen.vert"), shader_source("relief.frag")),
      finish_with_relief_("finish with relief", shader_source("screen.vert"),
                          shader_variant("relief.frag", "WITH_RELIEF")) {}

void SolidRenderer::draw(const Cloud& cloud, const Appearance& appearance, const Solids& solids,
                         const Camera& camera, const Look& look, const Target& target) {
    if (!image_ || image_->target().size != target.size)
        image_.emplace("solids", target.size, GL_RGBA8, GlFramebuffer::Depth::with);
    image_->target().bind();
    glClearColor(0.05F, 0.058F, 0.09F, 0);
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
    spheres_.draw(cloud, appearance, solids, camera, target.size, look.sprite_size);

    (look.relief > 0 ? finish_with_relief_ : finish_).use();
    glUniform1f(gain, std::exp2(look.exposure / 2));  // the image holds the roots of its light
    if (look.relief > 0) {
        const glm::mat4 projection = camera.projection(target.size);
        glUniform1f(strength, look.relief);
        glUniform1f(reach, std::max(4 * solids.radius, 0.07F * appearance.radius));
        glUniform1f(focal_length, camera.focal_length(target.size));
        glUniform2f(depth_terms, projection[2][2], projection[3][2]);
        image_->depth()->bind(1);
    }
    image_->texture().bind(0);
    target.bind();
    glDrawArrays(GL_TRIANGLES, 0, 3);
}

}  // namespace mote
