#pragma once

#include <mote/memory/buffer.hpp>
#include <mote/memory/ping_pong.hpp>

namespace mote {

/// OpenGL buffers that a Mapping hands to kernels. They belong to the context that is current at allocation.
Memory vbo_memory();

/// OpenGL buffers that a Mapping hands to the CPU. They need no CUDA.
Memory host_vbo_memory();

namespace detail {
Sides adopt_sides(unsigned read, unsigned write, std::size_t element_size, const Memory& memory,
                  Caller caller);
}

/// The whole of one of the caller's VBOs, as a Buffer. It is registered with CUDA until the Buffer goes, and
/// never deleted here. Until then the caller must neither delete it nor give it new storage.
template <class T>
Buffer<T> adopt_vbo(unsigned name, const Memory& memory = vbo_memory(), Caller caller = Caller::here()) {
    return Buffer<T>(detail::adopt_sides(name, name, sizeof(T), memory, caller));
}

/// Two of the caller's VBOs, equal in size, on the same terms. One name given twice makes a single array.
template <class T>
PingPong<T> adopt_vbos(unsigned read, unsigned write, const Memory& memory = vbo_memory(),
                       Caller caller = Caller::here()) {
    return PingPong<T>(detail::adopt_sides(read, write, sizeof(T), memory, caller));
}

/// Selects the CUDA device that the current OpenGL context runs on, and returns its index. With two cards,
/// call this before anything is allocated.
int select_gl_device(Caller caller = Caller::here());

/// The name to draw from. It throws while the buffer is mapped, so ask before each draw and do not keep it.
unsigned vbo_name(const AnyBuffer& buffer, Side side = Side::read, Caller caller = Caller::here());

}  // namespace mote
