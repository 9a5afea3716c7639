#include <mote/memory/detail/storage.hpp>
#include <mote/scene/named_buffer.hpp>

namespace mote {

Elements NamedBuffer::elements(Side side) const {
    return {name,
            layout,
            address_of(*buffer, side),
            buffer->size(),
            buffer->memory().uses_cuda(),
            aliases,
            shape,
            is_named,
            categories};
}

std::byte* address_of(const AnyBuffer& buffer, Side side) {
    return buffer.empty() ? nullptr : detail::storage_of(buffer, side)->address();
}

}  // namespace mote
