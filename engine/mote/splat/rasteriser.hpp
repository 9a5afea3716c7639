#pragma once

// Marking particles into a job's pixels, and developing those into texels. Both processors give the same
// bytes.

#include <mote/core/span.hpp>
#include <mote/cuda/launch.hpp>
#include <mote/splat/job.hpp>

namespace mote::splat {

void mark_on_cpu(const Job& job, Span<const Vec4> particles);
void mark_on_gpu(const Job& job, Span<const Vec4> particles, StreamRef stream);
KernelInfo mark_kernel_info(const Job& job);

/// These leave the pixels empty.
void develop_on_cpu(const Job& job, Span<Word> texels);
void develop_on_gpu(const Job& job, Span<Word> texels, StreamRef stream);

}  // namespace mote::splat
