#pragma once

// Finding neighbours in a sorted grid, on either processor.

#include <mote/sim/grid/view.hpp>

namespace mote::grid {

/// Up to 32 neighbours: bit k stands for the slot `first + k`.
struct alignas(8) Hits {
    Index first;
    std::uint32_t bits;
};

inline constexpr Index slots_per_word = 32;

/// Which of the `count` points from `points` on lie nearer than the radius; `count` is 1 to 32.
MOTE_HOST_DEVICE inline std::uint32_t test_points(const Vec4* points, Index count, Vec3 centre,
                                                  float radius_squared) {
    const auto is_near = [&](const Vec4& point) {
        const Vec3 apart = xyz(point) - centre;
        return static_cast<std::uint32_t>(dot(apart, apart) < radius_squared);
    };
    std::uint32_t bits = 0;
#ifdef __CUDA_ARCH__
    // Four loads are in flight at once. Those past the end are harmless, and masked off below.
#pragma unroll 1
    for (Index first = 0; first < count; first += 4) {
        std::uint32_t four = 0;
#pragma unroll
        for (Index k = 0; k < 4; ++k) {
            const float4 point = __ldg(reinterpret_cast<const float4*>(points + first) + k);
            four |= is_near({point.x, point.y, point.z, point.w}) << k;
        }
        bits |= four << first;
    }
#else
    const std::size_t whole_vectors = (count + overhang - 1) & ~(overhang - 1);
    for (std::size_t k = 0; k < whole_vectors; ++k) bits |= is_near(points[k]) << static_cast<Index>(k);
#endif
    return bits & (~0U >> (slots_per_word - count));
}

/// Calls `take(Hits)` for the points near `centre`, leaving out the slot `except`. `centre` is in the cell
/// `key`, or no nearer to any point than one that is. Only `limit` slots of each row are tried, after the
/// first `skip`; the result is true if a row had more.
template <class Take>
MOTE_HOST_DEVICE bool search_rows(const View& grid, Index key, Vec3 centre, Index except, Index skip,
                                  Index limit, const Take& take) {
    const Shape& shape = grid.shape;
    bool more = false;
    MOTE_UNROLL
    for (Index z = 0; z < 3; ++z) {
        FixedArray<Index, 3> begins;  // loaded together, so that their latencies overlap
        FixedArray<Index, 3> ends;
        MOTE_UNROLL
        for (int y = 0; y < 3; ++y) {
            const Index middle = key + (z - 1) * shape.plane + static_cast<Index>(y - 1) * shape.row;
            begins[y] = grid.starts[middle - shape.slices] + skip;
            ends[y] = grid.starts[middle + shape.slices + 1];
        }
        MOTE_UNROLL
        for (int y = 0; y < 3; ++y) {
            const Index end = lesser(ends[y], begins[y] + limit);
            more = more || end < ends[y];
            for (Index first = begins[y]; first < end; first += slots_per_word) {
                std::uint32_t bits = test_points(grid.points + first, lesser(end - first, slots_per_word),
                                                 centre, shape.radius_squared);
                if (z == 1 && y == 1 && except - first < slots_per_word) bits &= ~(1U << (except - first));
                if (bits != 0) take(Hits{first, bits});
            }
        }
    }
    return more;
}

inline constexpr Index no_slot = ~Index{0};

/// Calls `visit(slot)` for each point near `centre`, in an order that depends on the sorted points alone.
///
/// Most candidates are misses, but among a warp's 32 lanes one nearly always has a hit. So the hits are
/// gathered first, and the costly `visit` then runs with all lanes busy. Crowded rows take several rounds.
template <int WordsPerRow, class Visit>
MOTE_HOST_DEVICE void for_each_neighbour(const View& grid, Index key, Vec3 centre, Index except,
                                         const Visit& visit) {
    constexpr Index slots_per_round = WordsPerRow * slots_per_word;
    bool more = true;
    for (Index skip = 0; more; skip += slots_per_round) {
        FixedArray<Hits, 9 * WordsPerRow> found;
        int words = 0;
        more = search_rows(grid, key, centre, except, skip, slots_per_round,
                           [&](Hits hits) { found[words++] = hits; });
        Hits hits{};
        for (int word = 0; hits.bits != 0 || word < words; hits.bits &= hits.bits - 1) {
            if (hits.bits == 0) hits = found[word++];
            visit(hits.first + lowest_set_bit(hits.bits));
        }
    }
}

}  // namespace mote::grid
