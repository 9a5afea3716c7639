#include <GL/glew.h>

#include <glm/gtc/type_ptr.hpp>

#include <algorithm>
#include <cmath>
#include <utility>

#include <mote/core/detail/trace.hpp>
#include <mote/render/liquid_pass.hpp>

namespace mote {
namespace {

/// The uniform block of shaders/liquid.glsl, which describes its members.
struct LiquidConstants {
    glm::mat4 upright_from_scene;
    glm::mat4 clip_from_upright;
    glm::mat4 upright_from_clip;
    glm::vec3 low;
    float scale;
    glm::vec3 high;
    float wall;
    glm::vec3 voxel;
    float particles_per_voxel;
    glm::ivec3 sides;
    float foam_speed;
    glm::vec4 ball;
    glm::vec4 absorption;
    glm::vec4 background;
    glm::vec3 glow;
    float exposure;
    glm::ivec2 picture_size;
    float focal_length;
    float parallel_scale;
};

glm::vec3 to_glm(Vec3 v) {
    return {v.x, v.y, v.z};
}

/// Chooses the grid. A voxel is about as wide as the particles are apart, unless there would be too many.
void place_grid(LiquidConstants& constants, const DrawParams& params) {
    const Liquid& liquid = params.appearance.liquid;
    const glm::mat3 upright(constants.upright_from_scene);
    glm::vec3 low = upright * to_glm(liquid.box.low);
    glm::vec3 high = upright * to_glm(liquid.box.high);
    const glm::vec3 extent = glm::max(high - low, 0.02F * params.appearance.radius);
    const float volume = extent.x * extent.y * extent.z;
    // Data of unknown spacing is taken to fill a third of its box.
    const float spacing =
        liquid.spacing > 0 ? liquid.spacing : std::cbrt(volume / 3 / static_cast<float>(params.count));
    constexpr float most_voxels = 16e6F;
    constexpr float most_on_a_side = 1000;
    const float side = std::max({spacing * params.settings.sprite_size, std::cbrt(volume / most_voxels),
                                 std::max({extent.x, extent.y, extent.z}) / most_on_a_side});
    if (!liquid.has_walls) {  // the surface needs room to close around the outermost points
        low -= 4 * side;
        high += 4 * side;
    }
    constants.low = low;
    constants.high = high;
    constants.sides = glm::max(glm::ivec3(glm::round((high - low) / side)), 1);
    constants.voxel = (high - low) / glm::vec3(constants.sides);
    if (liquid.spacing > 0) {
        const glm::vec3 in_spacings = constants.voxel / liquid.spacing;
        constants.particles_per_voxel = in_spacings.x * in_spacings.y * in_spacings.z;
    }
    constants.absorption.w = liquid.has_walls ? low.y : low.y + (3 * side);
    // The sum in a voxel has room for the foam only while it holds few particles.
    constants.foam_speed =
        constants.particles_per_voxel < 30 && !params.appearance.packed_colours ? liquid.foam_speed : 0;
}

LiquidConstants constants_for(const DrawParams& params) {
    LiquidConstants constants{};
    // Turning the axes in a cycle brings the one that points up to y, and mirrors nothing.
    const int up = params.appearance.liquid.has_walls ? 1 : params.camera.pose().up;
    constants.upright_from_scene[3][3] = 1;
    for (int axis = 0; axis < 3; ++axis) constants.upright_from_scene[axis][(axis - up + 4) % 3] = 1;
    constants.clip_from_upright =
        params.camera.view_projection(params.size) * glm::transpose(constants.upright_from_scene);
    constants.upright_from_clip = glm::inverse(glm::dmat4(constants.clip_from_upright));
    constants.scale = params.appearance.radius;

    glm::vec3 absorption{7, 1.7F, 1.05F};
    constants.glow = {0.004F, 0.075F, 0.13F};
    if (params.settings.palette) {
        const glm::vec3 tint =
            to_glm(params.palette()[2]) /
            std::max({params.palette()[2].x, params.palette()[2].y, params.palette()[2].z});
        absorption = 1.0F - (4.0F * glm::log(tint));
        constants.glow = 0.22F * tint;
    }
    constants.absorption = {absorption, 0};
    place_grid(constants, params);

    const SphereStyle solids = params.appearance.sphere_style.value_or(SphereStyle{});
    constants.ball = {to_glm(solids.ball.centre), solids.ball.radius};
    constants.wall = solids.moving_wall.value_or(constants.low.x - constants.scale);
    if (const std::optional<Vec3>& chosen = params.settings.background)
        constants.background = {to_glm(*chosen) * to_glm(*chosen), 1};
    constants.exposure = std::exp2(params.settings.exposure);
    constants.picture_size = {params.size.width, params.size.height};
    constants.focal_length = params.camera.focal_length(params.size);
    constants.parallel_scale = params.camera.parallel_scale(params.size);
    return constants;
}

std::size_t bytes_of_words(int a, int b, int c) {
    return sizeof(GLuint) * static_cast<std::size_t>(a) * static_cast<std::size_t>(b) *
           static_cast<std::size_t>(c);
}

/// Runs the bound shader with at least so many threads along each axis, and lets later passes see what it
/// wrote.
void dispatch(glm::ivec3 threads, glm::ivec3 block) {
    const glm::uvec3 blocks = (threads + block - 1) / block;
    const detail::Traced traced("glDispatchCompute(", blocks.x, ", ", blocks.y, ", ", blocks.z, ')');
    glDispatchCompute(blocks.x, blocks.y, blocks.z);
    glMemoryBarrier(GL_SHADER_STORAGE_BARRIER_BIT | GL_TEXTURE_FETCH_BARRIER_BIT |
                    GL_SHADER_IMAGE_ACCESS_BARRIER_BIT | GL_FRAMEBUFFER_BARRIER_BIT |
                    GL_BUFFER_UPDATE_BARRIER_BIT);
}

}  // namespace

LiquidPass::Images::Images(GlTexture3D::Sides sides, Extent size)
    : constants("liquid's constants", sizeof(LiquidConstants), GlBuffer::Use::gpu),
      sums("liquid's sums", bytes_of_words(sides[0], sides[1], sides[2]), GlBuffer::Use::gpu),
      measured("liquid's density", bytes_of_words(2, 1, 1), GlBuffer::Use::gpu),
      spray("spray", bytes_of_words(size.width, size.height, 2), GlBuffer::Use::gpu),
      caustics("caustics", bytes_of_words(sides[0], sides[2], 1), GlBuffer::Use::gpu),
      fine("liquid", sides, GL_RG16F),
      half_smoothed("half smoothed liquid", sides, GL_RG16F),
      coarse("coarse liquid", {(sides[0] + 3) / 4, (sides[1] + 3) / 4, (sides[2] + 3) / 4}, GL_RG16F),
      picture("liquid's picture", size, GL_RGBA8) {}

void LiquidPass::finish(const DrawParams& params, const Target& target) {
    const std::vector<PointRange> sets = std::exchange(sets_, {});
    const LiquidConstants constants = constants_for(params);
    const GlTexture3D::Sides sides{constants.sides.x, constants.sides.y, constants.sides.z};
    if (!images_ || images_->fine.sides() != sides || images_->picture.target().size != params.size) {
        images_.reset();
        images_ = std::make_unique<Images>(sides, params.size);
    }
    Images& images = *images_;
    images.constants.upload(0, &constants, sizeof constants);
    glBindBufferBase(GL_UNIFORM_BUFFER, 0, images.constants.name());
    GLuint binding = 0;
    for (const GlBuffer* sums : {&images.sums, &images.measured, &images.spray, &images.caustics}) {
        glClearNamedBufferData(sums->name(), GL_R32UI, GL_RED_INTEGER, GL_UNSIGNED_INT, nullptr);
        glBindBufferBase(GL_SHADER_STORAGE_BUFFER, ++binding, sums->name());
    }

    visit_particles(sets, "DEPOSIT");
    smooth(images);
    if (constants.particles_per_voxel == 0) visit_particles(sets, "MEASURE", 4096);
    visit_particles(sets, "SPRAY");
    shaders_.use_compute("liquid_caustics");
    dispatch({2 * sides[0], 2 * sides[2], 1}, {8, 8, 1});
    shaders_.use_compute("liquid_picture");
    glBindImageTexture(0, images.picture.texture().name(), 0, GL_FALSE, 0, GL_WRITE_ONLY, GL_RGBA8);
    dispatch({constants.picture_size, 1}, {8, 8, 1});

    const auto [width, height] = params.size;
    glBlitNamedFramebuffer(images.picture.name(), target.framebuffer, 0, 0, width, height, 0, 0, width,
                           height, GL_COLOR_BUFFER_BIT, GL_NEAREST);
    target.bind();
}

void LiquidPass::visit_particles(const std::vector<PointRange>& sets, const char* task,
                                 std::size_t most_threads) {
    shaders_.use_compute("liquid_particles", {task});
    constexpr std::size_t batch = std::size_t{1} << 20;  // 16 MiB, the least that OpenGL promises to bind
    for (const auto& [vbo, count] : sets) {
        for (std::size_t first = 0; first < count; first += batch) {
            const std::size_t batch_size = std::min(batch, count - first);
            glBindBufferRange(GL_SHADER_STORAGE_BUFFER, 0, vbo, static_cast<GLintptr>(first * sizeof(Vec4)),
                              static_cast<GLsizeiptr>(batch_size * sizeof(Vec4)));
            dispatch({static_cast<int>(std::min(batch_size, most_threads)), 1, 1}, {256, 1, 1});
        }
    }
    glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 0, 0);
}

void LiquidPass::smooth(const Images& images) {
    const auto make = [&](const GlTexture3D& result, const char* task, const GlTexture3D& from,
                          std::optional<glm::ivec3> axis) {
        shaders_.use_compute("liquid_smooth", {task});
        if (axis) glUniform3iv(0, 1, glm::value_ptr(*axis));
        glBindTextureUnit(0, from.name());
        glBindImageTexture(0, result.name(), 0, GL_TRUE, 0, GL_WRITE_ONLY, GL_RG16F);
        dispatch({result.sides()[0], result.sides()[1], result.sides()[2]}, {32, 4, 2});
    };
    make(images.fine, "FROM_SUMS", images.half_smoothed, glm::ivec3(1, 0, 0));
    make(images.half_smoothed, "FROM_FINE", images.fine, glm::ivec3(0, 1, 0));
    make(images.fine, "FROM_FINE", images.half_smoothed, glm::ivec3(0, 0, 1));
    make(images.coarse, "SHRINK", images.fine, std::nullopt);
    glBindTextureUnit(1, images.coarse.name());
}

}  // namespace mote
