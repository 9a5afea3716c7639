#pragma once

#include <vector>

#include <mote/sim/galaxy/model.hpp>
#include <mote/sim/simulation.hpp>

namespace mote::galaxy {

/// The first state of the bodies, in host memory.
struct Bodies {
    std::vector<Vec4> positions;  ///< The fourth component is a tint from 0 to 1.
    std::vector<Vec3> velocities;
    std::vector<BodyProperties> traits;
    std::string remark;  ///< It says what was assumed about a file.

    void add(Vec3 position, Vec3 velocity, BodyProperties own, float tint) {
        positions.push_back(with_w(position, tint));
        velocities.push_back(velocity);
        traits.push_back(own);
    }

    /// Moves the centre of mass to the origin, and brings it to rest.
    void centre();
    /// Returns the units in which forces are computed. They come from medians, so that a few distant bodies
    /// cannot spoil them.
    [[nodiscard]] Units units() const;
};

Bodies colliding_discs(std::size_t count, std::uint32_t seed);
/// Returns two spiral galaxies with dark halos, on a collision course. Each is in equilibrium under
/// `softening`. The stars come first, and the fourth component of a position is a packed colour.
Bodies merging_spirals(std::size_t count, std::uint32_t seed, float softening);
/// Returns the larger of those galaxies by itself, with its axis along z.
Bodies lone_spiral(std::size_t count, std::uint32_t seed, float softening);
/// Returns how many of their bodies are stars.
std::size_t star_count(std::size_t count);
/// Samples a Plummer sphere with G = M = 1 and an energy of -1/4, and scales it to virial equilibrium under
/// `softening`.
Bodies plummer_sphere(std::size_t count, std::uint32_t seed, float softening);
/// Returns three equal bodies on the figure-eight orbit.
Bodies figure_eight();
inline constexpr double figure_eight_period = 6.32591398;

/// Reads bodies from a table. Without velocities they are at rest, and without masses they share a mass of 1.
Bodies bodies_in(const Table& table);

/// Makes a simulation of any bodies, for tests and benchmarks that call `start` and `step` themselves.
std::unique_ptr<Simulation> make_scene(Bodies bodies, const Memory& memory,
                                       const std::string& solver = "direct");

}  // namespace mote::galaxy
