#pragma once

// Buffers whose storage is an OpenGL vertex buffer object (VBO), allocated by mote or adopted from the
// caller.

#include <mote/memory/buffer.hpp>
#include <mote/memory/ping_pong.hpp>

namespace mote {

/// Selects VBOs that a Mapping maps for kernels. They belong to the OpenGL context that is current at
/// allocation.
Memory vbo_memory();

/// Selects VBOs that a Mapping maps for the CPU. They need no CUDA.
Memory host_vbo_memory();

/// Selects device memory that CUDA exports, and OpenGL imports as VBOs. Kernels stream through it as fast as
/// through any device memory, which they may not through `vbo_memory`. It is used with a Mapping in the same
/// way. That maps nothing here, and instead has the host wait for OpenGL at its start, and for its stream at
/// its end. Not every driver can import memory; allocating then throws. Read it back with the buffer's own
/// functions: glGetBufferSubData may give old values.
Memory external_memory();

namespace detail {
Sides adopt_sides(unsigned read, unsigned write, std::size_t element_size, const Memory& memory,
                  Caller caller);
}

/// Wraps the whole of one of the caller's VBOs as a Buffer. The VBO is registered with CUDA until the Buffer
/// is destroyed, and mote never deletes it. Until then the caller must neither delete it nor give it new
/// storage.
template <class T>
Buffer<T> adopt_vbo(unsigned name, const Memory& memory = vbo_memory(), Caller caller = Caller::here()) {
    return Buffer<T>(detail::adopt_sides(name, name, sizeof(T), memory, caller));
}

/// Wraps two of the caller's VBOs, equal in size, as a PingPong, under the same rules as `adopt_vbo`. Passing
/// one name twice gives `Buffering::single`.
template <class T>
PingPong<T> adopt_vbos(unsigned read, unsigned write, const Memory& memory = vbo_memory(),
                       Caller caller = Caller::here()) {
    return PingPong<T>(detail::adopt_sides(read, write, sizeof(T), memory, caller));
}

/// Selects the CUDA device that the current OpenGL context runs on, and returns its index. With two cards,
/// call this before anything is allocated.
int select_gl_device(Caller caller = Caller::here());

/// Returns the OpenGL name of the buffer's VBO, to draw from. It throws while the buffer is mapped, so call
/// it before each draw and do not keep the name.
unsigned vbo_name(const AnyBuffer& buffer, Side side = Side::read, Caller caller = Caller::here());

}  // namespace mote
