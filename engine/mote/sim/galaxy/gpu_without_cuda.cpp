#include <mote/cuda/detail/without_cuda.hpp>
#include <mote/sim/galaxy/steppers.hpp>

namespace mote::galaxy {

void step_on_gpu(const Step& /*step*/, StreamRef /*stream*/, unsigned /*block_size*/) {
    detail::refuse_without_cuda();
}
void step_on_gpu(const Step& /*step*/, const TreeStep& /*with*/, StreamRef /*stream*/,
                 unsigned /*block_size*/) {
    detail::refuse_without_cuda();
}
std::vector<NamedKernel> step_kernels(bool /*uses_tree*/, unsigned /*block_size*/) {
    detail::refuse_without_cuda();
}

}  // namespace mote::galaxy
