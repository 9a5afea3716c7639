#include <fmt/ranges.h>

#include <numeric>

#include <mote/core/detail/fields.hpp>
#include <mote/core/detail/names.hpp>
#include <mote/inspect/heat_map.hpp>
#include <mote/inspect/index_text.hpp>

namespace mote {
namespace {

using Shape = std::vector<std::size_t>;

std::size_t stride_of(std::size_t axis, const Shape& shape) {
    return std::accumulate(shape.begin() + static_cast<std::ptrdiff_t>(axis) + 1, shape.end(), std::size_t{1},
                           std::multiplies());
}

/// Parses an index along an axis, which counts from the end if it is negative. An empty text gives
/// `otherwise`.
std::optional<std::size_t> index_in(std::string_view text, std::size_t side,
                                    std::optional<std::size_t> otherwise) {
    std::int64_t index = 0;
    if (detail::trimmed(text).empty()) return otherwise;
    if (!detail::parses(detail::trimmed(text), index)) return std::nullopt;
    if (index < 0) index += static_cast<std::int64_t>(side);
    return index < 0 ? std::nullopt : std::optional(static_cast<std::size_t>(index));
}

}  // namespace

Plane Plane::through(std::size_t cell, std::size_t row_axis, std::size_t column_axis, const Shape& shape) {
    return {{row_axis, 0, shape.at(row_axis)},
            {column_axis, 0, shape.at(column_axis)},
            index_along_axes(cell, shape)};
}

Plane Plane::through(std::size_t cell, const Shape& shape) {
    std::size_t last = shape.size() - 1;
    while (last > 1 && shape[last] <= 4 && shape[last - 2] > shape[last]) --last;
    return through(cell, last - 1, last, shape);
}

Plane Plane::parse(std::string_view text, const Shape& shape) {
    const auto refuse = [&](std::string_view cause) {
        throw InputError(fmt::format("use the slice '{}'", text),
                         fmt::format("{}; the shape is ({}), so try '{}'", cause, fmt::join(shape, ", "),
                                     through(0, shape).text(shape)));
    };
    std::string_view list = detail::trimmed(text);
    if (list.starts_with('[') && list.ends_with(']')) list = list.substr(1, list.size() - 2);
    std::vector<std::string> items = split_at_commas(list);
    if (const auto dots = std::ranges::find(items, "...");
        dots != items.end() && items.size() <= shape.size() + 1) {
        const auto place = items.erase(dots);
        items.insert(place, shape.size() - items.size(), ":");
    }
    if (items.size() > shape.size()) refuse("it has too many axes");
    items.resize(shape.size(), ":");

    Plane plane{.slice = Shape(shape.size())};
    std::vector<Range> ranges;
    for (std::size_t axis = 0; axis < shape.size(); ++axis) {
        const std::string_view item = items[axis];
        const std::size_t colon = item.find(':');
        const bool is_range = colon != std::string_view::npos;
        if (colon != item.rfind(':')) refuse("a range takes no step");
        const std::size_t first =
            index_in(item.substr(0, colon), shape[axis], is_range ? 0 : no_index).value_or(no_index);
        const std::size_t end =
            is_range ? std::min(index_in(item.substr(colon + 1), shape[axis], shape[axis]).value_or(0),
                                shape[axis])
                     : first + 1;
        if (first >= end || end > shape[axis]) refuse(fmt::format("'{}' is not within axis {}", item, axis));
        plane.slice[axis] = first;
        if (is_range) ranges.push_back({axis, first, end - first});
    }
    if (ranges.size() != 2) refuse("exactly two axes must have a colon");
    plane.rows = ranges.at(0);
    plane.columns = ranges.at(1);
    return plane;
}

bool Plane::fits(const Shape& shape) const {
    const auto is_inside = [&](const Range& range) {
        return range.axis < shape.size() && range.count > 0 && range.first < shape[range.axis] &&
               range.count <= shape[range.axis] - range.first;
    };
    return rows.axis != columns.axis && is_inside(rows) && is_inside(columns) &&
           std::ranges::equal(slice, shape, std::less());
}

std::size_t Plane::index_at(std::size_t row, std::size_t column, const Shape& shape) const {
    Shape along = slice;
    along[rows.axis] = rows.first + row;
    along[columns.axis] = columns.first + column;
    std::size_t index = 0;
    for (std::size_t axis = 0; axis < shape.size(); ++axis) index = (index * shape[axis]) + along[axis];
    return index;
}

std::string Plane::text(const Shape& shape) const {
    std::vector<std::string> items(slice.size(), ":");
    for (std::size_t axis = 0; axis < slice.size(); ++axis) {
        if (axis != rows.axis && axis != columns.axis) items[axis] = std::to_string(slice[axis]);
    }
    for (const Range& range : {rows, columns}) {
        if (range.count < shape[range.axis])
            items[range.axis] = fmt::format("{}:{}", range.first, range.first + range.count);
    }
    return fmt::format("[{}]", fmt::join(items, ", "));
}

std::optional<Elements> with_fields_as_axis(const Elements& elements) {
    const std::vector<Field>& fields = elements.layout.fields;
    const Scalar type = fields.front().type;
    const std::size_t size = detail::size_of(type);
    if (fields.size() < 2 || elements.layout.stride != fields.size() * size ||
        std::ranges::any_of(fields, [&](const Field& field) { return field.type != type; }))
        return std::nullopt;
    Shape shape = elements.shape.empty() ? Shape{elements.count} : elements.shape;
    shape.push_back(fields.size());
    return Elements{.name = elements.name,
                    .layout = {{{"", type, 0}}, size},
                    .data = elements.data,
                    .count = elements.count * fields.size(),
                    .on_gpu = elements.on_gpu,
                    .shape = shape};
}

HeatMap heat_map_of(JobRunner& runner, const Column& cells, bool on_gpu, const Shape& shape,
                    const Plane& plane, std::size_t max_side) {
    HeatMap map{
        shape, plane, std::min(plane.columns.count, max_side), std::min(plane.rows.count, max_side), {}};
    map.pixels.resize(map.width * map.height);
    const std::size_t bytes = map.pixels.size() * sizeof(jobs::MapPixel);
    std::byte* scratch = runner.scratch(bytes, on_gpu);
    const jobs::Downsample job{cells,
                               plane.index_at(0, 0, shape),
                               {plane.columns.count, stride_of(plane.columns.axis, shape), map.width},
                               {plane.rows.count, stride_of(plane.rows.axis, shape), map.height},
                               reinterpret_cast<jobs::MapPixel*>(scratch)};
    runner.total(job, on_gpu, 0, map.pixels.size());
    runner.download(map.pixels.data(), scratch, bytes, on_gpu);
    return map;
}

}  // namespace mote
