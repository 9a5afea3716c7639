#include <new>
#include <utility>

#include <mote/core/detail/host_memory.hpp>
#include <mote/core/detail/sizes.hpp>
#include <mote/cuda/detail/allocation.hpp>
#include <mote/memory/detail/storage.hpp>
#include <mote/memory/memory.hpp>

namespace mote {
namespace {

using detail::Allocation;

/// Storage whose address never changes, which is every kind but a VBO.
class PlainStorage final : public detail::Storage {
public:
    explicit PlainStorage(Allocation allocation) : allocation_(std::move(allocation)) {}
    [[nodiscard]] std::byte* address() const noexcept override { return allocation_.get(); }

private:
    Allocation allocation_;
};

// Host memory gets the alignment that cudaMalloc gives, so that any element type suits any memory.
constexpr std::align_val_t host_alignment{256};

void free_host(std::byte* memory) noexcept {
    ::operator delete(memory, host_alignment);
}

Allocation allocate_host(std::size_t bytes, Caller caller) {
    detail::require_host_room(bytes, caller);
    void* memory = ::operator new(bytes, host_alignment, std::nothrow);
    if (memory == nullptr) {
        throw AllocationError("allocate " + detail::format_bytes(bytes) + " of host memory", "out of memory",
                              caller);
    }
    return {static_cast<std::byte*>(memory), free_host};
}

Allocation allocate(const Memory& memory, std::size_t bytes, Caller caller) {
    if (bytes == 0) return {nullptr, free_host};
    switch (memory.kind()) {
        case MemoryKind::pinned:
        case MemoryKind::zero_copy: return detail::allocate_pinned(bytes, memory.flags(), caller);
        case MemoryKind::managed: return detail::allocate_managed(bytes, caller);
        case MemoryKind::device: return detail::allocate_device(bytes, caller);
        default: return allocate_host(bytes, caller);
    }
}

std::shared_ptr<detail::Storage> plain_storage(const Memory& memory, std::size_t bytes, Caller caller) {
    return std::make_shared<PlainStorage>(allocate(memory, bytes, caller));
}

}  // namespace

const char* to_string(MemoryKind kind) {
    switch (kind) {
        case MemoryKind::host: return "host";
        case MemoryKind::pinned: return "pinned";
        case MemoryKind::zero_copy: return "zero-copy";
        case MemoryKind::managed: return "managed";
        case MemoryKind::device: return "device";
        case MemoryKind::vbo: return "VBO";
        case MemoryKind::host_vbo: return "host-mapped VBO";
        case MemoryKind::external: return "external";
    }
    return "";
}

Memory host_memory() {
    return {MemoryKind::host, {}, plain_storage};
}

Memory pinned_memory(HostFlags flags) {
    return {flags.mapped ? MemoryKind::zero_copy : MemoryKind::pinned, flags, plain_storage};
}

Memory zero_copy_memory(HostFlags flags) {
    flags.mapped = true;
    return pinned_memory(flags);
}

Memory managed_memory() {
    return {MemoryKind::managed, {}, plain_storage};
}
Memory device_memory() {
    return {MemoryKind::device, {}, plain_storage};
}

}  // namespace mote
