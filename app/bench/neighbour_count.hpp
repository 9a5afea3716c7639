#pragma once

#include <mote/core/span.hpp>
#include <mote/cuda/stream.hpp>
#include <mote/sim/grid/view.hpp>

namespace mote::app {

/// Widens `extremes`, which starts as zeros: the greatest of -x, -y, -z, x, y and z, each as `ordered_bits`.
void find_extremes(Span<const Vec4> points, Span<std::uint32_t> extremes, StreamRef stream);

/// Sorts the mover's points into `grid`, and counts the neighbours of each, by slot.
void count_neighbours(const grid::View& grid, const grid::PointMover& mover, Span<grid::Index> counts,
                      StreamRef stream);

/// Floats as unsigned integers of the same order, for which there is an atomic maximum.
MOTE_HOST_DEVICE inline std::uint32_t ordered_bits(std::uint32_t float_bits) {
    return (float_bits >> 31) != 0 ? ~float_bits : float_bits | 0x80000000U;
}
inline std::uint32_t float_bits(std::uint32_t ordered) {
    return (ordered >> 31) != 0 ? ordered & 0x7fffffffU : ~ordered;
}

}  // namespace mote::app
