#include <mote/core/detail/host_memory.hpp>
#include <mote/core/detail/text.hpp>
#include <mote/cuda/detail/allocation.hpp>
#include <mote/cuda/device.hpp>
#include <mote/interop/detail/vbo_storage.hpp>
#include <mote/interop/vbo.hpp>

namespace mote {
namespace {

using detail::VboStorage;

std::shared_ptr<detail::Storage> allocate_vbo(const Memory& memory, std::size_t bytes, Caller caller) {
    detail::require_context("allocate a VBO", caller);
    const bool for_host = memory.kind() == MemoryKind::host_vbo;
    if (for_host) {
        detail::require_host_room(bytes, caller);
    } else if (bytes != 0) {
        detail::require_device_room(bytes, caller);
    }
    if (memory.kind() == MemoryKind::external && bytes != 0)
        return std::make_shared<VboStorage>(detail::make_external_buffer(bytes, caller));
    GlBuffer buffer("mote buffer", bytes, for_host ? GlBuffer::Use::host : GlBuffer::Use::gpu, caller);
    return std::make_shared<VboStorage>(std::move(buffer), memory.kind(), caller);
}

}  // namespace

Memory vbo_memory() {
    return {MemoryKind::vbo, {}, allocate_vbo};
}
Memory external_memory() {
    return {MemoryKind::external, {}, allocate_vbo};
}
Memory host_vbo_memory() {
    return {MemoryKind::host_vbo, {}, allocate_vbo};
}

detail::Sides detail::adopt_sides(unsigned read, unsigned write, std::size_t element_size,
                                  const Memory& memory, Caller caller) {
    const std::string action =
        read == write ? text("adopt VBO ", read) : text("adopt VBOs ", read, " and ", write);
    if (!memory.is_vbo() || memory.kind() == MemoryKind::external)
        throw InputError(action, "the memory must be vbo_memory() or host_vbo_memory()", caller);
    const std::size_t bytes = GlBuffer::wrap(read, caller).size_bytes();
    if (const std::size_t other = GlBuffer::wrap(write, caller).size_bytes(); other != bytes) {
        throw InteropError(action, text("they hold ", bytes, " and ", other, " bytes"), caller);
    }
    if (bytes % element_size != 0) {
        throw InteropError(
            action, text(bytes, " bytes are not a whole number of ", element_size, "-byte elements"), caller);
    }
    const auto adopt = [&](unsigned name) {
        return std::make_shared<VboStorage>(GlBuffer::wrap(name, caller), memory.kind(), caller);
    };
    const auto first = adopt(read);
    // Adopting within the braces would leak `first` on failure with g++ 11, which forgets a half-made
    // aggregate.
    const auto second = read == write ? first : adopt(write);
    return {first, second, memory, bytes / element_size, true};
}

int select_gl_device(Caller caller) {
    const int index = detail::gl_device_index(caller);
    select_device(index, caller);
    return index;
}

unsigned vbo_name(const AnyBuffer& buffer, Side side, Caller caller) {
    auto* storage = dynamic_cast<VboStorage*>(detail::storage_of(buffer, side).get());
    if (storage == nullptr) {
        throw InteropError(
            "draw from a buffer",
            detail::text("it is in ", to_string(buffer.memory().kind()), " memory, not in a VBO"), caller);
    }
    storage->require_usable(caller);
    if (storage->mapped()) {
        throw InteropError("draw from a VBO",
                           "it is still mapped; OpenGL may use it only after the Mapping ends", caller);
    }
    return storage->name();
}

}  // namespace mote
