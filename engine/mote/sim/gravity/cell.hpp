#pragma once

// A cell of the tree stands for a run of bodies. From far away it pulls as one mass at their centre, with a
// correction for their shape, which is called the quadrupole.

#include <mote/sim/gravity/point_mass.hpp>

namespace mote::gravity {

inline constexpr Index no_cell = ~Index{0};

struct Box {
    Vec3 low{FLT_MAX, FLT_MAX, FLT_MAX};
    Vec3 high{-FLT_MAX, -FLT_MAX, -FLT_MAX};

    MOTE_HOST_DEVICE void add(const Box& other) {
        low = {min_of(other.low.x, low.x), min_of(other.low.y, low.y), min_of(other.low.z, low.z)};
        high = {max_of(other.high.x, high.x), max_of(other.high.y, high.y), max_of(other.high.z, high.z)};
    }
    [[nodiscard]] MOTE_HOST_DEVICE Vec3 centre() const { return low * 0.5F + high * 0.5F; }
    [[nodiscard]] MOTE_HOST_DEVICE Vec3 half_sides() const { return high * 0.5F - low * 0.5F; }
};

MOTE_HOST_DEVICE inline Vec3 magnitudes(Vec3 v) {
    return {fabsf(v.x), fabsf(v.y), fabsf(v.z)};
}

/// What a walk needs to decide whether to open a cell.
struct alignas(16) Cell {
    Vec3 centre;  ///< of mass
    float mass;
    float radius;  ///< No body is further from the centre.
    Index first;   ///< Its bodies are `count` in a row from here, in the sorted order.
    Index count;
    Index children;  ///< The first of its two children, which are neighbours. A leaf has `no_cell`.
};

/// The sums of mass × offset × offset over a cell's bodies, and their softening.
struct alignas(16) Moments {
    float xx, xy, xz, yy, yz, zz;
    float half_softening_squared;  ///< the mean, weighted by mass
    float softening_spread;        ///< No body's differs from that by more.

    MOTE_HOST_DEVICE void add(Vec3 offset, float mass) {
        const Vec3 weighted = offset * mass;
        xx += weighted.x * offset.x;
        xy += weighted.x * offset.y;
        xz += weighted.x * offset.z;
        yy += weighted.y * offset.y;
        yz += weighted.y * offset.z;
        zz += weighted.z * offset.z;
    }
};

/// All that is known of a cell. The tree keeps the three parts in separate buffers, since most visits need
/// only the first.
struct WholeCell {
    Cell cell;
    Moments moments;
    Box box;

    /// Makes the cell of `count` parts, which are bodies or cells. `part(i)` gives each as a WholeCell.
    template <class Part>
    MOTE_HOST_DEVICE static WholeCell of(Index count, const Part& part) {
        WholeCell whole{};
        Cell& cell = whole.cell;
        Moments& moments = whole.moments;
        // Sums are taken from the first part, so that a small cell far from the origin keeps its precision.
        const Vec3 origin = part(0).cell.centre;
        const float first_softening = part(0).moments.half_softening_squared;
        Vec3 offset_sum{};
        float softening_sum = 0;
        for (Index i = 0; i < count; ++i) {
            const WholeCell each = part(i);
            cell.mass += each.cell.mass;
            cell.count += each.cell.count;
            offset_sum = offset_sum + (each.cell.centre - origin) * each.cell.mass;
            softening_sum += (each.moments.half_softening_squared - first_softening) * each.cell.mass;
            whole.box.add(each.box);
        }
        const float per_mass = cell.mass > FLT_MIN ? 1 / cell.mass : 0;
        cell.centre = per_mass > 0 ? origin + offset_sum * per_mass : whole.box.centre();
        moments.half_softening_squared = first_softening + (softening_sum * per_mass);
        for (Index i = 0; i < count; ++i) whole.add_shape_of(part(i));
        cell.radius = min_of(cell.radius,
                             length(magnitudes(cell.centre - whole.box.centre()) + whole.box.half_sides()));
        return whole;
    }

private:
    MOTE_HOST_DEVICE void add_shape_of(const WholeCell& part) {
        const Vec3 offset = part.cell.centre - cell.centre;
        const Moments& own = part.moments;
        cell.radius = max_of(length(offset) + part.cell.radius, cell.radius);
        const float spread =
            fabsf(own.half_softening_squared - moments.half_softening_squared) + own.softening_spread;
        moments = {moments.xx + own.xx,
                   moments.xy + own.xy,
                   moments.xz + own.xz,
                   moments.yy + own.yy,
                   moments.yz + own.yz,
                   moments.zz + own.zz,
                   moments.half_softening_squared,
                   max_of(spread, moments.softening_spread)};
        moments.add(offset, part.cell.mass);
    }
};

/// A cell in the form in which its pull on a body is quickest to compute.
struct alignas(16) Quadrupole {
    Vec3 centre;
    float mass;
    float xx, xy, xz, yy, yz, zz;  ///< three times the moments
    float half_trace;              ///< of those
    float half_softening_squared;

    MOTE_HOST_DEVICE static Quadrupole of(const Cell& cell, const Moments& m) {
        return {cell.centre,
                cell.mass,
                3 * m.xx,
                3 * m.xy,
                3 * m.xz,
                3 * m.yy,
                3 * m.yz,
                3 * m.zz,
                1.5F * (m.xx + m.yy + m.zz),
                m.half_softening_squared};
    }

    /// Adds its pull on a body. This is the Taylor series of the softened potential to second order, so it
    /// holds even within the softening length.
    MOTE_HOST_DEVICE void pull(Vec3 position, float own_half_softening_squared, Field& field) const {
        const Vec3 apart = centre - position;
        const float inverse_r = inverse_distance(apart, half_softening_squared + own_half_softening_squared);
        const float inverse_r2 = inverse_r * inverse_r;
        const float inverse_r3 = inverse_r2 * inverse_r;
        const float inverse_r5 = inverse_r3 * inverse_r2;
        const Vec3 turned{xx * apart.x + xy * apart.y + xz * apart.z,
                          xy * apart.x + yy * apart.y + yz * apart.z,
                          xz * apart.x + yz * apart.y + zz * apart.z};
        const float along = dot(turned, apart) * inverse_r2;
        const float strength = (mass * inverse_r3) + ((2.5F * along - half_trace) * inverse_r5);
        field.acceleration = field.acceleration + apart * strength - turned * inverse_r5;
        field.depth += (mass * inverse_r) + ((0.5F * along - half_trace * (1.0F / 3)) * inverse_r3);
    }
};

}  // namespace mote::gravity
