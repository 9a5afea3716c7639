#pragma once

#include <mote/memory/buffer.hpp>
#include <mote/memory/ping_pong.hpp>

namespace mote {

/// OpenGL buffers that a Mapping hands to kernels. They belong to the context that is current at allocation.
Memory vbo_memory();

/// OpenGL buffers that a Mapping hands to the CPU. They need no CUDA.
Memory host_vbo_memory();

/// Selects the CUDA device that the current OpenGL context runs on, and returns its index. With two cards,
/// call this before anything is allocated.
int select_gl_device(Caller caller = Caller::here());

/// The name to draw from. It throws while the buffer is mapped, so ask before each draw and do not keep it.
unsigned vbo_name(const AnyBuffer& buffer, Side side = Side::read, Caller caller = Caller::here());

}  // namespace mote
