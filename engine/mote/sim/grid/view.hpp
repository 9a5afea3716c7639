#pragma once

#include <mote/sim/grid/shape.hpp>

namespace mote::grid {

/// The search tests points in batches, and may read this many past the last.
inline constexpr Index overhang = 8;

/// The GPU adds up the cells' counts in tiles, a block for each, this many cells at a time.
inline constexpr Index cells_per_sweep = 2048;
/// Each tile's total has a cache line to itself, or the atomics on them would queue up.
inline constexpr Index tile_total_stride = 32;

/// A grid's buffers, as kernels and loops take them. A slot is a place in the sorted order.
struct View {
    Shape shape;
    Index count;
    Index tile_bits;  ///< a tile is 2^this cells
    Index tiles;

    Vec4* points;   ///< by slot
    Index* keys;    ///< by slot
    Index* starts;  ///< by cell: its first slot. It ends where the next cell starts

    Index* unsorted_keys;
    Index* arrivals;     ///< by slot: the points of each cell, in any order
    Index* counts;       ///< by cell; a sort counts them up and back down to zero
    Index* tile_totals;  ///< likewise
};

/// A sort has a mover `take` each particle, reads its `point`, and has the mover `put` the rest in its slot.
/// This one moves bare points, and notes where each came from.
struct PointMover {
    const Vec4* points;
    Index* sources;

    struct Particle {
        Vec4 point;
        Index source;
    };

    [[nodiscard]] MOTE_HOST_DEVICE static bool halted() { return false; }
    [[nodiscard]] MOTE_HOST_DEVICE Particle take(Index index) const { return {points[index], index}; }
    MOTE_HOST_DEVICE void put(const Particle& particle, Index slot) const { sources[slot] = particle.source; }
};

}  // namespace mote::grid
