#pragma once

// The pull of one body on another, with G = 1.

#include <cstdint>

#include <mote/core/detail/maths.hpp>

namespace mote::gravity {

using Index = std::uint32_t;

/// A body as a force sum reads it. A pair's squared softening length is the sum of its two halves.
struct PointMass {
    Vec3 position;
    float mass;
    float half_softening_squared;
};

/// Returns 1 / sqrt(r² + ε²). This is Plummer softening, which keeps the force finite in close encounters.
/// Aarseth, "Dynamical Evolution of Clusters of Galaxies, I", Monthly Notices of the Royal Astronomical
/// Society, 1963.
MOTE_HOST_DEVICE inline float inverse_distance(Vec3 apart, float softening_squared) {
    return inverse_sqrt(softening_squared + apart.x * apart.x + apart.y * apart.y + apart.z * apart.z);
}

/// Gravity at one place.
struct alignas(16) Field {
    Vec3 acceleration;
    float depth;  ///< The potential, without its minus sign.

    /// Adds the pull of a mass. `apart` leads from this place to it.
    MOTE_HOST_DEVICE void add_mass(Vec3 apart, float mass, float softening_squared) {
        const float inverse_r = inverse_distance(apart, softening_squared);
        const float mass_over_r = mass * inverse_r;
        acceleration = acceleration + apart * (mass_over_r * (inverse_r * inverse_r));
        depth += mass_over_r;
    }
};

}  // namespace mote::gravity
