#include <mote/sim/grid/sort_on_gpu.hpp>
#include <mote/sim/spheres/steppers.hpp>

namespace mote::spheres {
namespace {

__global__ __launch_bounds__(grid::largest_block) void spheres_collide(Step step) {
    const auto slot = static_cast<Index>(thread_index());
    if (slot < step.grid.count && !step.drift.halted()) step.collide(slot);
}

}  // namespace

void step_on_gpu(const Step& step, StreamRef stream, unsigned block_size) {
    grid::sort_on_gpu(step.grid, step.drift, stream, block_size);
    launch({"spheres_collide", step.grid.count, stream, block_size}, spheres_collide, step);
}

std::vector<NamedKernel> step_kernels(unsigned block_size) {
    std::vector<NamedKernel> kernels = grid::sort_kernels<Drift>(block_size);
    kernels.push_back({"spheres_collide", kernel_info(spheres_collide, block_size)});
    return kernels;
}

}  // namespace mote::spheres
