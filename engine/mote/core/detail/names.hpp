#pragma once

#include <algorithm>
#include <cctype>
#include <functional>
#include <string>
#include <string_view>

#include <mote/core/detail/text.hpp>
#include <mote/core/error.hpp>

namespace mote::detail {

/// As people type names: letter case does not count, nor does '_' for '-'.
inline bool same_name(std::string_view a, std::string_view b) {
    const auto fold = [](unsigned char letter) { return letter == '_' ? '-' : std::tolower(letter); };
    return std::ranges::equal(a, b, {}, fold, fold);
}

/// The index of the item called `name`, or an InputError that lists the names there are.
template <class Items, class NameOf = std::identity>
std::size_t find_name(std::string_view kind, std::string_view name, const Items& items, NameOf name_of = {}) {
    std::string known;
    for (std::size_t index = 0; index < items.size(); ++index) {
        const std::string_view candidate = std::invoke(name_of, items[index]);
        if (same_name(candidate, name)) return index;
        known.append(known.empty() ? "" : ", ").append(candidate);
    }
    throw InputError(text("find ", kind, " '", name, '\''), "the choices are " + known);
}

}  // namespace mote::detail
