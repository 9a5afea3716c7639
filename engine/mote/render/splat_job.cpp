#include <algorithm>

#include <mote/render/splat_job.hpp>
#include <mote/splat/light.hpp>

namespace mote {
namespace {

splat::Lens lens_of(const Camera& camera, Extent size) {
    const glm::mat4 view = camera.view();
    const auto row = [&](int i, float sign) {
        return Vec4{sign * view[0][i], sign * view[1][i], sign * view[2][i], sign * view[3][i]};
    };
    const glm::vec2 centre = camera.centre(size);
    return {row(0, 1),  row(1, 1),  row(2, -1),          camera.focal_length(size),
            centre.x,   centre.y,   camera.near_plane(), camera.far_plane(),
            size.width, size.height};
}

splat::Colouring colouring_of(const Shot& shot) {
    const Palette& palette = shot.palette();
    const Appearance& appearance = shot.appearance;
    return {palette[0],
            {{palette[1] - palette[0], palette[2] - palette[1], palette[3] - palette[2],
              palette[4] - palette[3]}},
            appearance.lowest_value,
            4 / (appearance.highest_value - appearance.lowest_value),
            appearance.packed_colours};
}

}  // namespace

splat::Job splat_job(const Shot& shot) {
    const Solids* solids = shot.solids();
    const splat::Shape surface = solids != nullptr ? splat::Shape::sphere : splat::Shape::disc;
    // From inside a cloud, most of it is dimmed by distance, and needs finer steps.
    const float zoom = shot.appearance.radius / shot.camera.distance();
    return {.lens = lens_of(shot.camera, shot.size),
            .colouring = colouring_of(shot),
            .shape = shot.style() == Style::glow ? splat::Shape::glow : surface,
            .size = solids != nullptr ? solids->radius * shot.look.sprite_size : shot.dot_diameter(),
            .focus_distance = shot.camera.distance(),
            .quanta = std::clamp(512 * zoom * zoom, 256.0F, splat::most_quanta),
            .gain = shot.gain(),
            .stride_bits = std::max(shot.appearance.stride_bits, 5U),  // a warp's loads stay side by side
            .pixels = nullptr,
            .carries = nullptr};
}

}  // namespace mote
