#pragma once

// The gravity of distant cells is smooth, so a group of bodies shares one Taylor series of it. This is the
// step that makes a tree code a fast multipole method. In Cartesian form it is described in Dehnen, "A
// Hierarchical O(N) Force Calculation Algorithm", Journal of Computational Physics, 2002.

#include <mote/sim/gravity/cell.hpp>

namespace mote::gravity {

inline constexpr int expansion_order = 4;

/// Names the term of a series in which x, y and z have these powers.
template <int X, int Y, int Z>
struct Term {
    static constexpr int order = X + Y + Z;
    /// Terms are numbered by their order, and within that by falling powers of x and then of y.
    static constexpr int index = (order * (order + 1) * (order + 2) / 6) + ((Y + Z) * (Y + Z + 1) / 2) + Z;
};
inline constexpr int term_count = Term<expansion_order + 1, 0, 0>::index;

/// Calls `visit` with each Term in turn. The loop is unrolled at compile time, so a series stays in
/// registers.
template <int X = 0, int Y = 0, int Z = 0, class Visit>
MOTE_HOST_DEVICE void for_each_term(const Visit& visit) {
    visit(Term<X, Y, Z>{});
    if constexpr (Y > 0) {
        for_each_term<X, Y - 1, Z + 1>(visit);
    } else if constexpr (X > 0) {
        for_each_term<X - 1, Z + 1, 0>(visit);
    } else if constexpr (Z < expansion_order) {
        for_each_term<Z + 1, 0, 0>(visit);
    }
}

/// Returns a derivative of 1 / sqrt(r² + ε²), at a place `u` where that has the value 1. It is taken X times
/// along x, and so on, and `Radial` times with respect to r² / 2. The recursion is that of
/// McMurchie and Davidson, "One- and Two-Electron Integrals over Cartesian Gaussian Functions", Journal of
/// Computational Physics, 1978.
template <int X, int Y, int Z, int Radial = 0>
MOTE_HOST_DEVICE float derivative(Vec3 u) {
    if constexpr (X > 1) {
        return (u.x * derivative<X - 1, Y, Z, Radial + 1>(u)) +
               ((X - 1) * derivative<X - 2, Y, Z, Radial + 1>(u));
    } else if constexpr (X == 1) {
        return u.x * derivative<0, Y, Z, Radial + 1>(u);
    } else if constexpr (Y + Z > 0) {
        return derivative<Y, Z, 0, Radial>({u.y, u.z, u.x});
    } else if constexpr (Radial > 0) {
        return (1 - (2 * Radial)) * derivative<0, 0, 0, Radial - 1>(u);
    } else {
        return 1;
    }
}

/// Returns value^Power / Power!.
template <int Power>
MOTE_HOST_DEVICE float taylor_factor(float value) {
    if constexpr (Power > 0) {
        return taylor_factor<Power - 1>(value) * (value * (1.0F / Power));
    } else {
        return 1;
    }
}

/// The derivatives of the potential's depth at one place, up to the fourth.
struct Expansion {
    FixedArray<float, term_count> derivatives;

    /// Adds a cell's share. `offset` leads from the cell's centre to the place.
    MOTE_HOST_DEVICE void add(Vec3 offset, float mass, const Moments& m, float softening_squared) {
        const float inverse_r = inverse_distance(offset, softening_squared);
        const Vec3 u = offset * inverse_r;
        FixedArray<float, expansion_order + 1> scales{
            {inverse_r}};  // a derivative of order n has 1 / r^(n + 1)
        MOTE_UNROLL
        for (int order = 1; order <= expansion_order; ++order) scales[order] = scales[order - 1] * inverse_r;
        for_each_term([&]<int X, int Y, int Z>(Term<X, Y, Z> /*term*/) {
            using T = Term<X, Y, Z>;
            derivatives[T::index] += mass * scales[T::order] * derivative<X, Y, Z>(u);
            if constexpr (T::order + 2 <= expansion_order) {
                const float along_axes = (m.xx * derivative<X + 2, Y, Z>(u)) +
                                         (m.yy * derivative<X, Y + 2, Z>(u)) +
                                         (m.zz * derivative<X, Y, Z + 2>(u));
                const float across = (m.xy * derivative<X + 1, Y + 1, Z>(u)) +
                                     (m.xz * derivative<X + 1, Y, Z + 1>(u)) +
                                     (m.yz * derivative<X, Y + 1, Z + 1>(u));
                derivatives[T::index] += scales[T::order + 2] * (0.5F * along_axes + across);
            }
        });
    }

    /// Sums the series at an offset from the place.
    [[nodiscard]] MOTE_HOST_DEVICE Field at(Vec3 offset) const {
        Field field{};
        for_each_term([&]<int X, int Y, int Z>(Term<X, Y, Z> /*term*/) {
            using T = Term<X, Y, Z>;
            const float factor =
                taylor_factor<X>(offset.x) * taylor_factor<Y>(offset.y) * taylor_factor<Z>(offset.z);
            field.depth += factor * derivatives[T::index];
            if constexpr (T::order < expansion_order) {
                const Vec3 gradient{derivatives[Term<X + 1, Y, Z>::index],
                                    derivatives[Term<X, Y + 1, Z>::index],
                                    derivatives[Term<X, Y, Z + 1>::index]};
                field.acceleration = field.acceleration + gradient * factor;
            }
        });
        return field;
    }
};

}  // namespace mote::gravity
