#include <fmt/ranges.h>

#include <mote/core/detail/names.hpp>
#include <mote/inspect/index_text.hpp>

namespace mote {

std::vector<std::size_t> index_along_axes(std::size_t index, const std::vector<std::size_t>& shape) {
    std::vector<std::size_t> along(std::max<std::size_t>(shape.size(), 1));
    for (std::size_t axis = along.size() - 1; axis > 0; --axis) {
        const std::size_t side = std::max<std::size_t>(shape[axis], 1);
        along[axis] = index % side;
        index /= side;
    }
    along.front() = index;
    return along;
}

std::string index_text(std::size_t index, const std::vector<std::size_t>& shape) {
    if (shape.size() < 2) return std::to_string(index);
    return fmt::format("[{}]", fmt::join(index_along_axes(index, shape), ", "));
}

std::size_t parse_index(std::string_view text, const std::vector<std::size_t>& shape, std::size_t count) {
    std::string_view list = detail::trimmed(text);
    if (list.starts_with('[') && list.ends_with(']')) list = list.substr(1, list.size() - 2);
    const std::vector<std::string> items = split_at_commas(list);
    const std::vector<std::size_t> sides = items.size() == 1 ? std::vector{count} : shape;
    std::size_t index = 0;
    for (std::size_t axis = 0; axis < items.size(); ++axis) {
        std::size_t along = 0;
        if (items.size() != sides.size() || !detail::parses(items[axis], along) || along >= sides[axis])
            throw InputError(fmt::format("use '{}' as an index", text),
                             fmt::format("the last one is {}", index_text(count - 1, shape)));
        index = (index * sides[axis]) + along;
    }
    return index;
}

std::vector<std::string> split_at_commas(std::string_view text) {
    std::vector<std::string> items(1);
    int depth = 0;
    bool is_quoted = false;
    for (const char letter : text) {
        if (letter == '`' || letter == '"') is_quoted = !is_quoted;
        if (!is_quoted && letter == '(') ++depth;
        if (!is_quoted && letter == ')') --depth;
        if (letter == ',' && depth == 0 && !is_quoted) {
            items.emplace_back();
        } else {
            items.back() += letter;
        }
    }
    for (std::string& item : items) item = std::string(detail::trimmed(item));
    return items;
}

}  // namespace mote
