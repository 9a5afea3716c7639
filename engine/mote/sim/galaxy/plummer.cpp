// The `plummer` preset: a star cluster in equilibrium. The density profile is from
// Plummer, "On the Problem of Distribution in Globular Star Clusters", Monthly Notices of the Royal
// Astronomical Society, 1911.
// Radii and speeds are sampled as in the appendix of
// Aarseth, Hénon and Wielen, "A Comparison of Numerical Methods for the Study of Star Cluster Dynamics",
// Astronomy and Astrophysics, 1974.
#include <algorithm>
#include <cmath>
#include <numbers>

#include <mote/sim/galaxy/bodies.hpp>
#include <mote/sim/galaxy/spiral_model.hpp>

namespace mote::galaxy {
namespace {

/// The Plummer radius that gives a total energy of -1/4 when G = M = 1.
constexpr float scale_radius = 3 * std::numbers::pi_v<float> / 16;

/// Samples a speed as a fraction q of the escape speed, by rejection sampling. The density of q is
/// proportional to q² (1 - q²)^3.5, which stays under 0.1.
float random_escape_fraction(Random& random) {
    while (true) {
        const float q = random.uniform();
        if (0.1F * random.uniform() < q * q * std::pow(1 - (q * q), 3.5F)) return q;
    }
}

/// Returns the virial of the softened forces, which in equilibrium equals twice the kinetic energy. For more
/// than 4096 bodies it is estimated from an evenly spaced sample.
double virial(const Bodies& bodies, float softening) {
    const std::size_t stride = ((bodies.positions.size() - 1) / 4096) + 1;
    double sum = 0;
    double pairs = 0;
    for (std::size_t i = stride / 2; i < bodies.positions.size(); i += stride) {
        for (std::size_t j = stride / 2; j < i; j += stride) {
            const Vec3 apart = xyz(bodies.positions[i]) - xyz(bodies.positions[j]);
            const float inverse_r = inverse_distance(apart, softening * softening);
            sum += dot(apart, apart) * inverse_r * inverse_r * inverse_r;
            ++pairs;
        }
    }
    const auto count = static_cast<double>(bodies.positions.size());
    return pairs == 0 ? 0 : sum / pairs * (count - 1) / (2 * count);
}

}  // namespace

Bodies plummer_sphere(std::size_t count, std::uint32_t seed, float softening) {
    Bodies bodies;
    const float mass = 1 / static_cast<float>(count);
    for (std::size_t id = 0; id < count; ++id) {
        Random random(hash32(seed), static_cast<std::uint32_t>(id));
        // Radii are stratified: each body lies in its own shell of equal mass. The outermost thousandth of
        // the mass is left out, because it reaches to infinity.
        const double inside =
            0.999 * (static_cast<double>(id) + 0.25 + (0.5 * random.uniform())) / static_cast<double>(count);
        const auto radius = static_cast<float>(scale_radius / std::sqrt(std::pow(inside, -2.0 / 3) - 1));
        const float escape = std::sqrt(2 / std::hypot(radius, scale_radius));
        const Vec3 position = random_direction(random) * radius;
        const float speed = escape * random_escape_fraction(random);
        const float tint =
            std::clamp(0.72F - (0.75F * static_cast<float>(inside)) + (0.1F * random.centred()), 0.0F, 0.8F);
        bodies.add(position, random_direction(random) * speed, {mass, 0}, tint);
    }
    bodies.centre();

    double twice_kinetic = 0;
    for (const Vec3& velocity : bodies.velocities) twice_kinetic += mass * dot(velocity, velocity);
    const auto factor =
        static_cast<float>(twice_kinetic > 0 ? std::sqrt(virial(bodies, softening) / twice_kinetic) : 0);
    for (Vec3& velocity : bodies.velocities) velocity = velocity * factor;
    return bodies;
}

}  // namespace mote::galaxy
