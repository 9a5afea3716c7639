#include <algorithm>
#include <cmath>
#include <numbers>

#include <mote/sim/random.hpp>
#include <mote/sim/water/model.hpp>
#include <mote/sim/water/tank.hpp>

namespace mote::water {
namespace {

/// The size of the block of water, and the length and height of its tank, in metres.
struct Dimensions {
    Vec3 water;
    float length;
    float height;
};

// The dam break's column is twice as high as it is wide, as in
// Martin and Moyce, "An Experimental Study of the Collapse of Liquid Columns on a Rigid Horizontal Plane",
// Philosophical Transactions of the Royal Society A, 1952.
constexpr Dimensions dam_break{{1, 2, 1.6F}, 4.5F, 2.8F};
constexpr Dimensions still{{2.4F, 1, 1.6F}, 2.4F, 1.8F};
constexpr Dimensions waves{{6, 0.62F, 2.2F}, 6, 2};

/// The fewest lattice sites across the tank. Only the nearest wall on each axis acts as a mirror, so opposite
/// walls must be at least two support radii apart.
constexpr auto fewest_sites = static_cast<std::size_t>(2 * support_in_spacings) + 1;

std::size_t sites_near(double ideal) {
    return std::max(static_cast<std::size_t>(std::lround(ideal)), fewest_sites);
}

}  // namespace

Tank::Tank(const SceneSettings& settings) : count(settings.count) {
    const std::string& start = settings.parameters.chosen("start");
    makes_waves = start == "waves";
    const Dimensions& at_rest = makes_waves ? waves : still;
    const Dimensions& dimensions = start == "dam-break" ? dam_break : at_rest;
    const auto particles = static_cast<double>(count);
    sites_x =
        sites_near(dimensions.water.x *
                   std::cbrt(particles / (dimensions.water.x * dimensions.water.y * dimensions.water.z)));
    spacing = dimensions.water.x / static_cast<float>(sites_x);
    // The tank's extent along z absorbs the rounding of the count, since the flow does not depend on it.
    sites_z = sites_near(particles / static_cast<double>(sites_x) / (dimensions.water.y / spacing));
    depth = static_cast<float>(particles / static_cast<double>(sites_x * sites_z)) * spacing;
    box = {{0, 0, 0},
           {dimensions.length, std::max(dimensions.height, spacing * static_cast<float>(fewest_sites)),
            spacing * static_cast<float>(sites_z)}};
}

// The strokes swell and fade, so that the waves come in sets, as on a beach.
float Tank::wall_at(std::uint64_t step) const {
    if (!makes_waves) return 0;
    constexpr double turn = 2 * std::numbers::pi;
    constexpr double period = 1.9;
    constexpr double longest_stroke = 0.85;
    const double seconds_per_step = 0.0119 * spacing;  // with the default parameters
    const double strokes = static_cast<double>(step) * seconds_per_step / period;
    const double swell = 0.75 + (0.25 * std::cos(turn * (strokes - 1) / 5.3));
    return static_cast<float>(longest_stroke * swell * (1 - std::cos(turn * strokes)) / 2);
}

Vec3 Tank::lattice_index(std::size_t number) const {
    const std::size_t row = number / sites_x;
    const std::size_t layer = row / sites_z;
    return {static_cast<float>(number % sites_x), static_cast<float>(layer),
            static_cast<float>(row % sites_z)};
}

std::vector<Vec4> Tank::first_positions(std::uint32_t seed) const {
    std::vector<Vec4> points(count);
    for (std::size_t id = 0; id < count; ++id) {
        Random random(hash32(seed), static_cast<std::uint32_t>(id));
        const Vec3 jitter = Vec3{random.centred(), random.centred(), random.centred()} * 0.02F;
        points[id] = with_w((lattice_index(id) + jitter + Vec3{0.5F, 0.5F, 0.5F}) * spacing, 0);
    }
    return points;
}

}  // namespace mote::water
