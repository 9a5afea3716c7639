#pragma once

// A step of gravitating bodies with G = 1, shared by the CPU and the GPU. The forces come from a direct sum
// over all pairs, or from the tree of sim/gravity/.
//
// The integrator is the drift-kick-drift leapfrog: positions move for half a step, velocities change for a
// whole step, and positions move for the other half. It is analysed in
// Quinn, Katz, Stadel and Lake, "Time Stepping N-Body Simulations", arXiv:astro-ph/9710043, 1997.

#include <cstdint>

#include <mote/sim/gravity/tree.hpp>
#include <mote/sim/mouse_force.hpp>
#include <mote/sim/step_status.hpp>

namespace mote::galaxy {

using gravity::Index;
using gravity::inverse_distance;
using gravity::PointMass;

/// The constant properties of a body.
struct alignas(8) BodyProperties {
    float mass;
    float softening;  ///< a pair's softening length is the root mean square of its two bodies'
};

/// The number of bodies in a tile. `Step::sources` is padded to whole tiles with massless bodies.
inline constexpr Index tile = 256;

/// Units of length and mass, which are powers of two near the system's size and mass. Forces are computed in
/// these units, so that the range of floats and of the fixed-point sums suffices whatever the user's units
/// are.
struct Units {
    double length = 1;
    double mass = 1;
    Vec3 middle{};  ///< the system's centre, which only the camera uses
};

/// Accumulates a body's acceleration in 64-bit fixed point. Integer addition is associative, so the sum does
/// not depend on the order in which atomics arrive.
/// Le Grand, Götz and Walker, "SPFP: Speed without Compromise - A Mixed Precision Model for GPU Accelerated
/// Molecular Dynamics Simulations", Computer Physics Communications, 2013.
struct FixedPointSum {
    using Word = unsigned long long;
    static constexpr float one = 0x1p32F;

    Word x, y, z;
    /// These two flags record failures that an integer sum would hide.
    std::uint32_t not_finite;
    std::uint32_t overflowed;

    /// Adds a partial sum, or sets a flag if its size is not below `largest`. That limit must be so small
    /// that all of a body's parts together cannot overflow.
    MOTE_HOST_DEVICE void add(Vec3 part, float largest) {
        if (fabsf(part.x) + fabsf(part.y) + fabsf(part.z) < largest) {
            atomic_add(x, part.x);
            atomic_add(y, part.y);
            atomic_add(z, part.z);
        } else {
            (is_finite(part) ? overflowed : not_finite) = 1;
        }
    }

    /// Returns the sum multiplied by `unit`, or NaN if a flag is set.
    [[nodiscard]] MOTE_HOST_DEVICE Vec3 times(double unit) const {
        if (not_finite != 0 || overflowed != 0) return {NAN, NAN, NAN};
        const auto real = [unit](Word sum) {
            return static_cast<float>(static_cast<double>(static_cast<long long>(sum)) * (unit / one));
        };
        return {real(x), real(y), real(z)};
    }

private:
    MOTE_HOST_DEVICE static void atomic_add(Word& sum, float part) {
#ifdef __CUDA_ARCH__
        atomicAdd(&sum, static_cast<Word>(__float2ll_rn(part * one)));
#else
        sum += static_cast<Word>(llrintf(part * one));  // on the CPU, each body belongs to one thread
#endif
    }
};

/// Indices into StepStatus::measures. The potential energy is in the system's `Units`.
enum Measure : std::uint8_t { kinetic, momentum_x, momentum_y, momentum_z, potential, force_error };
using Measures = decltype(StepStatus::measures);

/// The constants and buffers of one step, and the work that it does for each body. Kernels take it by value.
struct Step {
    Index count;
    Index padded_count;
    float time_step;
    float min_softening;
    bool measured;  ///< whether this step sums energy and momentum
    Units units;
    MouseForce mouse_force;
    FaultLatch latch;

    const Vec4* positions;
    const Vec3* velocities;
    const BodyProperties* traits;
    PointMass* sources;  ///< The bodies in the middle of the step, in the system's `Units`.
    // The direct sum writes the first of these, and the tree the second. The other is null.
    FixedPointSum* pulls;
    const gravity::Field* fields;
    Vec3* accelerations;
    Vec4* new_positions;
    Vec3* new_velocities;
    BodyProperties* new_traits;
    bool in_place = false;  ///< selects the planted fault of in_place.hpp

    /// Returns the limit to pass to `Pull::add`. It relies on a body getting fewer than one part for every 16
    /// bodies.
    [[nodiscard]] MOTE_HOST_DEVICE float largest_part() const {
        return 0x1p62F / FixedPointSum::one * 16 / static_cast<float>(padded_count);
    }

    /// Returns a body's position in the middle of the step.
    [[nodiscard]] MOTE_HOST_DEVICE Vec3 halfway(Index body) const {
        const Vec4 point = positions[body];
        return xyz(point) + velocities[body] * (time_step / 2);
    }

    /// Takes a body through the first half drift, writes it to `sources`, and clears its sum. It must be
    /// called for every index below `padded_count`.
    MOTE_HOST_DEVICE void drift(Index body) const {
        if (measured && body == 0) {
            latch.status->measured_step = latch.step;
            latch.status->measures = {};
        }
        if (pulls != nullptr) pulls[body] = {};
        if (body >= count) {
            sources[body] = {{}, 0, 1};
            return;
        }
        const Vec3 position = halfway(body);
        if (!is_finite(position)) latch.raise(Fault::bad_position, body);
        const BodyProperties own = traits[body];
        const auto per_length = static_cast<float>(1 / units.length);
        const float softening = max_of(min_softening, own.softening) * per_length;
        sources[body] = {position * per_length, static_cast<float>(own.mass / units.mass),
                         softening * softening / 2};
    }

    /// Applies the kick and the second half drift, and writes the body's new state. Returns its kinetic
    /// energy and momentum in the middle of the step, which is when the potential energy is known. With the
    /// tree, it returns its share of that too.
    [[nodiscard]] MOTE_HOST_DEVICE Measures kick(Index body) const {
        const Vec3 middle = halfway(body);
        const Vec3 before = velocities[body];
        const BodyProperties own = traits[body];
        const double unit = units.mass / (units.length * units.length);
        const Vec3 acceleration = gravity_on(body, unit);
        const Vec3 after =
            before + (acceleration + mouse_force.force_at(middle) * static_cast<float>(8 * unit)) * time_step;

        // A kick of over half the system's typical speed is a blow-up: the step is too long to follow the
        // orbit.
        const double kick = length(acceleration * time_step);
        if (4 * kick * kick > units.mass / units.length) latch.raise(Fault::kick_too_hard, body);
        const Vec3 position = middle + after * (time_step / 2);
        if (!is_finite(after) || !is_finite(position)) latch.raise(Fault::bad_velocity, body);

        accelerations[body] = acceleration;
        new_positions[body] = with_w(position, positions[body].w);
        new_velocities[body] = after;
        new_traits[body] = own;

        const Vec3 mean = mix(before, after, 0.5F);
        const double mass = own.mass;
        const FixedArray<double, 3> momentum{{mass * mean.x, mass * mean.y, mass * mean.z}};
        return {{(momentum[0] * mean.x + momentum[1] * mean.y + momentum[2] * mean.z) / 2, momentum[0],
                 momentum[1], momentum[2],
                 fields != nullptr ? -0.5 * fields[body].depth * mass / units.mass : 0}};
    }

    /// Returns a body's acceleration from whichever solver has run, multiplied by `unit`.
    [[nodiscard]] MOTE_HOST_DEVICE Vec3 gravity_on(Index body, double unit) const {
        if (fields != nullptr) {
            const Vec3 acceleration = fields[body].acceleration;
            if (!is_finite(acceleration)) latch.raise(Fault::force_not_finite, body);
            return {static_cast<float>(acceleration.x * unit), static_cast<float>(acceleration.y * unit),
                    static_cast<float>(acceleration.z * unit)};
        }
        const FixedPointSum pull = pulls[body];
        if (pull.not_finite != 0) latch.raise(Fault::force_not_finite, body);
        if (pull.overflowed != 0) latch.raise(Fault::force_overflow, body);
        return pull.times(unit);
    }
};

}  // namespace mote::galaxy
