#pragma once

// The kinds of memory that a buffer can be allocated in.

#include <cstddef>
#include <cstdint>
#include <memory>

#include <mote/core/error.hpp>
#include <mote/cuda/host_flags.hpp>

namespace mote {

class Memory;

namespace detail {
class Storage;
using Allocator = std::shared_ptr<Storage> (*)(const Memory&, std::size_t bytes, Caller);
}  // namespace detail

enum class MemoryKind : std::uint8_t {
    host,       ///< ordinary, pageable memory; needs no CUDA
    pinned,     ///< page-locked host memory
    zero_copy,  ///< page-locked host memory that kernels use across the bus
    managed,    ///< unified memory, which migrates to the processor that accesses it
    device,
    vbo,       ///< an OpenGL buffer that is mapped for kernels
    host_vbo,  ///< an OpenGL buffer that is mapped for the CPU; needs no CUDA
    external,  ///< device memory that OpenGL has imported as a buffer
};

const char* to_string(MemoryKind kind);

/// Selects the kind of memory that a buffer lives in, and holds its allocator. Make one with the functions
/// below, or with `vbo_memory` from <mote/interop/vbo.hpp>.
class Memory {
public:
    Memory(MemoryKind kind, HostFlags flags, detail::Allocator allocator)
        : kind_(kind), flags_(flags), allocator_(allocator) {}

    [[nodiscard]] MemoryKind kind() const { return kind_; }
    [[nodiscard]] HostFlags flags() const { return flags_; }
    [[nodiscard]] bool uses_cuda() const {
        return kind_ != MemoryKind::host && kind_ != MemoryKind::host_vbo;
    }
    [[nodiscard]] bool is_vbo() const {
        return kind_ == MemoryKind::vbo || kind_ == MemoryKind::host_vbo || kind_ == MemoryKind::external;
    }

    friend bool operator==(const Memory&, const Memory&) = default;

private:
    friend class AnyBuffer;

    MemoryKind kind_;
    HostFlags flags_;
    detail::Allocator allocator_;
};

Memory host_memory();
/// Selects page-locked host memory. With `flags.mapped` set, this is zero-copy memory.
Memory pinned_memory(HostFlags flags = {});
Memory zero_copy_memory(HostFlags flags = {});
Memory managed_memory();
Memory device_memory();

}  // namespace mote
