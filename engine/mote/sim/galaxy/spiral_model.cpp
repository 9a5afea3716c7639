#include <algorithm>
#include <cmath>
#include <numbers>

#include <mote/sim/galaxy/spiral_model.hpp>

namespace mote::galaxy {
namespace {

constexpr double least_radius = 0.004;
constexpr double radius_step = 0.03;  // in its logarithm; the last radius is near 60

constexpr double disc_height = 0.1;  // the density falls as the squared sech of the height over this
constexpr double disc_edge = 6.5;
/// Toomre's Q. Below 1 the disc would break into clumps, and above 2 it would grow no arms.
constexpr double disc_stability = 1.35;

double squared(double value) {
    return value * value;
}

double surface_density(double radius) {
    return SpiralModel::disc_mass * std::exp(-radius) / (2 * std::numbers::pi);
}

/// Returns the disc's pull in its own plane. Its thickness softens that, much as the softening does.
double pull_in_disc(double radius, double softening) {
    constexpr int rings = 130;
    constexpr int angles = 48;
    constexpr double width = disc_edge / rings;
    const double blur = squared(softening) + squared(0.45 * disc_height);
    double pull = 0;
    for (int step = 0; step < angles; ++step) {
        // The steps are finest near the place itself, where the pull changes most quickly.
        const double along = (step + 0.5) / angles;
        const double cosine = std::cos(std::numbers::pi * squared(along));
        const double arc = 4 * std::numbers::pi * along / angles;
        for (int ring = 0; ring < rings; ++ring) {
            const double other = (ring + 0.5) * width;
            const double apart = squared(radius) + squared(other) - (2 * radius * other * cosine) + blur;
            pull += surface_density(other) * other * width * arc * (radius - (other * cosine)) /
                    (apart * std::sqrt(apart));
        }
    }
    return std::max(pull, 0.0);
}

}  // namespace

double RadialTable::radius_at(int row) {
    return least_radius * std::exp(radius_step * row);
}

RadialTable::RadialTable(const std::function<double(double)>& function) {
    for (int row = 0; row < size; ++row) values_.push_back(function(radius_at(row)));
}

double RadialTable::operator()(double radius) const {
    const double place = std::clamp(std::log(radius / least_radius) / radius_step, 0.0, size - 1.001);
    const auto row = static_cast<std::size_t>(place);
    return std::lerp(values_[row], values_[row + 1], place - static_cast<double>(row));
}

double RadialTable::radius_where(double value) const {
    const auto above = std::upper_bound(values_.begin() + 1, values_.end() - 1, value);
    const double share = (value - above[-1]) / (*above - above[-1]);
    return least_radius * std::exp(radius_step * (static_cast<double>(above - values_.begin() - 1) + share));
}

RadialTable RadialTable::integral(bool is_from_centre) const {
    RadialTable sums = *this;
    double sum = 0;
    double before = 0;
    for (int step = 0; step < size; ++step) {
        const int row = is_from_centre ? step : size - 1 - step;
        const double here = values_[static_cast<std::size_t>(row)] * radius_at(row) * radius_step;
        if (step > 0) sum += (before + here) / 2;
        before = here;
        sums.values_[static_cast<std::size_t>(row)] = sum;
    }
    return sums;
}

SpiralModel::Sphere::Sphere(double mass, const std::function<double(double)>& shape) {
    const RadialTable within =
        RadialTable([&](double r) { return 4 * std::numbers::pi * r * r * shape(r); }).integral(true);
    const double scale = mass / within(HUGE_VAL);
    density = RadialTable([&](double r) { return scale * shape(r); });
    mass_within = RadialTable([&](double r) { return scale * within(r); });
}

// The halo has Hernquist's profile with a small core and a soft edge, and the bulge has Plummer's.
SpiralModel::SpiralModel(double softening)
    : halo_(halo_mass,
            [](double r) { return std::exp(-squared(r / 16)) / ((r + 0.1) * std::pow(r + 5, 3)); }),
      bulge_(bulge_mass,
             [](double r) { return std::exp(-squared(r / 3)) * std::pow(squared(r) + squared(0.3), -2.5); }) {
    const auto pull_of_mass = [&](double mass, double r) {
        return mass * r / std::pow(squared(r) + (0.7 * squared(softening)), 1.5);
    };
    const auto pull_of_spheres = [&](double r) {
        return pull_of_mass(halo_.mass_within(r) + bulge_.mass_within(r), r);
    };
    // For the spheres, the disc's mass is taken to be spread over all directions.
    const RadialTable pull([&](double r) {
        const double of_disc = disc_mass * (1 - ((1 + r) * std::exp(-r))) * r / std::hypot(r, disc_height);
        return pull_of_spheres(r) + pull_of_mass(of_disc, r);
    });
    const RadialTable depth = pull.integral(false);
    const double depth_at_end =
        (disc_mass + bulge_mass + halo_mass) / RadialTable::radius_at(RadialTable::size - 1);
    escape_speed_ = RadialTable([&](double r) { return std::sqrt(2 * (depth(r) + depth_at_end)); });
    for (Sphere* sphere : {&halo_, &bulge_}) {
        const RadialTable pressure =
            RadialTable([&](double r) { return sphere->density(r) * pull(r); }).integral(false);
        sphere->dispersion =
            RadialTable([&](double r) { return std::sqrt(pressure(r) / (sphere->density(r) + 1e-300)); });
    }

    circular_speed_ = RadialTable(
        [&](double r) { return std::sqrt(r * (pull_of_spheres(r) + pull_in_disc(r, softening))); });
    epicycle_ratio_ = RadialTable([&](double r) {
        const double slope = std::log(circular_speed_(r * 1.1) / circular_speed_(r / 1.1)) / std::log(1.21);
        return std::clamp((1 + slope) / 2, 0.25, 1.0);
    });
    vertical_dispersion_ = RadialTable([&](double r) {
        const double from_disc =
            std::numbers::pi * surface_density(r) * squared(disc_height) / (disc_height + softening);
        return std::sqrt(from_disc + (0.8 * squared(disc_height) * pull_of_spheres(r) / r));
    });
    radial_dispersion_ = RadialTable([&](double r) {
        const double epicycle_frequency = 2 * std::sqrt(epicycle_ratio_(r)) * circular_speed_(r) / r;
        return std::max(disc_stability * 3.36 * surface_density(r) / epicycle_frequency,
                        0.7 * vertical_dispersion_(r));
    });
}

SpiralModel::Orbit SpiralModel::in_sphere(const Sphere& sphere, Random& random) const {
    const double radius =
        sphere.mass_within.radius_where(0.9995 * random.uniform() * sphere.mass_within(HUGE_VAL));
    const Vec3 position = random_direction(random) * static_cast<float>(radius);
    const auto dispersion = static_cast<float>(sphere.dispersion(radius));
    while (true) {
        const Vec3 velocity =
            Vec3{normal_number(random), normal_number(random), normal_number(random)} * dispersion;
        if (length(velocity) < 0.95 * escape_speed_(radius)) return {position, velocity};
    }
}

// The sum of two exponentially distributed numbers has the radial distribution of an exponential disc.
float SpiralModel::disc_radius(Random& random) {
    while (true) {
        const float radius = -std::log((1 - random.uniform()) * (1 - random.uniform()));
        if (radius > least_radius && radius < disc_edge + (0.7 * random.centred())) return radius;
    }
}

SpiralModel::Orbit SpiralModel::in_disc(float radius, float angle, float warmth, Random& random) const {
    const Vec3 outward{std::cos(angle), std::sin(angle), 0};
    const Vec3 forward{-outward.y, outward.x, 0};
    const double height = disc_height * warmth * std::atanh(0.999 * random.centred());
    const double radial = warmth * radial_dispersion_(radius);
    const double ratio = epicycle_ratio_(radius);
    // Random motion bears part of a star's weight, so that stars go round more slowly than a circular orbit.
    const double mean = std::sqrt(
        std::max(squared(circular_speed_(radius)) + (squared(radial) * (1 - ratio - (1.3 * radius))), 0.0));
    const auto draw = [&](double centre, double spread) {
        return static_cast<float>(centre + (spread * normal_number(random)));
    };
    const Vec3 speeds{draw(0, radial), draw(mean, radial * std::sqrt(ratio)),
                      draw(0, warmth * vertical_dispersion_(radius))};
    return {outward * radius + Vec3{0, 0, static_cast<float>(height)},
            outward * speeds.x + forward * speeds.y + Vec3{0, 0, speeds.z}};
}

// This is the method of Box and Muller.
float normal_number(Random& random) {
    const float size = std::sqrt(-2 * std::log(1 - random.uniform()));
    return size * std::cos(std::numbers::pi_v<float> * random.centred());
}

Vec3 random_direction(Random& random) {
    const float z = random.centred();
    const float angle = std::numbers::pi_v<float> * random.centred();
    const float ring = std::sqrt(1 - (z * z));
    return {ring * std::cos(angle), ring * std::sin(angle), z};
}

}  // namespace mote::galaxy
