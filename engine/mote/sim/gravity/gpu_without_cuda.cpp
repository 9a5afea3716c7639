#include <mote/cuda/detail/without_cuda.hpp>
#include <mote/sim/gravity/solvers.hpp>

namespace mote::gravity {

void solve_on_gpu(const Tree& /*tree*/, Span<std::byte> /*room*/, StreamRef /*stream*/,
                  unsigned /*block_size*/) {
    detail::refuse_without_cuda();
}
std::vector<NamedKernel> solver_kernels(unsigned /*block_size*/) {
    detail::refuse_without_cuda();
}

}  // namespace mote::gravity
