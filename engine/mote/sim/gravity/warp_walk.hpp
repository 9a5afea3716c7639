#pragma once

// A walk through the tree in which a warp looks at up to 32 cells at a time. Only kernels include this.

#include <mote/sim/gravity/gpu_steps.hpp>

namespace mote::gravity {

__device__ inline Index lane_index() {
    return threadIdx.x % warp_size;
}

/// Where this lane's item goes if each lane that has one appends it to a list. All lanes must make one.
struct Appending {
    Index offset;
    Index total;

    __device__ explicit Appending(bool has_item) {
        const unsigned lanes = __ballot_sync(whole_warp, has_item ? 1 : 0);
        offset = static_cast<Index>(__popc(lanes & ((1U << lane_index()) - 1)));
        total = static_cast<Index>(__popc(lanes));
    }
};

__device__ inline float sum_over_warp(float value) {
    for (int distance = warp_size / 2; distance > 0; distance /= 2)
        value += __shfl_xor_sync(whole_warp, value, distance);
    return value;
}

/// Gives a warp the next item of some work that all warps share.
__device__ inline Index take_next(Index* taken) {
    return __shfl_sync(whole_warp, lane_index() == 0 ? atomicAdd(taken, 1U) : 0, 0);
}

/// The cells that a warp has yet to look at. It lives in shared memory.
template <Index Capacity>
struct WalkStack {
    FixedArray<Index, Capacity> cells;

    /// Starts from some cells. In each round, all lanes call `visit(has_cell, cell, index)`, which returns
    /// whether the lane's cell must be opened.
    template <class Visit>
    __device__ void walk(const Tree& tree, const Index* start, Index size, const Visit& visit) {
        for (Index i = lane_index(); i < size; i += warp_size) cells.items[i] = start[i];
        while (size > 0) {
            // One cell at a time needs no more room than the tree is deep, so the stack cannot overflow.
            const Index taken = size + warp_size + most_depth > Capacity ? 1 : min_of(size, Index{warp_size});
            size -= taken;
            const bool has_cell = lane_index() < taken;
            __syncwarp();
            const Index index = cells.items[size + (has_cell ? lane_index() : 0)];
            const Cell cell = tree.cells[index];
            const bool opens = visit(has_cell, cell, index) && has_cell;
            const Appending pairs(opens);
            __syncwarp();
            if (opens) {
                cells.items[size + (2 * pairs.offset)] = cell.children;
                cells.items[size + (2 * pairs.offset) + 1] = cell.children + 1;
            }
            size += 2 * pairs.total;
        }
        __syncwarp();
    }
};

}  // namespace mote::gravity
