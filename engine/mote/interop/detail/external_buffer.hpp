#pragma once

#include <memory>

#include <mote/gl/buffer.hpp>

namespace mote::detail {

/// An OpenGL buffer over memory that CUDA has allocated and OpenGL has imported. Both can reach it at all
/// times.
struct ExternalBuffer {
    std::shared_ptr<std::byte> on_device;  ///< It owns the memory.
    GlBuffer buffer;
};

/// `bytes` must not be zero.
ExternalBuffer make_external_buffer(std::size_t bytes, Caller caller);

}  // namespace mote::detail
