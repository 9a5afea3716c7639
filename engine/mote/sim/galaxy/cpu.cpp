// The galaxy scene's step on the CPU. In the direct sum, each SIMD lane sums the pull of all other bodies on
// one body. Unlike the GPU, this computes every pair twice, because a CPU has no cheap way to pass the
// reaction to the other body.
#include <algorithm>
#include <array>
#include <numeric>

#include <mote/core/detail/parallel_for.hpp>
#include <mote/sim/galaxy/in_place.hpp>
#include <mote/sim/galaxy/steppers.hpp>
#include <mote/sim/gravity/solvers.hpp>

namespace mote::galaxy {
namespace {

constexpr Index lanes = 16;
// The number of terms that are summed in floats, which is few enough to stay accurate. These partial sums are
// then added in fixed point.
constexpr Index run = 256;

using Lanes = std::array<float, lanes>;

/// Sums the accelerations of the `lanes` bodies that start at `first`. Returns their potential energy, in
/// which each pair counts half.
MOTE_SIMD_CLONES double pull_on_lanes(const Step& step, Index first) {
    Lanes x;
    Lanes y;
    Lanes z;
    Lanes softening;
    for (Index k = 0; k < lanes; ++k) {
        const PointMass& body = step.sources[first + k];
        x[k] = body.position.x;
        y[k] = body.position.y;
        z[k] = body.position.z;
        softening[k] = body.half_softening_squared;
    }

    double energy = 0;
    for (Index begin = 0; begin < step.count; begin += run) {
        Lanes pull_x{};
        Lanes pull_y{};
        Lanes pull_z{};
        Lanes potential_sum{};
        for (Index other = begin; other < std::min(begin + run, step.count); ++other) {
            const PointMass source = step.sources[other];
            for (Index k = 0; k < lanes; ++k) {
                const Vec3 apart = source.position - Vec3{x[k], y[k], z[k]};
                const float unmasked = inverse_distance(apart, softening[k] + source.half_softening_squared);
                const float inverse_r = first + k == other ? 0 : unmasked;
                const float mass_over_r = inverse_r * source.mass;
                const float strength = mass_over_r * (inverse_r * inverse_r);
                pull_x[k] += apart.x * strength;
                pull_y[k] += apart.y * strength;
                pull_z[k] += apart.z * strength;
                potential_sum[k] += mass_over_r;
            }
        }
        for (Index k = 0; k < lanes; ++k) {
            step.pulls[first + k].add({pull_x[k], pull_y[k], pull_z[k]}, step.largest_part());
            energy -= 0.5 * potential_sum[k] * step.sources[first + k].mass;
        }
    }
    return energy;
}

void kick_all(const Step& step, Measures sums) {
    for (Index body = 0; body < step.count; ++body) {
        const Measures shares = step.kick(body);
        for (int measure = 0; measure <= potential; ++measure) sums[measure] += shares[measure];
    }
    if (step.measured) step.latch.status->measures = sums;
}

float median_force_error(const Step& step) {
    std::array<float, error_sample_size> errors{};
    detail::parallel_for(errors.size(), 1, [&](std::size_t sample, std::size_t /*end*/) {
        const Index body = sampled_body(step, static_cast<Index>(sample));
        ExactPull exact{};
        for (Index first = 0; first < step.count; first += error_run) {
            const Vec3 pull = pull_of_run(step, body, first);
            exact = {{exact[0] + pull.x, exact[1] + pull.y, exact[2] + pull.z}};
        }
        errors[sample] = min_of(relative_error(step, body, exact), FLT_MAX);
    });
    std::ranges::nth_element(errors, errors.begin() + (error_sample_size / 2));
    return errors[error_sample_size / 2];
}

}  // namespace

void step_on_cpu(const Step& step) {
    if (step.in_place) {
        step_in_place(step);
        return;
    }
    if (step.latch.halted()) return;
    for (Index body = 0; body < step.padded_count; ++body) step.drift(body);

    std::vector<double> potentials((step.count + lanes - 1) / lanes);
    detail::parallel_for(step.count, lanes, [&](std::size_t first, std::size_t /*end*/) {
        potentials[first / lanes] = pull_on_lanes(step, static_cast<Index>(first));
    });

    Measures sums{};
    sums[potential] = std::accumulate(potentials.begin(), potentials.end(), 0.0);
    kick_all(step, sums);
}

void step_on_cpu(const Step& step, const TreeStep& with) {
    if (step.latch.halted()) return;
    for (Index body = 0; body < step.count; ++body) step.drift(body);
    gravity::solve_on_cpu(with.tree);
    Measures sums{};
    if (step.measured) sums[force_error] = median_force_error(step);
    kick_all(step, sums);
}

}  // namespace mote::galaxy
