#pragma once

// A spiral galaxy in equilibrium: a disc and a bulge of stars, inside a halo of dark matter.

#include <functional>
#include <vector>

#include <mote/sim/random.hpp>

namespace mote::galaxy {

/// A function of the radius, as a table whose radii grow by a constant factor.
class RadialTable {
public:
    static constexpr int size = 320;
    [[nodiscard]] static double radius_at(int row);

    RadialTable() = default;
    explicit RadialTable(const std::function<double(double radius)>& function);

    [[nodiscard]] double operator()(double radius) const;
    /// Returns the radius at which a rising function has a value.
    [[nodiscard]] double radius_where(double value) const;
    /// Returns the integral over the radius, from the centre to each radius or from there to the last.
    [[nodiscard]] RadialTable integral(bool is_from_centre) const;

private:
    std::vector<double> values_;
};

/// Draws the bodies of a galaxy whose disc has a mass and a scale length of 1, and turns about z. G is 1.
///
/// Each part gets the random speeds that hold it up against the gravity of all three, from the Jeans
/// equations. The method is that of Hernquist, "N-Body Realizations of Compound Galaxies", The Astrophysical
/// Journal Supplement Series, 1993.
class SpiralModel {
public:
    static constexpr float disc_mass = 1;
    static constexpr float bulge_mass = 0.22F;
    static constexpr float halo_mass = 4.5F;

    struct Orbit {
        Vec3 position;
        Vec3 velocity;
    };

    explicit SpiralModel(double softening);

    [[nodiscard]] Orbit in_halo(Random& random) const { return in_sphere(halo_, random); }
    [[nodiscard]] Orbit in_bulge(Random& random) const { return in_sphere(bulge_, random); }
    /// Returns a star's distance from the disc's axis.
    [[nodiscard]] static float disc_radius(Random& random);
    /// `warmth` scales the star's random motion and its height, which are less for young stars.
    [[nodiscard]] Orbit in_disc(float radius, float angle, float warmth, Random& random) const;

private:
    struct Sphere {
        Sphere(double mass, const std::function<double(double radius)>& shape);

        RadialTable density;
        RadialTable mass_within;
        RadialTable dispersion;  ///< of each component of the velocity
    };

    [[nodiscard]] Orbit in_sphere(const Sphere& sphere, Random& random) const;

    Sphere halo_;
    Sphere bulge_;
    RadialTable escape_speed_;
    // These are in the plane of the disc.
    RadialTable circular_speed_;
    RadialTable epicycle_ratio_;  // the squared frequency of radial motion, over four times that of the orbit
    RadialTable radial_dispersion_;
    RadialTable vertical_dispersion_;
};

/// Returns a number from the standard normal distribution.
float normal_number(Random& random);
/// Returns a unit vector, for which every direction is equally likely.
Vec3 random_direction(Random& random);

}  // namespace mote::galaxy
