#include <bit>

#include <mote/sim/grid/grid.hpp>
#include <mote/sim/grid/sort_on_cpu.hpp>

namespace mote::grid {
namespace {

/// Enough tiles to fill a GPU, and few enough that each can add up the totals of all before it.
Index tile_bits_for(Index cells) {
    constexpr Index max_tiles = 1280;
    return static_cast<Index>(std::bit_width(std::max(cells / max_tiles, cells_per_sweep - 1)));
}

NamedBuffer scratch(const char* name, const char* field, Buffer<Index>& buffer, const char* help) {
    return {name, {{{field, Scalar::u32, 0}}, sizeof(Index)}, &buffer, Role::scratch, help};
}

}  // namespace

Grid::Grid(const Shape& shape, std::size_t count, const Memory& memory)
    : shape_(shape),
      tile_bits_(tile_bits_for(shape.cells)),
      tiles_((shape.cells >> tile_bits_) + 1),
      points_(count + read_padding, memory),
      keys_(count, memory),
      starts_(std::size_t{tiles_} << tile_bits_, memory),
      unsorted_keys_(count, memory),
      arrivals_(count, memory),
      counts_(starts_.size(), memory),
      tile_totals_(std::size_t{tiles_} * tile_total_stride, memory) {}

View Grid::view() {
    return {.shape = shape_,
            .count = static_cast<Index>(keys_.size()),
            .tile_bits = tile_bits_,
            .tiles = tiles_,
            .points = points_.view().data(),
            .keys = keys_.view().data(),
            .starts = starts_.view().data(),
            .unsorted_keys = unsorted_keys_.view().data(),
            .arrivals = arrivals_.view().data(),
            .counts = counts_.view().data(),
            .tile_totals = tile_totals_.view().data()};
}

std::vector<NamedBuffer> Grid::buffers() {
    NamedBuffer ranges =
        scratch("grid ranges", "first", starts_,
                "A row for each cell: its particles run from this index up to the next row's.");
    ranges.shape = {shape_.cells / shape_.plane, shape_.plane / shape_.row, shape_.row};
    return {scratch("grid keys", "cell", keys_, "Each particle's cell, in the order of the positions."),
            ranges,
            {"grid points", layout_of<Vec4>(), &points_, Role::scratch,
             "The sorted copy that the search reads, and a few rows that it may overrun into."},
            scratch("grid unsorted keys", "cell", unsorted_keys_, "What a sort starts from."),
            scratch("grid arrivals", "old_row", arrivals_,
                    "Each cell's particles, by their index before the sort, in the order they arrived."),
            scratch("grid counts", "count", counts_, "Counted up and down again by each sort on the GPU."),
            scratch("grid tile totals", "count", tile_totals_, "The same, for whole tiles of cells.")};
}

void Grid::clear_counts(StreamRef stream) {
    counts_.fill(0, stream);
    tile_totals_.fill(0, stream);
}

std::vector<Index> Grid::arrange(std::vector<Vec4>& points, StreamRef stream) {
    Grid on_host(shape_, points.size(), host_memory());
    std::vector<Index> sources(points.size());
    sort_on_cpu(on_host.view(), PointMover{points.data(), sources.data()});
    on_host.points_.download(points);
    points_.copy_from(on_host.points_, stream);
    keys_.copy_from(on_host.keys_, stream);
    starts_.copy_from(on_host.starts_, stream);
    if (!stream.blocking()) stream.synchronize();
    return sources;
}

}  // namespace mote::grid
