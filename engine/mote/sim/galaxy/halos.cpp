// The `halos` preset: two spiral galaxies, whose discs, bulges and dark halos are all made of bodies. Their
// first passage draws out tails. The halos take up the energy of the orbit, and so the two fall back and
// merge.
#include <algorithm>
#include <cmath>
#include <numbers>

#include <mote/core/detail/parallel_for.hpp>
#include <mote/sim/galaxy/bodies.hpp>
#include <mote/sim/galaxy/spiral_model.hpp>

namespace mote::galaxy {
namespace {

constexpr double share_of_stars = 0.65;  // among the bodies
constexpr float share_in_bulge = SpiralModel::bulge_mass / (SpiralModel::bulge_mass + SpiralModel::disc_mass);

/// Where a galaxy is, and how it differs from the model.
struct PlacedGalaxy {
    float mass;  ///< Its lengths grow with the square root of this.
    Vec3 position;
    Vec3 velocity;
    Vec3 axis;
    float arms;
    Vec3 old_stars;  ///< These two are colours.
    Vec3 young_stars;
};

/// Encodes a colour in linear light as Appearance::packed_colours describes.
float packed(Vec3 light) {
    const auto byte = [](float channel) {
        return std::round(255 * std::sqrt(std::clamp(channel, 0.0F, 1.0F)));
    };
    return (65536 * byte(light.x)) + (256 * byte(light.y)) + byte(light.z);
}

struct LitOrbit {
    SpiralModel::Orbit orbit;
    Vec3 light;
};

/// Old stars are dim, and yellow within the inner disc. Young ones are bright and blue, and lie in knots
/// along the spiral arms, where a few light up clouds of hydrogen in pink.
LitOrbit draw_star(const SpiralModel& model, const PlacedGalaxy& galaxy, Random& random) {
    constexpr float half_turn = std::numbers::pi_v<float>;
    // A few stars give much of the light.
    const float brightness = 0.035F / std::pow(1.002F - random.uniform(), 0.5F);
    if (random.uniform() < share_in_bulge) return {model.in_bulge(random), Vec3{1, 0.5F, 0.16F} * brightness};

    const float radius = SpiralModel::disc_radius(random);
    const bool is_young = random.uniform() < std::min(0.14F * (radius - 0.4F), 0.5F);
    if (!is_young) {
        const Vec3 colour = mix(galaxy.old_stars, galaxy.young_stars,
                                std::clamp((radius - 1.6F + (0.8F * random.centred())) / 1.8F, 0.0F, 1.0F));
        return {model.in_disc(radius, half_turn * random.centred(), 1, random),
                colour * (brightness * (0.7F + (0.35F * radius)))};
    }
    const float arm = std::floor(galaxy.arms * random.uniform());
    const float knot_number =
        std::floor(radius * 9) + (100 * arm) + (1000 * std::floor(6 * random.uniform()));
    Random knot(static_cast<std::uint32_t>(galaxy.arms), static_cast<std::uint32_t>(knot_number));
    const bool is_in_knot = random.uniform() < 0.3F;
    const float scatter = is_in_knot ? (0.3F * normal_number(knot)) + (0.05F / radius * normal_number(random))
                                     : 0.42F * normal_number(random);
    const float angle = (2 * half_turn * arm / galaxy.arms) - (2.9F * std::log(radius + 0.3F)) + scatter;
    const Vec3 colour = is_in_knot && knot.uniform() < 0.25F ? Vec3{1, 0.12F, 0.4F} : galaxy.young_stars;
    return {model.in_disc(radius, angle, 0.6F, random), colour * (brightness * (1.5F + (0.7F * radius)))};
}

Bodies bodies_of(const std::vector<PlacedGalaxy>& galaxies, std::size_t count, std::uint32_t seed,
                 float softening) {
    const SpiralModel model(softening);
    const std::size_t stars = star_count(count);
    float all_masses = 0;
    for (const PlacedGalaxy& galaxy : galaxies) all_masses += galaxy.mass;
    Bodies bodies{std::vector<Vec4>(count), std::vector<Vec3>(count), std::vector<BodyProperties>(count)};
    const auto place_body = [&](std::size_t id) {
        const bool is_star = id < stars;
        const auto of_kind = static_cast<double>(is_star ? stars : count - stars);
        const double share = static_cast<double>(is_star ? id : id - stars) / of_kind;
        const PlacedGalaxy& galaxy =
            share * all_masses < galaxies.front().mass ? galaxies.front() : galaxies.back();
        Random random(hash32(seed), static_cast<std::uint32_t>(id));
        const auto [orbit, light] = is_star ? draw_star(model, galaxy, random)
                                            : LitOrbit{model.in_halo(random), {0.03F, 0.018F, 0.11F}};

        const Vec3 axis = galaxy.axis * (1 / length(galaxy.axis));
        const Vec3 east = cross({0, 1, 0}, axis) * (1 / length(cross({0, 1, 0}, axis)));
        const auto turned = [&](Vec3 v) { return east * v.x + cross(axis, east) * v.y + axis * v.z; };
        const float size = std::sqrt(galaxy.mass);
        const float mass_of_kind =
            is_star ? SpiralModel::disc_mass + SpiralModel::bulge_mass : SpiralModel::halo_mass;
        bodies.positions[id] = with_w(galaxy.position + turned(orbit.position) * size, packed(light));
        bodies.velocities[id] = galaxy.velocity + turned(orbit.velocity) * std::sqrt(galaxy.mass / size);
        const auto mass = static_cast<float>(mass_of_kind * all_masses / of_kind);
        // Few bodies are heavy ones, and need more softening, or a close encounter would blow them up.
        bodies.traits[id] = {mass, 0.7F * std::sqrt(mass)};
    };
    detail::parallel_for(count, 4096, [&](std::size_t begin, std::size_t end) {
        for (std::size_t id = begin; id < end; ++id) place_body(id);
    });
    bodies.centre();
    return bodies;
}

constexpr PlacedGalaxy larger{1, {}, {}, {0, 0, 1}, 2, {1, 0.52F, 0.2F}, {0.13F, 0.33F, 1}};

}  // namespace

std::size_t star_count(std::size_t count) {
    return static_cast<std::size_t>(std::ceil(share_of_stars * static_cast<double>(count)));
}

Bodies lone_spiral(std::size_t count, std::uint32_t seed, float softening) {
    return bodies_of({larger}, count, seed, softening);
}

Bodies merging_spirals(std::size_t count, std::uint32_t seed, float softening) {
    PlacedGalaxy first = larger;
    first.axis = {0.1F, -0.2F, 1};
    const PlacedGalaxy second{0.7F, {16, -3, 0},      {-0.6F, 0.62F, 0},  {-0.6F, -0.35F, 1},
                              3,    {1, 0.36F, 0.2F}, {0.08F, 0.6F, 0.9F}};
    return bodies_of({first, second}, count, seed, softening);
}

}  // namespace mote::galaxy
