#pragma once

#include <mote/viewer/painting.hpp>

namespace mote {

/// The heat map that is shown in place of the points, with all that is needed to draw and label it.
struct ShownMap {
    HeatMap map;
    Legend legend;
    std::vector<std::size_t> index_shape;  ///< The shape in which to print a cell's index.
    std::size_t cells_per_row = 1;         ///< More than one if the buffer's fields form the last axis.
    jobs::MatchCount not_finite;           ///< In the whole array.
    std::uint64_t serial = 0;              ///< It differs from that of every earlier map.

    /// Makes the map that `map` describes, with at most `max_side` pixels a side. An empty array has none.
    static std::optional<ShownMap> of(const MappedState& mapped, const MapSettings& map,
                                      const PaintSettings& settings, std::size_t max_side);
};

}  // namespace mote
