#pragma once

#include <vector>

#include <mote/sim/grid/view.hpp>
#include <mote/sim/scene.hpp>

namespace mote::grid {

/// Owns the buffers of a neighbour grid. `sort_on_cpu` and `sort_on_gpu` fill them; search.hpp reads them.
class Grid {
public:
    /// `memory` is the host's or the device's.
    Grid(const Shape& shape, std::size_t count, const Memory& memory);

    [[nodiscard]] View view();
    [[nodiscard]] std::vector<NamedBuffer> buffers();

    /// Drops counts that a kernel made ahead for a sort which will not come.
    void clear_counts(StreamRef stream);

    /// Sorts a scene's first `points` on the host, so that the grid is true of them before any step.
    /// Returns where each came from.
    std::vector<Index> arrange(std::vector<Vec4>& points, StreamRef stream);

private:
    Shape shape_;
    Index tile_bits_;
    Index tiles_;
    Buffer<Vec4> points_;
    Buffer<Index> keys_;
    Buffer<Index> starts_;
    Buffer<Index> unsorted_keys_;
    Buffer<Index> arrivals_;
    Buffer<Index> counts_;
    Buffer<Index> tile_totals_;
};

}  // namespace mote::grid
