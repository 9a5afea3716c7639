#pragma once

// The rules that decide whether a cell may stand for its bodies, or must be opened.
//
// A fixed opening angle would spend most of its work on small, near cells, whose errors hardly count. These
// rules estimate each cell's error, and compare it with the acceleration that the bodies will have.

#include <mote/sim/gravity/tree.hpp>

namespace mote::gravity {

/// However light a cell is, it is not used if it spans more than this share of its distance. At 1, the series
/// would no longer converge.
inline constexpr float widest_angle = 0.9F;

enum class Verdict : std::uint8_t {
    use,   ///< The cell stands for its bodies.
    open,  ///< Its children are looked at.
    near,  ///< For a group, its batches must look at it. For a batch, its bodies pull one by one.
};

MOTE_HOST_DEVICE inline bool overlap(const Cell& a, const Cell& b) {
    return a.first < b.first + b.count && b.first < a.first + a.count;
}

/// A group's walk through the tree.
struct Group {
    Cell own;
    Vec3 centre;
    float radius;
    float softening_squared;  ///< No pair has less.
    float half_softening_squared;

    MOTE_HOST_DEVICE Group(const Tree& tree, Index index)
        : own(tree.cells[index]),
          centre(tree.boxes[index].centre()),
          // The expansion has one softening for all, so a group whose bodies differ in that counts as larger.
          radius(length(tree.boxes[index].half_sides()) + (3 * sqrtf(tree.moments[index].softening_spread))),
          softening_squared(tree.softening_squared),
          half_softening_squared(tree.moments[index].half_softening_squared) {}

    /// Takes part in a first, rough walk, and returns whether the cell must be opened. If not, it adds the
    /// cell's pull to the first three components of `sum`, and the size of that pull to the fourth.
    MOTE_HOST_DEVICE bool estimate_with(const Cell& cell, Vec4& sum) const {
        const Vec3 apart = cell.centre - centre;
        const float distance_squared = dot(apart, apart) + (radius * radius) + softening_squared;
        if (cell.children != no_cell && cell.radius * cell.radius > distance_squared) return true;
        const float inverse_r = inverse_sqrt(distance_squared + Tree::least_half_softening_squared);
        const Vec3 pull = apart * (cell.mass * inverse_r * inverse_r * inverse_r);
        sum = with_w(xyz(sum) + pull, sum.w + length(pull));
        return false;
    }

    /// Returns the error that one cell may make, given the sum of the rough walk. Where the pulls cancel, as
    /// in the middle of a cluster, a share of their sizes keeps that from falling to zero.
    [[nodiscard]] MOTE_HOST_DEVICE static float tolerance(const Tree& tree, Vec4 sum) {
        return tree.accuracy * (length(xyz(sum)) + (0.1F * sum.w));
    }

    /// A cell's error is taken to be its pull times the fourth power of the angle that it and the group span.
    /// A cell that is not much larger than the group is left to the batches, since its children would fail
    /// too. The two factors gave the least work for a given error, on a uniform cube and on galaxies.
    [[nodiscard]] MOTE_HOST_DEVICE Verdict judge(const Cell& cell, float tolerance) const {
        const Vec3 apart = cell.centre - centre;
        const float distance_squared = dot(apart, apart) + softening_squared;
        const float angle_squared = (cell.radius + radius) * (cell.radius + radius) / distance_squared;
        const bool is_too_near = angle_squared > widest_angle * widest_angle ||
                                 2 * cell.mass * angle_squared * angle_squared > tolerance * distance_squared;
        if (!is_too_near && !overlap(cell, own)) return Verdict::use;
        return cell.children != no_cell && cell.radius > 1.4F * radius ? Verdict::open : Verdict::near;
    }
};

/// A batch's walk through the cells that are near its group.
struct Batch {
    Cell own;
    Vec3 centre;
    Vec3 half_sides;
    float softening_squared;
    float tolerance;

    MOTE_HOST_DEVICE Batch(const Tree& tree, Index index, float allowed_error)
        : own(tree.cells[index]),
          centre(tree.boxes[index].centre()),
          half_sides(tree.boxes[index].half_sides()),
          softening_squared(tree.softening_squared),
          tolerance(allowed_error) {}

    /// Here only the cell's own angle counts, as seen from the nearest place of the batch's box.
    [[nodiscard]] MOTE_HOST_DEVICE Verdict judge(const Cell& cell) const {
        const Vec3 outside = magnitudes(cell.centre - centre) - half_sides;
        const Vec3 gap{max_of(outside.x, 0.0F), max_of(outside.y, 0.0F), max_of(outside.z, 0.0F)};
        const float distance_squared = dot(gap, gap) + softening_squared;
        const float size_squared = cell.radius * cell.radius;
        const bool is_too_near = size_squared > widest_angle * widest_angle * distance_squared ||
                                 cell.mass * size_squared * size_squared >
                                     tolerance * distance_squared * distance_squared * distance_squared;
        if (!is_too_near && !overlap(cell, own)) return Verdict::use;
        return cell.children != no_cell ? Verdict::open : Verdict::near;
    }
};

}  // namespace mote::gravity
