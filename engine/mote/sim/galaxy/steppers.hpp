#pragma once

#include <vector>

#include <mote/sim/galaxy/model.hpp>
#include <mote/sim/named_kernel.hpp>

namespace mote::galaxy {

void step_on_cpu(const Step& step);
void step_on_gpu(const Step& step, StreamRef stream, unsigned block_size);
std::vector<NamedKernel> step_kernels(unsigned block_size);

}  // namespace mote::galaxy
