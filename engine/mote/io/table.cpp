#include <fmt/ranges.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <bit>

#include <mote/core/detail/fields.hpp>
#include <mote/core/detail/host_memory.hpp>
#include <mote/core/detail/parallel_for.hpp>
#include <mote/core/detail/sizes.hpp>
#include <mote/inspect/layout_text.hpp>
#include <mote/io/buffer_names.hpp>
#include <mote/io/input_file.hpp>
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
    // Faulting in small pages one by one takes longer than reading a cached file does, so ask for huge ones.
    if (bytes < (std::size_t{4} << 20)) return;
    const std::size_t into_page =
        reinterpret_cast<std::uintptr_t>(grown) % static_cast<std::size_t>(getpagesize());
    madvise(bytes_.get() - into_page, bytes + into_page, MADV_HUGEPAGE);
}

std::size_t Table::add_field(std::string field_name, Scalar type) {
    if (layout.fields.size() == max_fields)
        throw Malformed(fmt::format("a row has more than {} fields", max_fields));
    layout.fields.push_back({std::move(field_name), type, layout.stride});
    layout.stride += detail::size_of(type);
    return layout.fields.back().offset;
}

void Table::allocate(std::size_t rows) {
    bytes.reserve(checked_product(rows, layout.stride));
    count = rows;
}

void Table::set_box(const std::array<double, 3>& corner, const std::array<double, 3>& sides) {
    cell = {corner[0], corner[1], corner[2], sides[0], 0, 0, 0, sides[1], 0, 0, 0, sides[2]};
}

std::array<double, 3> Table::vector_at(const Components& components, std::size_t index) const {
    std::array<double, 3> vector{};
    for (std::size_t axis = 0; axis < components.size(); ++axis)
        vector[axis] = detail::load_real(components[axis], row(index));
    return vector;
}

namespace {

void add_aliases(Elements& elements, const Components& components, const std::string& prefix) {
    for (std::size_t axis = 0; axis < components.size(); ++axis)
        elements.aliases.emplace_back(components[axis]).name = prefix + std::string_view("xyz")[axis];
}

Elements elements_at(const Table& table, const std::byte* rows) {
    Elements all{table.name, table.layout, rows,           table.count,     false,
                 {},         table.shape,  table.is_named, table.categories};
    add_aliases(all, table.position, "");
    add_aliases(all, table.velocity, "v");
    return all;
}

}  // namespace

Elements Table::elements() const {
    return elements_at(*this, data());
}

Elements Table::elements_called(const std::string& buffer, const std::byte* rows) const {
    Elements all = elements_at(*this, rows);
    all.name = buffer;
    if (velocity.empty() && names_velocities(buffer)) add_aliases(all, position, "v");
    return all;
}

std::string Table::shape_text() const {
    std::vector<std::size_t> axes = shape.empty() ? std::vector{count} : shape;
    if (layout.fields.size() > 1) axes.push_back(layout.fields.size());
    return fmt::format("({}{})", fmt::join(axes, ", "), axes.size() == 1 ? "," : "");
}

Table with_rows(const Table& table, const std::vector<std::size_t>& rows) {
    Table copy{.name = table.name,
               .layout = table.layout,
               .remarks = table.remarks,
               .position = table.position,
               .velocity = table.velocity,
               .colour = table.colour,
               .mass = table.mass,
               .cell = table.cell,
               .time = table.time,
               .categories = table.categories,
               .is_own_set = table.is_own_set,
               .is_named = table.is_named};
    copy.allocate(rows.size());
    const std::size_t stride = table.layout.stride;
    for (std::size_t i = 0; i < rows.size(); ++i)
        std::memcpy(copy.bytes.data() + (i * stride), table.row(rows[i]), stride);
    return copy;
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
