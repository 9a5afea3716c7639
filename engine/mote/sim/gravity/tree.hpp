#pragma once

// The tree, and the work that builds it, written once for the CPU and the GPU.
//
// The bodies are sorted along a Morton curve, which visits space by halving it along x, y and z in turn.
// Every such half is then a run of bodies, and the tree's cells are those runs. Three sizes of cell matter:
//   - A *leaf* is not divided further.
//   - A *batch* is the bodies that walk the tree together, through the cells near them.
//   - A *group* is the bodies that share one Expansion of all the other cells.

#include <mote/sim/gravity/expansion.hpp>

namespace mote::gravity {

inline constexpr Index leaf_size = 16;
inline constexpr Index batch_size = 32;
inline constexpr Index group_size = 512;

/// The root is the first cell. The second is unused, so that two children always start at an even index.
inline constexpr Index root = 0;
/// No path from the root is longer, since each cell splits at a further bit of the key or of the index.
inline constexpr Index most_depth = 96;

using Key = std::uint64_t;
inline constexpr int key_bits = 63;

/// The number of bodies from which the tree's cube is chosen.
inline constexpr Index cube_sample_size = 256;
/// The view can draw the largest cells that hold at most this share of the bodies.
inline constexpr Index outline_share = 256;
inline constexpr Index most_outlines = 2048;

/// What a group hands to its batches.
struct FarField {
    static constexpr Index most_near_cells = 344;

    Expansion expansion;
    Vec3 centre;
    float tolerance;  ///< The acceleration by which one cell's pull may be wrong.
    Index near_count;
    FixedArray<Index, most_near_cells> near_cells;  ///< Those that the expansion leaves out.
};

/// The tree's extent and sizes, which only the processor that builds it knows.
struct TreeSummary {
    Vec3 corner;
    float keys_per_length;
    Index boundaries;  ///< between leaves
    Index batches;
    Index groups;
    Index outlines;
    Index batches_taken;  ///< These two share the work out among the GPU's warps.
    Index groups_taken;
    Index root_index;  ///< A list of cells that holds only the root.
};

/// Puts two zeros after each of 21 bits.
MOTE_HOST_DEVICE inline Key spread_bits(Key bits) {
    bits = (bits | bits << 32) & 0x001f'0000'0000'ffffU;
    bits = (bits | bits << 16) & 0x001f'0000'ff00'00ffU;
    bits = (bits | bits << 8) & 0x100f'00f0'0f00'f00fU;
    bits = (bits | bits << 4) & 0x10c3'0c30'c30c'30c3U;
    return (bits | bits << 2) & 0x1249'2492'4924'9249U;
}

/// The constants and buffers of one evaluation of gravity. Kernels take it by value.
struct Tree {
    /// The least softening of a body, so that its own pull on itself is zero, and not NaN.
    static constexpr float least_half_softening_squared = 0.5e-12F;

    Index count;
    Index most_leaves;
    Index most_groups;
    float accuracy;
    float softening_squared;  ///< No pair has less.
    bool needs_depth;

    const PointMass* bodies;
    Field* fields;  ///< The result, in the order of `bodies`.

    TreeSummary* summary;
    Key* keys;
    Index* order;  ///< The body at each place of the sorted order.
    Key* spare_keys;
    Index* group_of;  ///< For each place. Before the walk, it is room for other steps.
    Vec4* sorted;     ///< positions and masses
    float* sorted_softenings;
    Index* boundaries;  ///< The place at which each leaf but the first starts.
    Index* other_ends;  ///< For each boundary, what the first of the two cells that meet there has left.
    Cell* cells;
    Moments* moments;
    Box* boxes;
    Index* batches;
    Index* groups;
    FarField* far_fields;
    Box* outlines;

    [[nodiscard]] MOTE_HOST_DEVICE Vec3 cube_sample(Index sample) const {
        return bodies[std::uint64_t{sample} * count / cube_sample_size].position;
    }

    /// Starts a new tree, in a cube around the medians of a sample. Nine tenths of the sample lie within
    /// `reach` of those. The bounding box would not do, because one distant body could leave the others too
    /// few keys.
    MOTE_HOST_DEVICE void start(Vec3 middle, float reach) const {
        const float half_side = 64 * (reach > 0 ? reach : 1);
        // The middle is moved off the planes that halve the cube, or a thin disc would be split along its
        // face.
        const Vec3 corner = middle - Vec3{1, 1, 1} * (half_side * 2 / 3);
        *summary = {corner, 0x1p20F / half_side};
    }

    /// Writes a body's key. One outside the cube gets that of the nearest place inside, which costs only
    /// time.
    MOTE_HOST_DEVICE void write_key(Index body) const {
        const Vec3 place = (bodies[body].position - summary->corner) * summary->keys_per_length;
        const auto bits = [](float along) {
            return spread_bits(static_cast<Index>(min_of(max_of(along, 0.0F), 0x1p21F - 1)));
        };
        keys[body] = bits(place.x) << 2 | bits(place.y) << 1 | bits(place.z);
        order[body] = body;
    }

    /// Returns the number of leading bits that two places share. Equal keys go on with the bits of the
    /// places.
    [[nodiscard]] MOTE_HOST_DEVICE int shared_bits(Index a, Index b) const {
        const Key different = keys[a] ^ keys[b];
        return different != 0 ? leading_zeros(different) : 32 + leading_zeros(a ^ b);
    }

    /// Whether a leaf starts at a place, which is so if the cell that splits there has more bodies than a
    /// leaf.
    [[nodiscard]] MOTE_HOST_DEVICE bool starts_a_leaf(Index place) const {
        if (place == 0) return false;
        const int bits = shared_bits(place - 1, place);
        // A binary search finds how far the cell reaches back, as far as that matters.
        Index back = 1;
        for (Index stride = leaf_size / 2; stride > 0; stride /= 2) {
            if (back + stride <= place && shared_bits(place - back - stride, place) >= bits) back += stride;
        }
        const Index one_too_many = place - back + leaf_size;
        return one_too_many < count && shared_bits(place - 1, one_too_many) >= bits;
    }

    /// Copies the body that belongs at a place of the sorted order.
    MOTE_HOST_DEVICE void gather(Index place) const {
        const PointMass body = bodies[order[place]];
        sorted[place] = with_w(body.position, body.mass);
        sorted_softenings[place] = max_of(body.half_softening_squared, float{least_half_softening_squared});
    }

    /// Whether there is no room for all leaves. Then they are simply runs of `leaf_size`, which is slower but
    /// right.
    [[nodiscard]] MOTE_HOST_DEVICE bool has_plain_leaves() const {
        return summary->boundaries >= most_leaves;
    }
    [[nodiscard]] MOTE_HOST_DEVICE Index leaf_count() const {
        return has_plain_leaves() ? (count + leaf_size - 1) / leaf_size : summary->boundaries + 1;
    }
    [[nodiscard]] MOTE_HOST_DEVICE Index start_of(Index leaf) const {
        if (leaf == 0 || leaf == leaf_count()) return leaf == 0 ? 0 : count;
        return has_plain_leaves() ? leaf * leaf_size : boundaries[leaf - 1];
    }
    /// Whether there is room for every group's far field. Without that, each batch walks the whole tree.
    [[nodiscard]] MOTE_HOST_DEVICE bool has_far_fields() const { return summary->groups <= most_groups; }

    /// Makes a leaf's cell, and climbs towards the root. At each parent the first of the two children to
    /// arrive stops, and the second makes the parent, so one pass builds the whole tree. `other_ends` must
    /// hold `no_cell`. Apetrei, "Fast and Simple Agglomerative LBVH Construction", Computer Graphics and
    /// Visual Computing, 2014.
    MOTE_HOST_DEVICE void build_from(Index leaf) const {
        WholeCell whole = leaf_cell(start_of(leaf), start_of(leaf + 1));
        const Index back = has_plain_leaves() ? leaf_size : 1;  // to a body that stands for the leaf before
        Index first_leaf = leaf;
        Index last_leaf = leaf;
        while (whole.cell.count < count) {
            const Index first = whole.cell.first;
            const Index end = first + whole.cell.count;
            // The parent is on the side where the neighbour shares more bits.
            const bool is_left = first == 0 || (end < count && shared_bits(end - back, end) >
                                                                   shared_bits(first - back, first));
            const Index boundary = is_left ? last_leaf : first_leaf - 1;
            const Index own = (2 * boundary) + (is_left ? 2 : 3);
            store(own, whole);
            const Index other_end = atomic_hand_over(other_ends + boundary, is_left ? first_leaf : last_leaf);
            if (other_end == no_cell) return;
            (is_left ? last_leaf : first_leaf) = other_end;

            const WholeCell sibling{cells[own ^ 1], moments[own ^ 1], boxes[own ^ 1]};
            const WholeCell left = is_left ? whole : sibling;
            const WholeCell right = is_left ? sibling : whole;
            whole = WholeCell::of(2, [&](Index i) { return i == 0 ? left : right; });
            whole.cell.first = left.cell.first;
            whole.cell.children = own & ~Index{1};
            list(whole.cell.children, left, whole.cell.count);
            list(whole.cell.children + 1, right, whole.cell.count);
        }
        store(root, whole);
        list(root, whole, no_cell);
    }

private:
    [[nodiscard]] MOTE_HOST_DEVICE WholeCell leaf_cell(Index first, Index end) const {
        WholeCell whole = WholeCell::of(end - first, [&](Index i) {
            const Vec4 body = sorted[first + i];
            return WholeCell{{xyz(body), body.w, 0, 0, 1},
                             {0, 0, 0, 0, 0, 0, sorted_softenings[first + i]},
                             {xyz(body), xyz(body)}};
        });
        whole.cell.first = first;
        whole.cell.children = no_cell;
        return whole;
    }

    MOTE_HOST_DEVICE void store(Index index, const WholeCell& whole) const {
        cells[index] = whole.cell;
        moments[index] = whole.moments;
        boxes[index] = whole.box;
    }

    /// Lists a cell as a batch, a group or an outline, if it is the largest that has that size. The lists'
    /// order varies from run to run, and no result depends on it.
    MOTE_HOST_DEVICE void list(Index index, const WholeCell& whole, Index parent_count) const {
        const auto is_largest_of = [&](Index size) {
            return whole.cell.count <= size && size < parent_count;
        };
        if (is_largest_of(batch_size)) batches[atomic_add(&summary->batches, Index{1})] = index;
        if (is_largest_of(group_size)) groups[atomic_add(&summary->groups, Index{1})] = index;
        if (is_largest_of(max_of(count / outline_share, Index{leaf_size}))) {
            if (const Index slot = atomic_add(&summary->outlines, Index{1}); slot < most_outlines)
                outlines[slot] = whole.box;
        }
    }
};

}  // namespace mote::gravity
