// Tree gravity on the CPU. A thread takes a group and then its batches, whose bodies fill the SIMD lanes.
#include <algorithm>
#include <array>
#include <functional>

#include <mote/core/detail/parallel_for.hpp>
#include <mote/sim/gravity/opening.hpp>
#include <mote/sim/gravity/solvers.hpp>

namespace mote::gravity {
namespace {

template <class Body>
void for_each_index(Index count, std::size_t chunk, const Body& body) {
    detail::parallel_for(count, chunk, [&](std::size_t begin, std::size_t end) {
        for (std::size_t index = begin; index < end; ++index) body(static_cast<Index>(index));
    });
}

void choose_cube(const Tree& tree) {
    const auto ranked = [&](Index rank, const auto& value_of) {
        std::array<float, cube_sample_size> values{};
        for (Index i = 0; i < cube_sample_size; ++i)
            values[i] = min_of(value_of(tree.cube_sample(i)), FLT_MAX);
        std::ranges::nth_element(values, values.begin() + rank);
        return values[rank];
    };
    constexpr Index half = cube_sample_size / 2;
    const Vec3 middle{ranked(half, std::mem_fn(&Vec3::x)), ranked(half, std::mem_fn(&Vec3::y)),
                      ranked(half, std::mem_fn(&Vec3::z))};
    tree.start(middle, ranked(cube_sample_size * 9 / 10, [&](Vec3 place) { return length(place - middle); }));
}

void sort_by_key(const Tree& tree) {
    std::ranges::copy_n(tree.keys, tree.count, tree.spare_keys);
    std::sort(tree.order, tree.order + tree.count, [keys = tree.spare_keys](Index a, Index b) {
        return keys[a] != keys[b] ? keys[a] < keys[b] : a < b;
    });
    for (Index place = 0; place < tree.count; ++place) tree.keys[place] = tree.spare_keys[tree.order[place]];
}

void build(const Tree& tree) {
    choose_cube(tree);
    for_each_index(tree.count, 4096, [&](Index body) { tree.write_key(body); });
    sort_by_key(tree);
    for_each_index(tree.count, 4096, [&](Index place) {
        tree.gather(place);
        tree.group_of[place] = tree.starts_a_leaf(place) ? place : 0;
    });
    const Index* end = std::remove_copy(tree.group_of, tree.group_of + tree.count, tree.boundaries, 0);
    tree.summary->boundaries = static_cast<Index>(end - tree.boundaries);
    std::fill_n(tree.other_ends, tree.leaf_count(), no_cell);
    for_each_index(tree.leaf_count(), 256, [&](Index leaf) { tree.build_from(leaf); });
}

/// Calls `visit` with a cell and its index, and then with the children of each cell for which that returns
/// true.
template <class Visit>
void walk_from(const Tree& tree, Index start, const Visit& visit) {
    std::array<Index, most_depth + 1>
        stack;  // NOLINT(cppcoreguidelines-pro-type-member-init): it is written first
    stack[0] = start;
    for (std::size_t size = 1; size > 0;) {
        const Index index = stack[--size];
        const Cell& cell = tree.cells[index];
        if (!visit(cell, index)) continue;
        stack[size++] = cell.children + 1;
        stack[size++] = cell.children;
    }
}

/// Returns a group's far field. If it has too many near cells, it leaves the whole tree to its batches.
MOTE_SIMD_CLONES FarField far_field_of(const Tree& tree, const Group& group) {
    Vec4 rough{};
    walk_from(tree, root,
              [&](const Cell& cell, Index /*index*/) { return group.estimate_with(cell, rough); });
    FarField far{{}, group.centre, Group::tolerance(tree, rough)};
    walk_from(tree, root, [&](const Cell& cell, Index index) {
        const Verdict verdict = group.judge(cell, far.tolerance);
        if (verdict == Verdict::use) {
            const Moments& moments = tree.moments[index];
            far.expansion.add(group.centre - cell.centre, cell.mass, moments,
                              moments.half_softening_squared + group.half_softening_squared);
        } else if (verdict == Verdict::near && far.near_count++ < FarField::most_near_cells) {
            far.near_cells[static_cast<int>(far.near_count) - 1] = index;
        }
        return verdict == Verdict::open;
    });
    if (far.near_count <= FarField::most_near_cells) return far;
    return {{}, group.centre, far.tolerance, 1, {{root}}};
}

/// A batch's bodies and their fields, with an array for each component, so that loops over them become SIMD.
class BatchLanes {
public:
    BatchLanes(const Tree& tree, const Cell& batch)
        : first_(batch.first), used_((batch.count + simd_width - 1) / simd_width * simd_width) {
        for (Index k = 0; k < used_; ++k) {
            const Index place = first_ + std::min(k, batch.count - 1);
            x_[k] = tree.sorted[place].x;
            y_[k] = tree.sorted[place].y;
            z_[k] = tree.sorted[place].z;
            softening_[k] = tree.sorted_softenings[place];
        }
    }

    /// Calls `pull(place, position, half_softening_squared, field)` for each body.
    template <class Pull>
    void add(const Pull& pull) {
        for (Index begin = 0; begin < used_; begin += simd_width) {
#pragma omp simd
            for (std::size_t lane = 0; lane < simd_width; ++lane) add_in_lane(begin + lane, pull);
        }
    }

    [[nodiscard]] Field field(std::size_t k) const { return {{ax_[k], ay_[k], az_[k]}, depth_[k]}; }

private:
    static constexpr Index simd_width = 8;
    using Lanes = std::array<float, batch_size>;

    template <class Pull>
    void add_in_lane(std::size_t k, const Pull& pull) {
        Field sum = field(k);
        pull(first_ + static_cast<Index>(k), Vec3{x_[k], y_[k], z_[k]}, softening_[k], sum);
        ax_[k] = sum.acceleration.x;
        ay_[k] = sum.acceleration.y;
        az_[k] = sum.acceleration.z;
        depth_[k] = sum.depth;
    }

    Index first_;
    Index used_;
    Lanes x_{}, y_{}, z_{}, softening_{};
    Lanes ax_{}, ay_{}, az_{}, depth_{};
};

MOTE_SIMD_CLONES void write_fields(const Tree& tree, const Batch& batch, const FarField& far) {
    BatchLanes lanes(tree, batch.own);
    lanes.add([&](Index /*place*/, Vec3 position, float /*softening*/, Field& field) {
        field = far.expansion.at(position - far.centre);
    });
    const auto visit = [&](const Cell& cell, Index index) {
        const Verdict verdict = batch.judge(cell);
        if (verdict == Verdict::use) {
            lanes.add([source = Quadrupole::of(cell, tree.moments[index])](Index /*place*/, Vec3 position,
                                                                           float softening, Field& field) {
                source.pull(position, softening, field);
            });
        }
        for (Index other = cell.first; verdict == Verdict::near && other < cell.first + cell.count; ++other) {
            const Vec4 source = tree.sorted[other];
            const float source_softening = tree.sorted_softenings[other];
            lanes.add([=](Index place, Vec3 position, float softening, Field& field) {
                field.add_mass(xyz(source) - position, place == other ? 0 : source.w,
                               softening + source_softening);
            });
        }
        return verdict == Verdict::open;
    };
    for (Index i = 0; i < far.near_count; ++i) walk_from(tree, far.near_cells[static_cast<int>(i)], visit);
    for (Index k = 0; k < batch.own.count; ++k) tree.fields[tree.order[batch.own.first + k]] = lanes.field(k);
}

}  // namespace

void solve_on_cpu(const Tree& tree) {
    build(tree);
    for_each_index(tree.summary->groups, 1, [&](Index slot) {
        const FarField far = far_field_of(tree, Group(tree, tree.groups[slot]));
        walk_from(tree, tree.groups[slot], [&](const Cell& cell, Index index) {
            if (cell.count <= batch_size) write_fields(tree, Batch(tree, index, far.tolerance), far);
            return cell.count > batch_size;
        });
    });
}

}  // namespace mote::gravity
