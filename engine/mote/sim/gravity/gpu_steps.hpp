#pragma once

// The parts of `solve_on_gpu`, in the order in which they run. Each has a file of its own.

#include <mote/sim/gravity/solvers.hpp>

namespace mote::gravity {

inline constexpr Index warp_size = 32;
inline constexpr unsigned whole_warp = 0xffffffff;

/// Sorts `keys` and `order` by the keys. Equal keys keep their order, so the tree is the same in every run.
void sort_on_gpu(const Tree& tree, Span<std::byte> room, StreamRef stream);
/// Copies the values of `group_of` that are not zero to `boundaries`, and counts them.
void list_boundaries_on_gpu(const Tree& tree, Span<std::byte> room, StreamRef stream);

void build_on_gpu(const Tree& tree, Span<std::byte> room, StreamRef stream, unsigned block_size);
NamedKernel build_kernel(unsigned block_size);

}  // namespace mote::gravity
