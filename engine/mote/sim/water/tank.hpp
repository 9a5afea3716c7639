#pragma once

// The tank and the first positions of the water scene.

#include <vector>

#include <mote/scene/bounds.hpp>
#include <mote/sim/scene.hpp>

namespace mote::water {

/// A block of water on a cubic lattice, in the low corner of a tank. The count sets the resolution, not the
/// size.
struct Tank {
    explicit Tank(const SceneSettings& settings);

    /// Returns a place of the lattice. Places are numbered along x, then z, and then upwards.
    [[nodiscard]] Vec3 site(std::size_t number) const {
        return (lattice_index(number) + Vec3{0.5F, 0.5F, 0.5F}) * spacing;
    }
    [[nodiscard]] Vec3 lattice_index(std::size_t number) const;
    /// Returns the particles' first positions, in the order of their ids.
    [[nodiscard]] std::vector<Vec4> first_positions(std::uint32_t seed) const;
    /// Returns the x of the lowest wall after so many steps. It goes by the step and not by the time, which
    /// only the processor that runs the scene knows.
    [[nodiscard]] float wall_at(std::uint64_t step) const;

    bool makes_waves;
    std::size_t count;
    std::size_t sites_x;
    std::size_t sites_z;
    float spacing;
    float depth;  ///< the water's depth at the start
    Bounds box;
};

}  // namespace mote::water
