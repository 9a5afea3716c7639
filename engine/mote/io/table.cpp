#include <fmt/format.h>

#include <algorithm>
#include <bit>

#include <mote/core/detail/fields.hpp>
#include <mote/core/detail/host_memory.hpp>
#include <mote/core/detail/parallel_for.hpp>
#include <mote/core/detail/sizes.hpp>
#include <mote/io/table.hpp>

namespace mote {

static_assert(std::endian::native == std::endian::little);

void GrowingBytes::reserve(std::size_t bytes) {
    if (bytes <= capacity_) return;
    detail::require_host_room(bytes - capacity_, {});
    void* grown = std::realloc(bytes_.get(), bytes);
    if (grown == nullptr) throw AllocationError("hold " + detail::format_bytes(bytes), "out of host memory");
    std::ignore = bytes_.release();
    bytes_.reset(static_cast<std::byte*>(grown));
    capacity_ = bytes;
}

std::array<double, 3> Table::vector_at(const Components& components, std::size_t index) const {
    std::array<double, 3> vector{};
    for (std::size_t axis = 0; axis < components.size(); ++axis)
        vector[axis] = detail::load_real(components[axis], row(index));
    return vector;
}

Elements Table::elements() const {
    std::vector<Field> aliases = position;
    for (std::size_t axis = 0; axis < aliases.size(); ++axis)
        aliases[axis].name = std::string(1, std::string_view("xyz")[axis]);
    return {name, layout, bytes.data(), count, false, aliases, shape, is_named};
}

std::string Table::shape_text() const {
    std::vector<std::size_t> axes = shape.empty() ? std::vector{count} : shape;
    if (layout.fields.size() > 1) axes.push_back(layout.fields.size());
    return fmt::format("({}{})", fmt::join(axes, ", "), axes.size() == 1 ? "," : "");
}

void swap_byte_order(Table& table, const std::vector<Field>& fields) {
    detail::parallel_for(fields.empty() ? 0 : table.count, 4096, [&](std::size_t begin, std::size_t end) {
        for (const Field& field : fields) {
            const auto swap_all = [&](auto swap) {
                for (std::size_t row = begin; row < end; ++row) {
                    std::byte* at = table.bytes.data() + (row * table.layout.stride) + field.offset;
                    decltype(swap(0)) word{};
                    std::memcpy(&word, at, sizeof word);
                    word = swap(word);
                    std::memcpy(at, &word, sizeof word);
                }
            };
            if (detail::size_of(field.type) == 2)
                swap_all([](std::uint16_t word) { return __builtin_bswap16(word); });
            if (detail::size_of(field.type) == 4)
                swap_all([](std::uint32_t word) { return __builtin_bswap32(word); });
            if (detail::size_of(field.type) == 8)
                swap_all([](std::uint64_t word) { return __builtin_bswap64(word); });
        }
    });
}

}  // namespace mote
