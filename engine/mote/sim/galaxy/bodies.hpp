#pragma once

#include <vector>

#include <mote/sim/galaxy/model.hpp>
#include <mote/sim/scene.hpp>

namespace mote::galaxy {

/// A first state, on the host.
struct Bodies {
    std::vector<Vec4> positions;  ///< with a tint from 0 to 1
    std::vector<Vec3> velocities;
    std::vector<Traits> traits;
    std::string remark;  ///< what was assumed about a file

    void add(Vec3 position, Vec3 velocity, Traits own, float tint) {
        positions.push_back(with_w(position, tint));
        velocities.push_back(velocity);
        traits.push_back(own);
    }

    /// Moves the centre of mass to the origin, and brings it to rest.
    void centre();
    /// Taken from medians, so that a few strays cannot spoil them.
    [[nodiscard]] Units units() const;
};

Bodies colliding_discs(std::size_t count, std::uint32_t seed);
/// With G = M = 1 and an energy of -1/4, then brought to virial equilibrium under `softening`.
Bodies plummer_sphere(std::size_t count, std::uint32_t seed, float softening);
/// The orbit that Moore found, and Chenciner and Montgomery proved.
Bodies figure_eight();
inline constexpr double figure_eight_period = 6.32591398;

/// With the velocities and masses that it has; otherwise at rest, and of mass 1 together.
Bodies bodies_in(const Table& table);

/// The scene, with any bodies.
std::unique_ptr<Scene> make_scene(Bodies bodies, const Memory& memory);

}  // namespace mote::galaxy
