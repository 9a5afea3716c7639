#include <mote/sim/grid/sort_on_gpu.hpp>

#include "sim/grid_sets.hpp"

namespace mote::test {
namespace {

__global__ __launch_bounds__(grid::largest_block) void fill_rows(PairTable pairs) {
    if (thread_index() < pairs.grid.count) pairs.fill_row(static_cast<grid::Index>(thread_index()));
}

}  // namespace

void fill_on_gpu(const PairTable& pairs, unsigned block_size) {
    grid::sort_on_gpu(pairs.grid, pairs.mover, {}, block_size);
    if (pairs.table != nullptr) launch({"fill_rows", pairs.grid.count, {}, block_size}, fill_rows, pairs);
}

}  // namespace mote::test
