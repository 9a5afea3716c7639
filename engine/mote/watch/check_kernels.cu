#include <array>

#include <mote/watch/check_kernels.hpp>

namespace mote::watching {
namespace {

constexpr unsigned block_size = filter::threads_per_block;

/// Copies packed bytes from an address that is a multiple of 16. Each thread keeps several loads in flight.
template <int InFlight>
__device__ void copy_aligned(const std::byte* source, std::byte* copy, unsigned bytes) {
    const auto* from = reinterpret_cast<const uint4*>(source);
    auto* to = reinterpret_cast<uint4*>(copy);
    const unsigned end = bytes / sizeof(uint4);
    for (unsigned at = threadIdx.x; at < end; at += InFlight * block_size) {
        FixedArray<uint4, InFlight> loaded{};
        MOTE_UNROLL
        for (int i = 0; i < InFlight; ++i) {
            if (const unsigned place = at + (block_size * static_cast<unsigned>(i)); place < end)
                loaded[i] = from[place];
        }
        MOTE_UNROLL
        for (int i = 0; i < InFlight; ++i) {
            if (const unsigned place = at + (block_size * static_cast<unsigned>(i)); place < end)
                to[place] = loaded[i];
        }
    }
    if (const std::size_t byte = (end * sizeof(uint4)) + threadIdx.x; byte < bytes) copy[byte] = source[byte];
}

/// Packs strided or unaligned elements, one `Unit` at a time.
template <class Unit>
__device__ void copy_strided(const Check& check, const std::byte* source, std::byte* copy, unsigned bytes) {
    const auto size = static_cast<unsigned>(check.element_size);
    for (unsigned byte = threadIdx.x * sizeof(Unit); byte < bytes; byte += block_size * sizeof(Unit))
        *reinterpret_cast<Unit*>(copy + byte) =
            *reinterpret_cast<const Unit*>(source + (byte / size * check.stride) + (byte % size));
}

template <int InFlight>
__device__ void copy_tile(const Check& check, std::byte* copy, std::size_t first, std::size_t end) {
    const std::byte* source = check.data + (first * check.stride);
    const auto address = reinterpret_cast<std::uintptr_t>(source);
    const auto bytes = static_cast<unsigned>((end - first) * check.element_size);
    copy += first * check.element_size;
    if (check.stride == check.element_size && address % sizeof(uint4) == 0) {
        copy_aligned<InFlight>(source, copy, bytes);
    } else if ((address | check.element_size | check.stride) % sizeof(unsigned) == 0) {
        copy_strided<unsigned>(check, source, copy, bytes);
    } else {
        copy_strided<std::byte>(check, source, copy, bytes);
    }
}

/// Shares a block's threads among its fields. Each thread has one field, and every `lanes`-th element, so
/// that neighbouring threads read neighbouring bytes whatever the layout. Each row of the grid takes as many
/// fields as a block has threads.
struct FieldOfThread {
    __device__ explicit FieldOfThread(const Check& check)
        : width(min_of(check.field_count - (blockIdx.y * block_size), block_size)),
          lanes(block_size / width),
          lane(threadIdx.x / width),
          field((blockIdx.y * block_size) + (threadIdx.x % width)),
          place(check.fields[field]) {}

    unsigned width;
    unsigned lanes;
    unsigned lane;  ///< the threads that are left over have a lane of `lanes`, and do nothing
    unsigned field;
    FieldPlace place;
};

/// Merges the totals of a block's threads, and adds them to those of the whole check.
__device__ void add_to_state(CheckState& state, const FieldOfThread& mine, FieldTotals totals) {
    __shared__ FixedArray<FieldTotals, block_size> all;
    for (unsigned lanes = mine.lanes; lanes > 1;) {
        const unsigned half = (lanes + 1) / 2;
        if (mine.lane >= half && mine.lane < lanes) all[static_cast<int>(threadIdx.x)] = totals;
        __syncthreads();
        if (mine.lane + half < lanes) totals.merge(all[static_cast<int>(threadIdx.x + (half * mine.width))]);
        lanes = half;
    }
    if (mine.lane != 0) return;
    FieldTotals& whole = state.totals()[mine.field];
    atomic_max(&whole.inverted_least, totals.inverted_least);
    atomic_max(&whole.greatest, totals.greatest);
    atomicAdd(&whole.sum, totals.sum);
    if (totals.shrunk_sum != 0) atomicAdd(&whole.shrunk_sum, totals.shrunk_sum);
    if (totals.not_finite != 0) atomicAdd(&whole.not_finite, totals.not_finite);
    atomicAdd(&state.checksum, totals.checksum);
}

/// Has the last block to get here write the result to host memory. That saves launching a second kernel.
__device__ void finish_in_last_block(const Check& check, int copy) {
    __threadfence();
    __syncthreads();
    const bool is_last =
        threadIdx.x == 0 && atomicAdd(&check.state->finished_blocks, 1U) + 1 == gridDim.x * gridDim.y;
    if (__syncthreads_or(static_cast<int>(is_last)) == 0) return;
    __threadfence();  // after this, loads see what the other blocks added
    for (unsigned field = threadIdx.x; field < check.field_count; field += block_size) {
        check.result->totals()[field] = check.state->totals()[field];
        check.state->totals()[field] = {};
    }
    if (threadIdx.x == block_size - 1) {
        CheckState state = *check.state;  // in one go, since each separate load would wait for the memory
        state.finish(check, copy);
        *check.state = state;
    }
    __syncthreads();
    if (threadIdx.x != 0) return;
    __threadfence_system();
    check.result->turn = check.turn;
}

/// Stands in for the filter in the usual check, whose kernel then needs no interpreter and few registers.
struct NoFilter {};

/// The blocks that each multiprocessor is to hold, or 0 to let the compiler choose. The interpreter needs all
/// the registers that four leave it.
template <class Filter>
constexpr int blocks_to_fit = std::is_same_v<Filter, NoFilter> ? 0 : 4;

/// Copies, summarises and tests a buffer. Each block copies a tile, and reads it again from the cache for the
/// rest.
template <class Filter>
__global__ __launch_bounds__(block_size,
                             blocks_to_fit<Filter>) void watch_check(const __grid_constant__ Check check,
                                                                     const __grid_constant__ Filter filter,
                                                                     std::size_t tile) {
    constexpr bool has_filter = !std::is_same_v<Filter, NoFilter>;  // its tiles are twice as large
    const CheckState before = *check.state;
    const int copy = before.choose_copy(check);
    const bool is_tested = before.tests(check) && blockIdx.y == 0;
    const FieldOfThread mine(check);
    FieldTotals totals{};
    jobs::MatchCount tally;
    for (std::size_t first = blockIdx.x * tile; first < check.count; first += gridDim.x * tile) {
        const std::size_t end = min_of(first + tile, check.count);
        if (copy != no_copy && blockIdx.y == 0)
            copy_tile<has_filter ? 8 : 4>(check, check.copies[copy], first, end);
        const unsigned long long bad_before = totals.not_finite;
        if (mine.lane < mine.lanes)
            totals.add(mine.place.type,
                       check.values_of(mine.field, mine.place, first + mine.lane, end, mine.lanes));
        if (!is_tested) continue;
        const jobs::IndexRange range{first + threadIdx.x, end, block_size, 0};
        if constexpr (has_filter) {
            tally.merge(filter.run(range));
        } else if (__syncthreads_or(static_cast<int>(totals.not_finite != bad_before || gridDim.y > 1)) !=
                   0) {
            tally.merge(check.find_not_finite(range));
        }
    }
    if (tally.count > 0) {
        atomicAdd(&check.state->matches, static_cast<unsigned long long>(tally.count));
        atomic_max(&check.state->inverted_first_match, ~static_cast<unsigned long long>(tally.first));
    }
    add_to_state(*check.state, mine, totals);
    finish_in_last_block(check, copy);
}

template <class Unit>
__global__ void watch_pack(const __grid_constant__ StridedArray array, Unit* packed) {
    const std::size_t units = array.element_size / sizeof(Unit);
    for (std::size_t at = (std::size_t{blockIdx.x} * blockDim.x) + threadIdx.x; at < array.count * units;
         at += std::size_t{gridDim.x} * blockDim.x)
        packed[at] = reinterpret_cast<const Unit*>(array.address_of(at / units))[at % units];
}

/// Calls cudaLaunchKernel directly, because mote::launch would clear the program's last CUDA error.
template <class... Arguments>
cudaError_t launch_directly(void (*kernel)(Arguments...), dim3 grid, std::size_t shared_bytes,
                            cudaStream_t stream, const std::type_identity_t<Arguments>&... arguments) {
    std::array<void*, sizeof...(Arguments)> addresses{
        const_cast<void*>(static_cast<const void*>(&arguments))...};
    return cudaLaunchKernel(reinterpret_cast<const void*>(kernel), grid, block_size, addresses.data(),
                            shared_bytes, stream);
}

}  // namespace

cudaError_t launch_check(const Check& check, const jobs::Count* filter, cudaStream_t stream) {
    constexpr std::size_t tile_bytes = 8192;
    // The interpreter takes a fixed number of elements at a time. A multiple of 16 keeps every tile aligned.
    constexpr std::size_t machine_width = std::size_t{jobs::gpu_filter_width} * block_size;
    const std::size_t multiple = filter != nullptr ? machine_width : 16;
    const std::size_t tile = multiple * max_of<std::size_t>(tile_bytes / (multiple * check.element_size), 1);
    const auto tiles = max_of<std::size_t>((check.count + tile - 1) / tile, 1);
    // Each block ends with atomic operations on the same few words, so only a large buffer repays having
    // many.
    const std::size_t most_blocks = tiles < 16'384 ? 768 : 4096;
    const dim3 grid(static_cast<unsigned>(min_of(tiles, most_blocks)),
                    (check.field_count + block_size - 1) / block_size);
    if (filter == nullptr) return launch_directly(watch_check<NoFilter>, grid, 0, stream, check, {}, tile);
    const std::size_t stack_bytes =
        static_cast<std::size_t>(filter->program.depth - 1) * machine_width * sizeof(detail::Word);
    return launch_directly(watch_check<jobs::Count>, grid, stack_bytes, stream, check, *filter, tile);
}

cudaError_t launch_pack(const StridedArray& array, std::byte* packed, cudaStream_t stream) {
    std::size_t address_bits = reinterpret_cast<std::uintptr_t>(array.data) | array.element_size;
    for (int axis = 0; axis < array.rank; ++axis)
        address_bits |= static_cast<std::size_t>(array.strides[axis]);
    const auto blocks = static_cast<unsigned>(min_of<std::size_t>((array.bytes() / 2048) + 1, 65'536));
    if (address_bits % sizeof(unsigned) != 0)
        return launch_directly(watch_pack<std::byte>, blocks, 0, stream, array, packed);
    return launch_directly(watch_pack<unsigned>, blocks, 0, stream, array,
                           reinterpret_cast<unsigned*>(packed));
}

}  // namespace mote::watching
