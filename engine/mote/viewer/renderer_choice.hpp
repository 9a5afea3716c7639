#pragma once

#include <optional>

#include <mote/interop/probe.hpp>

namespace mote {

/// With more particles than this, OpenGL's points would limit the frame rate.
inline constexpr std::size_t max_particles_for_gl = 8'000'000;

/// What the user has said that bears on the choice of renderer.
struct RendererChoice {
    /// The renderer that the user named. Without one, mote chooses from the mode, the count and the driver.
    std::optional<Renderer> named;
    /// Whoever names a mode wants to see what its route to OpenGL costs, and `splat` would bypass that route.
    bool mode_was_named = true;
    /// The style `surface` reads the points from a VBO, and so comes before both of those.
    bool shows_surface = false;

    /// Returns `placement` with the renderer for that many points.
    [[nodiscard]] Placement applied_to(Placement placement, const Machine& machine, std::size_t count,
                                       bool prefers_gl) const {
        const bool gl_is_slow = count > max_particles_for_gl || !shares_vbos_with_cuda(placement.mode) ||
                                machine.draws_in_software();
        const bool splats = gl_is_slow && !mode_was_named && !prefers_gl;
        placement.renderer =
            shows_surface ? Renderer::gl : named.value_or(splats ? Renderer::splat : Renderer::gl);
        return placement;
    }
};

}  // namespace mote
