#pragma once

// Measures the tree's error in a step, by summing every body's pull on a sample of them.

#include <mote/sim/galaxy/model.hpp>
#include <mote/sim/random.hpp>

namespace mote::galaxy {

inline constexpr Index error_sample_size = 32;
/// So many pulls are summed in floats, before their sum is added in double precision.
inline constexpr Index error_run = 1024;

/// The whole pull on one body of the sample.
using ExactPull = FixedArray<double, 3>;

/// Returns one body of a step's sample, which is another in each step.
MOTE_HOST_DEVICE inline Index sampled_body(const Step& step, Index sample) {
    return hash32((static_cast<Index>(step.latch.step) * error_sample_size) + sample) % step.count;
}

/// Returns the pull on a body of the `error_run` bodies from `first` on.
MOTE_HOST_DEVICE inline Vec3 pull_of_run(const Step& step, Index body, Index first) {
    const PointMass own = step.sources[body];
    const float softening =
        max_of(own.half_softening_squared, float{gravity::Tree::least_half_softening_squared});
    gravity::Field field{};
    for (Index other = first; other < min_of(first + error_run, step.count); ++other) {
        const PointMass source = step.sources[other];
        field.add_mass(source.position - own.position, source.mass,
                       softening + source.half_softening_squared);
    }
    return field.acceleration;
}

/// Returns the error of a body's acceleration, as a share of that.
MOTE_HOST_DEVICE inline float relative_error(const Step& step, Index body, const ExactPull& pull) {
    const Vec3 exact{static_cast<float>(pull[0]), static_cast<float>(pull[1]), static_cast<float>(pull[2])};
    return length(step.fields[body].acceleration - exact) / max_of(length(exact), FLT_MIN);
}

}  // namespace mote::galaxy
