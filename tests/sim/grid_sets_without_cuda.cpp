#include <mote/cuda/detail/without_cuda.hpp>

#include "sim/grid_sets.hpp"

void mote::test::fill_on_gpu(const PairTable& /*pairs*/, unsigned /*block_size*/) {
    detail::refuse_without_cuda();
}
