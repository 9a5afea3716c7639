#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include <mote/io/columns.hpp>
#include <mote/io/formats/arrays.hpp>

namespace mote {
namespace {

constexpr std::size_t max_default_row_width = 16;

/// Reads an array in Fortran order (first axis fastest) and stores it in C order, a batch at a time.
void read_transposed(InputFile& file, const std::vector<std::size_t>& shape, std::size_t item_size,
                     std::size_t items, std::byte* to) {
    std::vector<std::size_t> strides(shape.size(), item_size);
    for (std::size_t axis = shape.size() - 1; axis > 0; --axis)
        strides[axis - 1] = strides[axis] * shape[axis];
    std::vector<std::size_t> index(shape.size());
    std::vector<std::byte> batch(std::max<std::size_t>((1 << 16) / item_size, 1) * item_size);
    for (std::size_t done = 0, offset = 0; done < items;) {
        const std::size_t count = std::min({batch.size() / item_size, shape[0] - index[0]});
        file.read(batch.data(), count * item_size, "its data");
        const auto scatter = [&](auto size) {
            for (std::size_t i = 0; i < count; ++i)
                std::memcpy(to + offset + ((index[0] + i) * strides[0]), &batch[i * size], size);
        };
        if (item_size == 4) {  // a compile-time size makes each memcpy one instruction
            scatter(std::integral_constant<std::size_t, 4>());
        } else if (item_size == 8) {
            scatter(std::integral_constant<std::size_t, 8>());
        } else {
            scatter(item_size);
        }
        done += count;
        index[0] += count;
        for (std::size_t axis = 0; axis + 1 < shape.size() && index[axis] == shape[axis]; ++axis) {
            if (axis > 0) offset -= shape[axis] * strides[axis];
            index[axis] = 0;
            ++index[axis + 1];
            offset += strides[axis + 1];
        }
    }
}

/// Turns the last axis into fields, so that an array of shape (N, 3) becomes N rows of three fields.
void make_last_axis_fields(Table& table) {
    const std::size_t width = table.shape.back();
    const Scalar type = table.layout.fields.front().type;
    table.shape.pop_back();
    table.count /= width;
    table.are_fields_an_axis = true;
    table.layout = {{}, width * detail::size_of(type)};
    for (std::size_t column = 0; column < width; ++column)
        table.layout.fields.push_back({"", type, column * detail::size_of(type)});
}

std::size_t product_of(std::span<const std::size_t> axes, std::size_t product = 1) {
    for (const std::size_t axis : axes) product = checked_product(product, axis);
    return product;
}

/// Reads one slice of an array in C order. It is a number of equal runs of bytes, at equal distances.
void read_slice(InputFile& file, std::span<const std::size_t> shape, ArraySlice slice, Table& table) {
    const std::size_t start = file.offset();
    const std::size_t runs = product_of(shape.first(slice.axis));
    const std::size_t run_bytes = product_of(shape.subspan(slice.axis + 1), table.layout.stride);
    for (std::size_t run = 0; run < runs && run_bytes > 0; ++run) {
        file.go_to(start + (((run * shape[slice.axis]) + slice.index) * run_bytes));
        file.read(table.bytes.data() + (run * run_bytes), run_bytes, "its data");
    }
}

}  // namespace

std::size_t DenseArray::size_bytes() const {
    return product_of(shape, item.layout.stride);
}

Table DenseArray::read(InputFile& file, std::optional<ArraySlice> slice) const {
    file.require(size_bytes(), "its data");
    Table table{.layout = item.layout};
    if (slice) {
        // An array in Fortran order is stored as its transpose would be in C order.
        std::vector<std::size_t> stored = shape;
        if (is_fortran_order) {
            std::ranges::reverse(stored);
            slice->axis = shape.size() - 1 - slice->axis;
        }
        std::vector<std::size_t> rest = stored;
        rest.erase(rest.begin() + static_cast<std::ptrdiff_t>(slice->axis));
        table.allocate(product_of(rest));
        read_slice(file, stored, *slice, table);
        if (is_fortran_order) table = with_axes_reversed(std::move(table), rest);
    } else {
        table.allocate(product_of(shape));
        if (is_fortran_order && shape.size() > 1) {
            read_transposed(file, shape, table.layout.stride, table.count, table.bytes.data());
        } else {
            file.read(table.bytes.data(), size_bytes(), "its data");
        }
    }
    swap_byte_order(table, item.big_endian);
    return table;
}

StoredArray DenseArray::stored_at(std::string name, const DataFile& file, std::size_t offset) const {
    return {std::move(name), shape, item.layout,
            [array = *this, file, offset](std::optional<ArraySlice> slice, const Progress& progress) {
                InputFile input = file.open(progress);
                input.go_to(offset);
                return array.read(input, slice);
            }};
}

Table with_axes_reversed(Table items, const std::vector<std::size_t>& shape) {
    if (shape.size() < 2) return items;
    const std::size_t bytes = items.count * items.layout.stride;
    InputFile before(std::make_shared<MemoryBytes>(std::exchange(items.bytes, {}), bytes), {});
    items.allocate(items.count);
    read_transposed(before, {shape.rbegin(), shape.rend()}, items.layout.stride, items.count,
                    items.bytes.data());
    return items;
}

Table shaped(Table items, std::vector<std::size_t> shape, const ReadOptions& options) {
    Table table = options.is_transposed ? with_axes_reversed(std::move(items), shape) : std::move(items);
    if (options.is_transposed) std::ranges::reverse(shape);
    table.shape = shape;
    const Field& first = table.layout.fields.front();
    const bool is_plain = table.layout.fields.size() == 1 && first.name.empty() && table.categories.empty() &&
                          table.layout.stride == detail::size_of(first.type);
    if (const std::size_t width = shape.size() < 2 ? 0 : shape.back();
        is_plain && width > 0 && !options.keeps_last_axis) {
        const auto could_be_coordinates = [](std::size_t length) { return length >= 2 && length <= 4; };
        if (shape.size() == 2 && could_be_coordinates(shape.front()) && width > 7 && !options.is_transposed)
            table.remarks.emplace_back("if its columns are points, add --transpose");
        if (shape.size() == 3 && could_be_coordinates(width) && detail::is_real(first.type) &&
            !options.time_axis)
            table.remarks.push_back(
                fmt::format("it was taken as one frame; if it has {} frames of {} points, add --time-axis 0",
                            shape[0], shape[1]));
        if (width <= (options.position ? max_fields : max_default_row_width)) make_last_axis_fields(table);
    }
    if (table.shape.size() < 2) table.shape.clear();
    return table;
}

}  // namespace mote
