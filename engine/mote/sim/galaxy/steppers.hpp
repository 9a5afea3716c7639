#pragma once

// The entry points that step the galaxy scene on the CPU and on the GPU.

#include <vector>

#include <mote/core/span.hpp>
#include <mote/sim/galaxy/force_error.hpp>
#include <mote/sim/named_kernel.hpp>

namespace mote::galaxy {

// These take a step with the direct sum.
void step_on_cpu(const Step& step);
void step_on_gpu(const Step& step, StreamRef stream, unsigned block_size);

/// What a step with the tree needs besides.
struct TreeStep {
    gravity::Tree tree;
    Span<std::byte> room_for_cub;
    ExactPull* exact_pulls;  ///< for the sample on which the error is measured
};
void step_on_cpu(const Step& step, const TreeStep& with);
void step_on_gpu(const Step& step, const TreeStep& with, StreamRef stream, unsigned block_size);

std::vector<NamedKernel> step_kernels(bool uses_tree, unsigned block_size);

}  // namespace mote::galaxy
