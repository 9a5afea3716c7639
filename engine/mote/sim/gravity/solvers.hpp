#pragma once

// The entry points that build a tree and write every body's field.

#include <vector>

#include <mote/core/span.hpp>
#include <mote/sim/gravity/tree.hpp>
#include <mote/sim/named_kernel.hpp>

namespace mote::gravity {

void solve_on_cpu(const Tree& tree);
/// `room` is scratch memory for CUB.
void solve_on_gpu(const Tree& tree, Span<std::byte> room, StreamRef stream, unsigned block_size);
std::vector<NamedKernel> solver_kernels(unsigned block_size);

}  // namespace mote::gravity
