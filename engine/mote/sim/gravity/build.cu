// The kernels that build the tree. None of them needs the host to know how many leaves there are.
#include <algorithm>

#include <mote/sim/gravity/gpu_steps.hpp>

namespace mote::gravity {
namespace {

/// The kernel that builds cells needs too many registers for larger blocks.
constexpr unsigned largest_build_block = 128;

/// Returns the value of that rank among those of a block's threads, which must all call it.
__device__ float ranked_in_block(float own, Index rank) {
    __shared__ FixedArray<float, cube_sample_size> values;
    __shared__ float found;
    const auto thread = static_cast<int>(threadIdx.x);
    own = min_of(own, FLT_MAX);  // a NaN has no rank
    values[thread] = own;
    __syncthreads();
    Index before = 0;
    for (int other = 0; other < int{cube_sample_size}; ++other)
        before += values[other] < own || (values[other] == own && other < thread) ? 1 : 0;
    if (before == rank) found = own;
    __syncthreads();
    return found;
}

__global__ void tree_start(Tree tree) {
    const Vec3 place = tree.cube_sample(threadIdx.x);
    constexpr Index half = cube_sample_size / 2;
    const Vec3 middle{ranked_in_block(place.x, half), ranked_in_block(place.y, half),
                      ranked_in_block(place.z, half)};
    const float reach = ranked_in_block(length(place - middle), cube_sample_size * 9 / 10);
    if (threadIdx.x == 0) tree.start(middle, reach);
}

__global__ void tree_keys(Tree tree) {
    if (const auto body = static_cast<Index>(thread_index()); body < tree.count) tree.write_key(body);
}

__global__ void tree_gather(Tree tree) {
    const auto place = static_cast<Index>(thread_index());
    if (place >= tree.count) return;
    tree.gather(place);
    tree.group_of[place] = tree.starts_a_leaf(place) ? place : 0;
    if (place < tree.most_leaves) tree.other_ends[place] = no_cell;
}

__global__ __launch_bounds__(largest_build_block) void tree_cells(Tree tree) {
    if (const auto leaf = static_cast<Index>(thread_index()); leaf < tree.leaf_count()) tree.build_from(leaf);
}

}  // namespace

void build_on_gpu(const Tree& tree, Span<std::byte> room, StreamRef stream, unsigned block_size) {
    launch({"tree_start", cube_sample_size, stream, cube_sample_size}, tree_start, tree);
    launch({"tree_keys", tree.count, stream, block_size}, tree_keys, tree);
    sort_on_gpu(tree, room, stream);
    launch({"tree_gather", tree.count, stream, block_size}, tree_gather, tree);
    list_boundaries_on_gpu(tree, room, stream);
    launch({"tree_cells", tree.most_leaves, stream, std::min(block_size, largest_build_block)}, tree_cells,
           tree);
}

NamedKernel build_kernel(unsigned block_size) {
    return {"tree_cells", kernel_info(tree_cells, std::min(block_size, largest_build_block))};
}

}  // namespace mote::gravity
