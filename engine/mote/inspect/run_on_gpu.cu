#include <mote/cuda/launch.hpp>
#include <mote/inspect/runners.hpp>

namespace mote::jobs {
namespace {

constexpr unsigned block_size = filter::threads_per_block;

/// The blocks of a job that each multiprocessor is to hold, or 0 to let the compiler choose. Unless it is
/// told that five are enough for a filter, it saves registers by keeping fewer loads in flight.
template <class Job>
constexpr int blocks_to_fit = std::is_same_v<Job, Count> ? 5 : 0;

/// Runs `job` with one block for each part of `split`. Each thread computes a partial result for one lane,
/// and a tree reduction in shared memory merges them into one result for each lane of the block.
template <class Job>
__global__ __launch_bounds__(block_size, blocks_to_fit<Job>) void inspect(const __grid_constant__ Job job,
                                                                          Split split,
                                                                          PartialOf<Job>* results) {
    using Partial = PartialOf<Job>;
    // The storage is raw, because __shared__ variables cannot have constructors.
    __shared__ FixedArray<double, block_size * (sizeof(Partial) + 7) / 8> storage;
    auto* partials = reinterpret_cast<Partial*>(&storage);

    const auto lanes = static_cast<unsigned>(split.lanes);
    const unsigned rows = block_size / lanes;
    const unsigned row = threadIdx.x / lanes;
    if (row < rows) {
        partials[threadIdx.x] = job.run({split.start_of(blockIdx.x) + row, split.start_of(blockIdx.x + 1),
                                         rows, static_cast<int>(threadIdx.x % lanes)});
    }
    for (unsigned half = block_size / 2; half > 0; half /= 2) {
        __syncthreads();
        if (row < half && row + half < rows)
            partials[threadIdx.x].merge(partials[threadIdx.x + half * lanes]);
    }
    if (row == 0) results[blockIdx.x * lanes + threadIdx.x] = partials[threadIdx.x];
}

/// Returns the dynamic shared memory that a block needs for the filter's stack. It asks for no more than
/// that, because shared memory is taken from the L1 cache, which serves the loads of an element's other
/// fields.
template <class Job>
std::size_t stack_bytes(const Job& job) {
    if constexpr (requires { job.program; })
        return static_cast<std::size_t>(job.program.depth - 1) * gpu_filter_width * block_size * sizeof(Word);
    else
        return 0;
}

}  // namespace

void run_on_gpu(const AnyJob& job, const Split& split, void* partials, StreamRef stream) {
    std::visit(
        [&]<class Job>(const Job* chosen) {
            launch({"inspect", split.parts() * block_size, stream, block_size, stack_bytes(*chosen)},
                   inspect<Job>, *chosen, split, static_cast<PartialOf<Job>*>(partials));
        },
        job);
}

std::size_t resident_blocks(const AnyJob& job) {
    return std::visit(
        []<class Job>(const Job*) {
            static const int blocks = kernel_info(inspect<Job>, block_size).blocks_per_multiprocessor;
            return static_cast<std::size_t>(blocks);
        },
        job);
}

}  // namespace mote::jobs
