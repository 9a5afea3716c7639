// The two kernels that walk the tree. In the first, a warp makes a group's expansion of the far cells. In the
// second, a warp sums the pull of the near cells on a batch. A warp's sums are in a fixed order, whichever
// warp it is.
#include <algorithm>

#include <mote/sim/gravity/batch_in_warp.hpp>
#include <mote/sim/gravity/opening.hpp>

namespace mote::gravity {
namespace {

constexpr unsigned walk_block = 128;
constexpr int warps_in_block = walk_block / warp_size;
/// Each warp takes work until there is none, so the grid need only fill the largest GPU.
constexpr std::size_t most_warps = 8192;

/// A warp's shared memory while it walks for a group.
struct GroupRoom {
    WalkStack<1024> stack;
    FixedArray<Index, 2 * warp_size> waiting;  // cells for the expansion, until there is one for each lane
};

__device__ float tolerance_of(const Tree& tree, const Group& group, GroupRoom& room) {
    const Index start = root;
    Vec4 rough{};
    room.stack.walk(tree, &start, 1, [&](bool has_cell, const Cell& cell, Index /*index*/) {
        return has_cell && group.estimate_with(cell, rough);
    });
    return Group::tolerance(tree, {sum_over_warp(rough.x), sum_over_warp(rough.y), sum_over_warp(rough.z),
                                   sum_over_warp(rough.w)});
}

__device__ void write_far_field(const Tree& tree, const Group& group, GroupRoom& room, FarField& far) {
    const float tolerance = tolerance_of(tree, group, room);
    Expansion share{};
    Index waiting = 0;
    Index near_count = 0;
    const auto expand_last = [&](Index count) {
        __syncwarp();
        waiting -= count;
        if (lane_index() < count) {
            const Index index = room.waiting.items[waiting + lane_index()];
            const Cell cell = tree.cells[index];
            const Moments moments = tree.moments[index];
            share.add(group.centre - cell.centre, cell.mass, moments,
                      moments.half_softening_squared + group.half_softening_squared);
        }
        __syncwarp();
    };
    const Index start = root;
    room.stack.walk(tree, &start, 1, [&](bool has_cell, const Cell& cell, Index index) {
        const Verdict verdict = has_cell ? group.judge(cell, tolerance) : Verdict::open;
        const Appending near(verdict == Verdict::near);
        if (verdict == Verdict::near && near_count + near.offset < FarField::most_near_cells)
            far.near_cells.items[near_count + near.offset] = index;
        near_count += near.total;
        const Appending used(verdict == Verdict::use);
        if (verdict == Verdict::use) room.waiting.items[waiting + used.offset] = index;
        waiting += used.total;
        if (waiting >= warp_size) expand_last(warp_size);
        return verdict == Verdict::open;
    });
    expand_last(waiting);

    // If there are too many near cells, the whole tree is left to the batches.
    const bool fits = near_count <= FarField::most_near_cells;
    MOTE_UNROLL
    for (int term = 0; term < term_count; ++term) {
        const float sum = sum_over_warp(share.derivatives[term]);
        if (lane_index() == 0) far.expansion.derivatives[term] = fits ? sum : 0;
    }
    if (lane_index() != 0) return;
    far.centre = group.centre;
    far.tolerance = tolerance;
    far.near_count = fits ? near_count : 1;
    if (!fits) far.near_cells[0] = root;
}

__global__ __launch_bounds__(walk_block, 6) void tree_far_fields(Tree tree) {
    __shared__ FixedArray<GroupRoom, warps_in_block> rooms;
    GroupRoom& room = rooms.items[threadIdx.x / warp_size];
    for (Index slot = 0; (slot = take_next(&tree.summary->groups_taken)) < tree.summary->groups;) {
        const Group group(tree, tree.groups[slot]);
        const bool has_room = tree.has_far_fields();
        if (has_room) write_far_field(tree, group, room, tree.far_fields[slot]);
        // Without a far field, the batches still need the tolerance.
        const Index note = has_room ? slot : __float_as_uint(tolerance_of(tree, group, room));
        for (Index k = lane_index(); k < group.own.count; k += warp_size)
            tree.group_of[group.own.first + k] = note;
    }
}

/// A warp's shared memory while it walks for a batch.
template <bool NeedsDepth>
struct BatchRoom {
    WalkStack<512> stack;
    union {
        FixedArray<Quadrupole, 2 * warp_size> cells;  // those that wait to pull
        FixedArray<Field, 4 * warp_size> fields;      // at the end
    };
    FixedArray<typename BatchInWarp<NeedsDepth>::Body, warp_size> bodies;
};

/// Lets the bodies of one leaf for each lane pull, where `count` may be zero. The leaves are laid end to end,
/// and each lane fetches one body of that row at a time.
template <bool NeedsDepth>
__device__ void add_leaves(const Tree& tree, Index first, Index count, BatchInWarp<NeedsDepth>& sums,
                           BatchRoom<NeedsDepth>& room) {
    if (__any_sync(whole_warp, count > 0 ? 1 : 0) == 0) return;
    Index end = count;  // of this lane's leaf in the row
    for (Index distance = 1; distance < warp_size; distance *= 2) {
        const Index before = __shfl_up_sync(whole_warp, end, distance);
        end += lane_index() >= distance ? before : 0;
    }
    const Index total = __shfl_sync(whole_warp, end, warp_size - 1);
    const Index share = sums.even_share();
    for (Index begin = 0; begin < total; begin += share) {
        const Index wanted = min_of(begin + lane_index(), total - 1);
        int owner = 0;
        for (int stride = warp_size / 2; stride > 0; stride /= 2)
            owner += __shfl_sync(whole_warp, end, owner + stride - 1) <= wanted ? stride : 0;
        const Index place = __shfl_sync(whole_warp, first + count - end, owner) + wanted;
        room.bodies.items[lane_index()] = {tree.sorted[place], tree.sorted_softenings[place], place};
        __syncwarp();
        sums.add_bodies(room.bodies.items, min_of(share, total - begin));
        __syncwarp();
    }
}

/// Returns to each lane the pull of the near cells on the batch's body with the lane's number.
template <bool NeedsDepth>
__device__ Field near_field(const Tree& tree, const Batch& batch, const Index* near_cells, Index near_count,
                            BatchRoom<NeedsDepth>& room) {
    BatchInWarp<NeedsDepth> sums(tree, batch.own);
    Index waiting = 0;
    const auto add_last = [&](Index count) {
        __syncwarp();
        waiting -= count;
        sums.add_cells(room.cells.items + waiting, count);
        __syncwarp();
    };
    room.stack.walk(tree, near_cells, near_count, [&](bool has_cell, const Cell& cell, Index index) {
        const Verdict verdict = has_cell ? batch.judge(cell) : Verdict::open;
        const Appending used(verdict == Verdict::use);
        if (verdict == Verdict::use)
            room.cells.items[waiting + used.offset] = Quadrupole::of(cell, tree.moments[index]);
        waiting += used.total;
        add_leaves(tree, cell.first, verdict == Verdict::near ? cell.count : 0, sums, room);
        while (waiting > warp_size) add_last(sums.even_share());
        return verdict == Verdict::open;
    });
    add_last(waiting);
    return sums.total(room.fields.items);
}

template <bool NeedsDepth>
__global__ __launch_bounds__(walk_block, 7) void tree_near_fields(Tree tree) {
    __shared__ FixedArray<BatchRoom<NeedsDepth>, warps_in_block> rooms;
    BatchRoom<NeedsDepth>& room = rooms.items[threadIdx.x / warp_size];
    for (Index slot = 0; (slot = take_next(&tree.summary->batches_taken)) < tree.summary->batches;) {
        const Index index = tree.batches[slot];
        const Index note = tree.group_of[tree.cells[index].first];
        const FarField* far = tree.has_far_fields() ? tree.far_fields + note : nullptr;
        const Batch batch(tree, index, far != nullptr ? far->tolerance : __uint_as_float(note));
        const Field near =
            near_field(tree, batch, far != nullptr ? far->near_cells.items : &tree.summary->root_index,
                       far != nullptr ? far->near_count : 1, room);
        if (lane_index() < batch.own.count) {
            const Index place = batch.own.first + lane_index();
            const Field rest =
                far != nullptr ? far->expansion.at(xyz(tree.sorted[place]) - far->centre) : Field{};
            tree.fields[tree.order[place]] = {near.acceleration + rest.acceleration, near.depth + rest.depth};
        }
    }
}

}  // namespace

void solve_on_gpu(const Tree& tree, Span<std::byte> room, StreamRef stream, unsigned block_size) {
    build_on_gpu(tree, room, stream, block_size);
    const std::size_t threads = std::min<std::size_t>(tree.most_leaves, most_warps) * warp_size;
    launch({"tree_far_fields", threads, stream, walk_block}, tree_far_fields, tree);
    launch({"tree_near_fields", threads, stream, walk_block},
           tree.needs_depth ? tree_near_fields<true> : tree_near_fields<false>, tree);
}

std::vector<NamedKernel> solver_kernels(unsigned block_size) {
    return {build_kernel(block_size),
            {"tree_far_fields", kernel_info(tree_far_fields, walk_block)},
            {"tree_near_fields", kernel_info(tree_near_fields<false>, walk_block)}};
}

}  // namespace mote::gravity
