#pragma once

#include <mote/core/span.hpp>
#include <mote/cuda/launch.hpp>
#include <mote/sim/flow/motion.hpp>

namespace mote::flow {

void start_on_cpu(const AnyField& field, const Clockwork& clock, Span<Vec4> particles);
void step_on_cpu(const AnyField& field, const Clockwork& clock, Span<const Vec4> before, Span<Vec4> after);

void start_on_gpu(const AnyField& field, const Clockwork& clock, Span<Vec4> particles, StreamRef stream,
                  unsigned block_size);
void step_on_gpu(const AnyField& field, const Clockwork& clock, Span<const Vec4> before, Span<Vec4> after,
                 StreamRef stream, unsigned block_size);
KernelInfo step_kernel_info(const AnyField& field, unsigned block_size);

}  // namespace mote::flow
