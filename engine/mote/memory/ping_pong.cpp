#include <mote/core/detail/text.hpp>
#include <mote/memory/ping_pong.hpp>

namespace mote::detail {

void require_mirror_memory(const Memory& memory, Caller caller) {
    if (memory.is_vbo() || memory.kind() == MemoryKind::device) {
        throw InputError("create a mirror",
                         text("the host cannot reach ", to_string(memory.kind()), " memory directly"),
                         caller);
    }
}

void require_mirror_size(std::size_t mirror, std::size_t buffer, Caller caller) {
    if (mirror != buffer)
        throw CopyError(text("mirror ", buffer, " elements in ", mirror), "the sizes differ", caller);
}

}  // namespace mote::detail
