#include <fmt/core.h>

#include <algorithm>

#include <mote/core/detail/fields.hpp>
#include <mote/inspect/layout_text.hpp>
#include <mote/watch/call.hpp>

namespace mote::watching {
namespace {

/// Returns the layout as an .npy file needs it: fields are sorted by offset, and overlapping ones are
/// dropped.
Layout normalised(Layout layout) {
    std::ranges::sort(layout.fields, {},
                      [](const Field& field) { return std::tie(field.offset, field.name); });
    Layout tidy{{}, layout.stride};
    for (const Field& field : layout.fields) {
        if (tidy.fields.empty() ||
            field.offset >= tidy.fields.back().offset + detail::size_of(tidy.fields.back().type))
            tidy.fields.push_back(field);
    }
    if (tidy.fields.empty() || tidy.fields.size() > max_fields)
        throw InputError("use its layout", fmt::format("it has {} fields, and the range is 1 to {}",
                                                       tidy.fields.size(), max_fields));
    if (tidy.fields.size() > 1) make_names_unique(tidy);
    return tidy;
}

}  // namespace

Layout Call::layout() const {
    if (what.layout != nullptr) return normalised(what.layout());
    const ParsedLayout parsed = parse_layout(layout_text);
    if (!parsed.big_endian.empty())
        throw InputError("use its layout", "a buffer's numbers cannot be big-endian");
    return normalised(parsed.layout);
}

std::vector<std::size_t> Call::grid_shape() const {
    if (what.width != 0) return {what.count / what.width, what.width};
    return shape.size() > 1 ? std::vector(shape.begin(), shape.end()) : std::vector<std::size_t>();
}

bool Call::is_empty() const {
    return what.layout != nullptr ? what.count == 0 : std::ranges::count(shape, 0U) > 0;
}

StridedArray Call::array_at(const void* data, const Layout& layout) const {
    const std::size_t element_size = layout.stride;
    const auto* first = static_cast<const std::byte*>(data);
    if (data == nullptr && !is_empty()) throw InputError("read it", "the pointer is null");
    const std::size_t stride = options.stride_bytes;
    if (stride != 0 && (stride < element_size || stride > UINT32_MAX || what.width != 0))
        throw InputError(
            fmt::format("use a stride of {} bytes", stride),
            what.width != 0 ? "its rows are pitched" : fmt::format("the range is {} to 4 GiB", element_size));
    if (is_empty()) return StridedArray::packed(first, element_size, 0);

    std::size_t bytes = detail::checked_bytes(what.layout != nullptr ? what.count : 1, element_size, {});
    for (const std::size_t length : shape) bytes = detail::checked_bytes(length, bytes, {});
    StridedArray array{first, element_size};
    if (strides != nullptr) {
        for (std::size_t axis = 0; axis < shape.size(); ++axis) array.add_axis(shape[axis], strides[axis]);
        if (field_stride) {
            array.element_size /= layout.fields.size();
            array.add_axis(layout.fields.size(), *field_stride);
        }
    } else if (what.width != 0) {
        array.add_axis(what.count / what.width, static_cast<std::ptrdiff_t>(what.pitch));
        array.add_axis(what.width, static_cast<std::ptrdiff_t>(element_size));
    } else {
        array.add_axis(bytes / element_size, static_cast<std::ptrdiff_t>(std::max(stride, element_size)));
    }
    return array;
}

}  // namespace mote::watching
