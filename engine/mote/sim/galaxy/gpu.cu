// The galaxy scene's kernels: drift, sum the forces of all pairs or measure the tree's error, and kick.
#include <algorithm>

#include <mote/sim/galaxy/in_place.hpp>
#include <mote/sim/galaxy/pairs.hpp>
#include <mote/sim/galaxy/steppers.hpp>
#include <mote/sim/gravity/solvers.hpp>

namespace mote::galaxy {
namespace {

constexpr int largest_block = 1024;

/// Sums `share` over the warp, and adds the result to one measure in the StepStatus. All 32 lanes must call
/// it.
__device__ void add_measure(const Step& step, int measure, double share) {
    for (unsigned distance = warp / 2; distance > 0; distance /= 2)
        share += __shfl_down_sync(all_lanes, share, distance);
    if (Task::lane() == 0) atomicAdd(&step.latch.status->measures[measure], share);
}

__global__ __launch_bounds__(largest_block) void galaxy_drift(Step step) {
    const auto body = static_cast<Index>(thread_index());
    if (body < step.padded_count && !step.latch.halted()) step.drift(body);
}

/// Runs one task in each warp. With `Measured`, it also sums the potential energy.
template <bool Measured>
__global__ __launch_bounds__(largest_pair_block, 4) void galaxy_pairs(Step step, Schedule schedule,
                                                                      Slice slice) {
    __shared__ FixedArray<Ring, largest_pair_block / warp> rings;
    Ring& ring = rings[static_cast<int>(threadIdx.x / warp)];
    const std::size_t number = slice.first_task + (thread_index() / warp);
    const Task task(schedule, number);
    if (number >= slice.end_task || task.first_group >= task.end_group || step.latch.halted()) return;
    double share = 0;
    switch (classify_tiles(task, step.sources)) {
        case TilePair::uniform: share = run_task<TilePair::uniform, Measured>(task, step, ring); break;
        case TilePair::mixed: share = run_task<TilePair::mixed, Measured>(task, step, ring); break;
        case TilePair::diagonal: share = run_task<TilePair::diagonal, Measured>(task, step, ring); break;
    }
    if (Measured) add_measure(step, potential, share);
}

/// A thread takes several bodies, since every warp's sums end in atomics on the same five numbers.
__global__ __launch_bounds__(largest_block) void galaxy_kick(Step step) {
    if (step.latch.halted()) return;
    Measures sums{};
    for (std::size_t body = thread_index(); body < step.count; body += std::size_t{gridDim.x} * blockDim.x) {
        const Measures shares = step.kick(static_cast<Index>(body));
        for (int measure = 0; measure <= potential; ++measure) sums[measure] += shares[measure];
    }
    if (!step.measured) return;
    for (int measure = 0; measure <= potential; ++measure) add_measure(step, measure, sums[measure]);
}

/// Each lane adds the pull of one run of bodies on one body of the sample.
__global__ void galaxy_exact_pulls(Step step, ExactPull* exact) {
    const std::size_t first = thread_index() / error_sample_size * error_run;
    if (first >= step.count) return;
    const Index sample = threadIdx.x % error_sample_size;
    const Vec3 pull = pull_of_run(step, sampled_body(step, sample), static_cast<Index>(first));
    atomicAdd(&exact[sample][0], double{pull.x});
    atomicAdd(&exact[sample][1], double{pull.y});
    atomicAdd(&exact[sample][2], double{pull.z});
}

/// One warp finds the median of the sample's errors, and clears the sums for the next time.
__global__ void galaxy_force_error(Step step, ExactPull* exact) {
    static_assert(error_sample_size == warp);
    const Index sample = threadIdx.x;
    const float error = relative_error(step, sampled_body(step, sample), exact[sample]);
    exact[sample] = {};
    Index smaller = 0;
    for (Index other = 0; other < warp; ++other) {
        const float its = __shfl_sync(all_lanes, error, static_cast<int>(other));
        smaller += its < error || (its == error && other < sample) ? 1 : 0;
    }
    if (smaller == warp / 2 && !step.latch.halted()) step.latch.status->measures[force_error] = error;
}

__global__ void galaxy_in_place(Step step) {
    step_in_place(step);
}

/// Rounds a block size up to a multiple of the warp size, because shuffles need whole warps.
unsigned in_warps(unsigned block_size) {
    return (block_size + warp - 1) / warp * warp;
}
unsigned pair_block(unsigned block_size) {
    return std::min(in_warps(block_size), largest_pair_block);
}

}  // namespace

void drift_on_gpu(const Step& step, StreamRef stream, unsigned block_size) {
    launch({"galaxy_drift", step.padded_count, stream, block_size}, galaxy_drift, step);
}

void sum_pairs_on_gpu(const Step& step, const Schedule& schedule, Slice slice, StreamRef stream,
                      unsigned block_size) {
    launch({"galaxy_pairs", (slice.end_task - slice.first_task) * warp, stream, pair_block(block_size)},
           step.measured ? galaxy_pairs<true> : galaxy_pairs<false>, step, schedule, slice);
}

void kick_on_gpu(const Step& step, StreamRef stream, unsigned block_size) {
    constexpr Index most_threads = 1 << 20;
    launch({"galaxy_kick", std::min(step.count, most_threads), stream, in_warps(block_size)}, galaxy_kick,
           step);
}

void step_in_place_on_gpu(const Step& step, StreamRef stream) {
    launch({"galaxy_in_place", 1, stream, 1}, galaxy_in_place, step);
}

void step_on_gpu(const Step& step, const TreeStep& with, StreamRef stream, unsigned block_size) {
    drift_on_gpu(step, stream, block_size);
    gravity::solve_on_gpu(with.tree, with.room_for_cub, stream, block_size);
    if (step.measured) {
        launch({"galaxy_exact_pulls", block_count(step.count, error_run) * error_sample_size, stream},
               galaxy_exact_pulls, step, with.exact_pulls);
        launch({"galaxy_force_error", warp, stream, warp}, galaxy_force_error, step, with.exact_pulls);
    }
    kick_on_gpu(step, stream, block_size);
}

std::vector<NamedKernel> step_kernels(bool uses_tree, unsigned block_size) {
    std::vector<NamedKernel> kernels =
        uses_tree ? gravity::solver_kernels(block_size)
                  : std::vector{NamedKernel{"galaxy_pairs",
                                            kernel_info(galaxy_pairs<false>, pair_block(block_size))}};
    kernels.insert(kernels.begin(), {"galaxy_drift", kernel_info(galaxy_drift, block_size)});
    kernels.push_back({"galaxy_kick", kernel_info(galaxy_kick, in_warps(block_size))});
    return kernels;
}

}  // namespace mote::galaxy
