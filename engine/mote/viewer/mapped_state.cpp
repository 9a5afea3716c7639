#include <mote/memory/detail/transfer.hpp>
#include <mote/viewer/mapped_state.hpp>

namespace mote {

Elements MappedState::elements(std::size_t buffer, Side side) const {
    const NamedBuffer& named = source.buffers().at(buffer);
    Elements result = named.elements(storage_side(side));
    if (const auto set = source.set_of(buffer); set && named.buffer == source.point_sets()[*set].drawn)
        result.aliases.push_back({"w", Scalar::f32, offsetof(Vec4, w)});
    return result;
}

std::vector<Elements> MappedState::joined(std::size_t buffer, Side side) const {
    std::vector<Elements> all{elements(buffer, side)};
    for (const std::size_t other : source.buffers_beside(buffer)) {
        // A buffer with one side holds only the newest state.
        const bool has_side =
            side == Side::read || source.buffers()[other].buffer->buffering() == Buffering::ping_pong;
        if (other != buffer && has_side) all.push_back(elements(other, side));
    }
    return all;
}

std::vector<std::size_t> MappedState::state_buffers() const {
    std::vector<std::size_t> numbers;
    for (std::size_t buffer = 0; buffer < source.buffers().size(); ++buffer) {
        if (source.buffers()[buffer].role == Role::state) numbers.push_back(buffer);
    }
    return numbers;
}

void MappedState::copy(std::byte* to, const std::byte* from, std::size_t bytes, bool uses_cuda) const {
    if (bytes != 0) detail::transfer(to, from, bytes, uses_cuda, stream, Caller::here());
}

}  // namespace mote
