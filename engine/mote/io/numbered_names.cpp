#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <map>
#include <set>

#include <mote/io/input_file.hpp>
#include <mote/io/numbered_names.hpp>

namespace mote {
namespace {

constexpr std::string_view digits = "0123456789";
constexpr std::string_view separators = " _-.=";
constexpr std::size_t npos = std::string_view::npos;

/// A stem, and its runs of digits.
struct Parts {
    explicit Parts(std::string_view whole) : stem(whole) {
        for (std::size_t at = 0; at < stem.size();) {
            const std::size_t first = std::min(stem.find_first_of(digits, at), stem.size());
            pattern.append(stem.substr(at, first - at)) += '/';
            at = std::min(stem.find_first_not_of(digits, first), stem.size());
            if (first < at) numbers.push_back(stem.substr(first, at - first));
            if (first < at && at == stem.size()) pattern += '/';
        }
    }
    [[nodiscard]] std::string_view before(std::size_t number) const {
        return {stem.begin(), numbers[number].begin()};
    }
    [[nodiscard]] std::string_view after(std::size_t number) const {
        return stem.substr(before(number).size() + numbers[number].size());
    }

    std::string_view stem;
    std::string pattern;
    std::vector<std::string_view> numbers;
};

std::size_t step_among(const std::vector<const Parts*>& alike) {
    const Parts& first = *alike.front();
    std::vector<std::set<std::string_view>> values(first.numbers.size());
    for (const Parts* parts : alike) {
        for (std::size_t i = 0; i < values.size(); ++i) values[i].insert(parts->numbers[i]);
    }
    std::size_t step = 0;
    for (std::size_t i = 0; i < values.size(); ++i) step = values[i].size() >= values[step].size() ? i : step;

    // 0.5 comes after 0.25, where 5 comes before 25.
    const bool follows_point =
        step > 0 &&
        first.before(step).size() == first.before(step - 1).size() + first.numbers[step - 1].size() + 1 &&
        first.before(step).ends_with('.');
    const auto has_other_width = [&](std::string_view value) {
        return value.size() != first.numbers[step].size();
    };
    if (follows_point && std::ranges::any_of(values[step], has_other_width))
        throw Malformed(fmt::format(
            "names such as '{}' look like fractions; number the files with whole steps, as in pos_12.npy",
            excerpt(first.stem)));
    return step;
}

NumberedName name_of(const Parts& parts, std::size_t number) {
    NumberedName name;
    const std::string_view text = parts.numbers[number];
    if (std::from_chars(text.begin(), text.end(), name.step).ec != std::errc{})
        throw Malformed(fmt::format("the number in '{}' is too large for a step", excerpt(parts.stem)));
    const std::string_view before =
        parts.before(number).substr(0, parts.before(number).find_last_not_of(separators) + 1);
    const std::size_t rest = parts.after(number).find_first_not_of(separators);
    const std::string_view after = rest == npos ? std::string_view() : parts.after(number).substr(rest);
    name.buffer = before.empty() && after.empty()
                      ? "data"
                      : fmt::format("{}{}{}", before, before.empty() || after.empty() ? "" : "_", after);
    return name;
}

}  // namespace

std::vector<NumberedName> read_numbered_names(const std::vector<std::string>& stems) {
    const std::vector<Parts> all(stems.begin(), stems.end());
    std::map<std::string, std::vector<const Parts*>> by_pattern;
    for (const Parts& parts : all) {
        if (!parts.numbers.empty()) by_pattern[parts.pattern].push_back(&parts);
    }
    std::map<std::string, std::size_t> step_places;
    for (const auto& [pattern, alike] : by_pattern) step_places[pattern] = step_among(alike);

    std::vector<NumberedName> names;
    names.reserve(all.size());
    for (const Parts& parts : all)
        names.push_back(parts.numbers.empty() ? NumberedName{std::string(parts.stem), 0}
                                              : name_of(parts, step_places[parts.pattern]));
    return names;
}

}  // namespace mote
