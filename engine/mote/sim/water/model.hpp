#pragma once

// Weakly compressible smoothed particle hydrodynamics (SPH) in metres and seconds, shared by the CPU and the
// GPU. A step chooses its length, moves the particles, sorts them by cell, and then finds each particle's
// acceleration and change of density in one pass over its neighbours.
//
// The method, with density from the continuity equation, is that of
// Monaghan, "Simulating Free Surface Flows with SPH", Journal of Computational Physics, 1994.
// Here the equation of state is linear: pressure is the excess density times the speed of sound squared.

#include <mote/sim/grid/motion.hpp>
#include <mote/sim/grid/search.hpp>
#include <mote/sim/mouse_force.hpp>
#include <mote/sim/step_status.hpp>
#include <mote/sim/water/clock.hpp>

namespace mote::water {

using grid::Index;
using grid::Motion;

inline constexpr float rest_density = 1000;

/// The radius of the smoothing kernel's support, in particle spacings. It is twice the smoothing length h.
inline constexpr float support_in_spacings = 2.3F;

/// A particle's density. It is stored as the excess over the rest density, because a float that held the
/// whole density would round away small changes.
struct alignas(8) Density {
    float excess;
    float change;  ///< the change of density in the last step

    /// Returns the excess density extrapolated one step ahead. Forces that used the present density would
    /// amplify every sound wave, and computing the exact next density would take a second pass over the
    /// neighbours.
    [[nodiscard]] MOTE_HOST_DEVICE float predicted() const { return excess + change; }
};

/// The physical and numerical constants of a step.
struct Model {
    Bounds tank;
    float spacing;
    float support;
    float gravity;  ///< acts along -y
    float sound;
    float viscosity;  ///< the alpha of Monaghan's artificial viscosity
    float diffusion;  ///< the strength of density diffusion: the delta of delta-SPH
    float courant;
    Ball ball;          ///< There is no ball if its radius is zero.
    float wall_stride;  ///< How far the tank's lowest wall along x moves in this step.

    /// Returns the acceleration with which the ball pushes a particle out. It acts as a damped spring, so
    /// that a ball that is dragged into the water cannot compress it at once.
    [[nodiscard]] MOTE_HOST_DEVICE Vec3 push_of_ball(Vec3 position, Vec3 velocity) const {
        const Vec3 outward = position - ball.centre;
        const float reach = ball.radius + (0.5F * spacing);
        const float squared = dot(outward, outward);
        if (ball.radius == 0 || squared >= reach * reach) return {};
        const float inverse = inverse_sqrt(squared + 1e-12F);
        const float overlap = min_of(reach - (squared * inverse), 2 * spacing);
        const float frequency = 0.22F * sound / spacing;
        const float push = frequency * ((frequency * overlap) - (1.4F * dot(velocity, outward) * inverse));
        return outward * (max_of(push, 0.0F) * inverse);
    }

    /// Returns a stable time step. It is the smaller of a CFL limit, which allows for sound, the fastest
    /// particle, viscosity and density diffusion, and a limit from the greatest acceleration. The rule is
    /// adapted from
    /// Monaghan, "Smoothed Particle Hydrodynamics", Annual Review of Astronomy and Astrophysics, 1992.
    [[nodiscard]] MOTE_HOST_DEVICE float time_step(const Clock& clock) const {
        const float h = support / 2;
        const float by_sound = h / (sound * (1 + 0.6F * viscosity + 2 * diffusion) + clock.top_speed);
        return courant * min_of(by_sound, 0.5F * sqrtf(h / (clock.top_acceleration + gravity + 1e-6F)));
    }

    /// Returns the hydrostatic gradient: the excess density for each metre of depth in water at rest.
    [[nodiscard]] MOTE_HOST_DEVICE float excess_per_depth() const {
        return rest_density * gravity / (sound * sound);
    }
};

/// The first half of a step, which moves each particle by its velocity. It is the sort's mover (see
/// grid/view.hpp), so the sort does this work as it reads the particles. A sorted point's fourth component is
/// its predicted excess density, so that neighbours get position and density in one load.
struct Drift {
    Model model;
    FaultLatch latch;
    const StepScratch* scratch;
    const Vec4* positions;
    const Motion* motions;
    const Density* densities;
    Motion* sorted_motions;
    Density* sorted_densities;

    struct Particle {
        Vec4 point;
        Motion motion;
        Density density;
    };

    [[nodiscard]] MOTE_HOST_DEVICE bool halted() const { return latch.halted(); }

    [[nodiscard]] MOTE_HOST_DEVICE Particle take(Index index) const {
        const Vec4 point = positions[index];
        const Density density = densities[index];
        Motion motion = motions[index];
        Vec3 place = xyz(point) + motion.velocity * scratch->time_step;
        // Spray has no pressure to stop it at a wall, so positions are also clamped to the tank.
        model.tank.confine(place, motion.velocity, 0.15F * model.spacing, 0);
        return {with_w(place, density.predicted()), motion, density};
    }

    MOTE_HOST_DEVICE void put(const Particle& particle, Index slot) const {
        sorted_motions[slot] = particle.motion;
        sorted_densities[slot] = particle.density;
    }
};

/// The rates of change of a particle's velocity and density, and the number of neighbours that caused them.
struct Rates {
    Vec3 acceleration;
    float density;
    Index neighbours;
};

/// A reflection in up to three walls. The walls are free-slip boundaries made of ghost particles: beyond each
/// lies a mirror image of the water. The images need no storage, because interacting with the images of a
/// particle's neighbours is the same as letting the particle's own image interact with them. Mirrored ghost
/// particles are described in
/// Colagrossi and Landrini, "Numerical Simulation of Interfacial Flows by Smoothed Particle Hydrodynamics",
/// Journal of Computational Physics, 2003.
struct Mirror {
    Vec3 wall;  ///< the coordinate of the nearest wall on each axis
    Vec3 sign;  ///< -1 on the axes that it flips, and 1 on the others

    [[nodiscard]] MOTE_HOST_DEVICE Vec3 reflect(Vec3 v) const {
        return {v.x * sign.x, v.y * sign.y, v.z * sign.z};
    }
    [[nodiscard]] MOTE_HOST_DEVICE Vec3 image(Vec3 p) const {
        return {sign.x < 0 ? 2 * wall.x - p.x : p.x, sign.y < 0 ? 2 * wall.y - p.y : p.y,
                sign.z < 0 ? 2 * wall.z - p.z : p.z};
    }
};

/// The constants and buffers of one step, and the work that it does. Kernels take it by value.
struct Step {
    grid::View grid;
    Drift drift;
    MouseForce mouse_force;
    const Clock* clock;
    StepScratch* scratch;
    Index* neighbour_counts;
    Vec4* new_positions;
    Motion* new_motions;
    Density* new_densities;
    Clock* new_clock;

    /// Chooses the step's length, and clears the maxima. One thread calls it before the sort.
    MOTE_HOST_DEVICE void begin() const { *scratch = {drift.model.time_step(*clock), {}, {}, {}}; }

    /// Sums the rates that the water's image in `mirror` causes in one particle. With no axis flipped, it
    /// sums those that the water itself causes.
    ///
    /// The artificial viscosity is the linear term of Monaghan's (1992, cited at `Model::time_step`), applied
    /// here to separating pairs as well as approaching ones. The density diffusion (delta-SPH) is from
    /// Molteni and Colagrossi, "A Simple Procedure to Improve the Pressure Evaluation in Hydrodynamic Context
    /// Using the SPH", Computer Physics Communications, 2009.
    /// Leaving the hydrostatic part out of the diffusion is from
    /// Fourtakas, Domínguez, Vacondio and Rogers, "Local Uniform Stencil (LUST) Boundary Condition for
    /// Arbitrary 3-D Boundaries in Parallel Smoothed Particle Hydrodynamics (SPH) Models", Computers &
    /// Fluids, 2019.
    [[nodiscard]] MOTE_HOST_DEVICE Rates rates_from_image(const Mirror& mirror, bool flips, Index slot,
                                                          Vec4 point, Vec3 own_velocity) const {
        const Model& model = drift.model;
        const Vec3 position = mirror.image(xyz(point));
        Vec3 velocity = mirror.reflect(own_velocity);
        if (mirror.sign.x < 0 && mirror.wall.x == model.tank.low.x && model.wall_stride != 0)
            velocity.x += 2 * model.wall_stride / scratch->time_step;  // the image moves with the wall
        const float h = model.support / 2;
        const float per_support = 1 / model.support;
        const float core = 1e-4F * h * h;
        const float pressure_per_excess = model.sound * model.sound / rest_density;
        const float viscosity = model.viscosity * model.sound * h;
        const float diffusion = 2 * model.diffusion * model.sound * h / rest_density;
        // An image below the floor lies deeper than its original, and so is denser.
        const float image_slope = mirror.sign.y < 0 ? 2 * model.excess_per_depth() : 0;
        const float rest_slope = model.excess_per_depth() * mirror.sign.y;
        const float own_compression = max_of(point.w, 0.0F);

        Rates sum{};
        grid::for_each_of_many_neighbours(
            grid, grid.keys[slot], position, flips ? grid::no_slot : slot, [&](Index other) {
                const Vec4 its_point = grid.points[other];
                const Motion its = drift.sorted_motions[other];
                const Vec3 apart = xyz(its_point) - position;
                const float squared = dot(apart, apart);
                const float inverse = inverse_sqrt(squared + core);
                const float closeness = 1 - squared * inverse * per_support;
                const float weight = closeness * closeness * closeness;
                const float excess = its_point.w + image_slope * (its_point.y - mirror.wall.y);
                const float separating = dot(its.velocity - velocity, apart);

                // Negative pressure is clamped to zero, or the tensile instability would clump the particles.
                const float pressure = pressure_per_excess * (own_compression + max_of(excess, 0.0F));
                sum.acceleration = sum.acceleration +
                                   apart * (weight * (viscosity * separating * inverse * inverse - pressure));
                // Only the non-hydrostatic part of the density diffuses, or still water would slowly
                // overturn.
                sum.density += weight * (diffusion * (excess - point.w + rest_slope * apart.y) - separating);
                ++sum.neighbours;
            });

        // The gradient of Wendland's C2 kernel is 210 / (pi R^5) (1 - r/R)^3 times the offset. `scale` is its
        // constant factor, times a particle's volume.
        // Wendland, "Piecewise Polynomial, Positive Definite and Compactly Supported Radial Functions of
        // Minimal Degree", Advances in Computational Mathematics, 1995.
        const float relative_spacing = model.spacing * per_support;
        const float scale =
            66.845076F * relative_spacing * relative_spacing * relative_spacing * per_support * per_support;
        return {mirror.reflect(sum.acceleration) * scale, sum.density * scale * rest_density,
                flips ? 0 : sum.neighbours};
    }

    /// Sums a particle's rates over the water itself, and over its images in every combination of nearby
    /// walls.
    [[nodiscard]] MOTE_HOST_DEVICE Rates rates(Index slot, Vec4 point, Vec3 velocity) const {
        const Model& model = drift.model;
        const Vec3 centre = model.tank.centre();
        const Vec3 wall{point.x < centre.x ? model.tank.low.x : model.tank.high.x,
                        point.y < centre.y ? model.tank.low.y : model.tank.high.y,
                        point.z < centre.z ? model.tank.low.z : model.tank.high.z};
        const auto near = [&](float gap, unsigned bit) { return fabsf(gap) < model.support ? bit : 0; };
        const unsigned walls =
            near(point.x - wall.x, 1) | near(point.y - wall.y, 2) | near(point.z - wall.z, 4);

        Rates total{};
        unsigned flipped = 0;  // runs through every subset of the walls, the empty one first
        do {
            const auto sign = [&](unsigned bit) { return (flipped & bit) != 0 ? -1.0F : 1.0F; };
            const Rates part =
                rates_from_image({wall, {sign(1), sign(2), sign(4)}}, flipped != 0, slot, point, velocity);
            total = {total.acceleration + part.acceleration, total.density + part.density,
                     total.neighbours + part.neighbours};
            flipped = (flipped - walls) & walls;
        } while (flipped != 0);
        return total;
    }

    /// The second half of a step: it updates one particle's velocity and density, and writes its new state.
    MOTE_HOST_DEVICE void kick(Index slot) const {
        const Model& model = drift.model;
        const Vec4 point = grid.points[slot];
        Motion own = drift.sorted_motions[slot];
        const Rates from_neighbours = rates(slot, point, own.velocity);

        constexpr float mouse_strength = 35;
        const Vec3 acceleration = from_neighbours.acceleration + Vec3{0, -model.gravity, 0} +
                                  mouse_force.force_at(xyz(point)) * mouse_strength +
                                  model.push_of_ball(xyz(point), own.velocity);
        const float time_step = scratch->time_step;
        own.velocity = own.velocity + acceleration * time_step;
        const float speed = length(own.velocity);
        const float change = from_neighbours.density * time_step;

        drift.latch.check(own.id, xyz(point), own.velocity, model.sound);
        scratch->top_speed.update(speed);
        scratch->top_acceleration.update(length(acceleration));
        scratch->front.update(min_of(point.x + model.spacing / 2, model.tank.high.x));
        neighbour_counts[slot] = from_neighbours.neighbours;
        new_positions[slot] = with_w(xyz(point), speed);
        new_motions[slot] = own;
        new_densities[slot] = {drift.sorted_densities[slot].excess + change, change};
    }

    /// Advances the clock, and publishes the step's measurements. One thread calls it last.
    MOTE_HOST_DEVICE void end() const {
        const Clock next{clock->time + scratch->time_step, scratch->top_speed.value(),
                         scratch->top_acceleration.value()};
        *new_clock = next;
        drift.latch.status->measured_step = drift.latch.step;
        drift.latch.status->measures = {
            {next.time, scratch->time_step, next.top_speed, scratch->front.value()}};
    }
};

}  // namespace mote::water
