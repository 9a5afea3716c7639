#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <map>
#include <set>

#include <mote/core/detail/names.hpp>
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

/// 1 or 0.
int follows_one_of(std::string_view before, std::initializer_list<std::string_view> words) {
    before = before.substr(0, before.find_last_not_of(separators) + 1);
    return static_cast<int>(std::ranges::any_of(words, [&](std::string_view word) {
        return before.size() >= word.size() &&
               detail::same_name(before.substr(before.size() - word.size()), word);
    }));
}

std::size_t step_among(const std::vector<const Parts*>& alike) {
    const Parts& first = *alike.front();
    std::vector<std::set<std::string_view>> values(first.numbers.size());
    for (const Parts* parts : alike) {
        for (std::size_t i = 0; i < values.size(); ++i) values[i].insert(parts->numbers[i]);
    }
    // A word before it says most; then how much it varies. Of two that vary alike, the later is a loss or a
    // clock.
    const auto merit = [&](std::size_t i) {
        const int word = follows_one_of(first.before(i), {"step", "iter", "iteration", "frame"}) -
                         follows_one_of(first.before(i), {"rank", "gpu", "proc", "node"});
        return std::tuple(word, values[i].size(), values[i].size() > 1 ? values.size() - i : i);
    };
    std::size_t step = 0;
    for (std::size_t i = 1; i < values.size(); ++i) step = merit(i) > merit(step) ? i : step;

    // 0.5 comes after 0.25, where 5 comes before 25.
    const auto is_fraction = [&](std::size_t whole) {
        return whole + 1 < values.size() && std::get<0>(merit(whole)) == 0 &&
               first.before(whole + 1).substr(first.before(whole).size() + first.numbers[whole].size()) ==
                   ".";
    };
    if (alike.size() > 1 && (is_fraction(step) || (step > 0 && is_fraction(step - 1))))
        throw Malformed(fmt::format(
            "names such as '{}' look like fractions; number the files with whole steps, as in pos_12.npy",
            excerpt(first.stem)));
    return step;
}

NumberedName name_of(const Parts& parts, std::size_t number, bool rest_varies) {
    NumberedName name;
    const std::string_view text = parts.numbers[number];
    if (std::from_chars(text.begin(), text.end(), name.step).ec != std::errc{})
        throw Malformed(fmt::format("the number in '{}' is too large for a step", excerpt(parts.stem)));
    const std::string_view before =
        parts.before(number).substr(0, parts.before(number).find_last_not_of(separators) + 1);
    const std::size_t rest = parts.after(number).find_first_not_of(separators);
    const std::string_view after =
        rest == npos || rest_varies ? std::string_view() : parts.after(number).substr(rest);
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
    std::map<std::string, std::pair<std::size_t, bool>> step_places;
    for (const auto& [pattern, alike] : by_pattern) {
        // What follows the step is no part of the name if it is another in every file, as a loss is.
        const std::size_t step = step_among(alike);
        std::set<std::string_view> steps;
        std::set<std::string_view> rests;
        for (const Parts* parts : alike) {
            steps.insert(parts->numbers[step]);
            rests.insert(parts->after(step));
        }
        step_places[pattern] = {step, steps.size() == alike.size() && rests.size() > 1};
    }

    std::vector<NumberedName> names;
    names.reserve(all.size());
    for (const Parts& parts : all)
        names.push_back(parts.numbers.empty() ? NumberedName{std::string(parts.stem), 0}
                                              : name_of(parts, step_places[parts.pattern].first,
                                                        step_places[parts.pattern].second));
    std::set<std::string> numbered;
    for (std::size_t i = 0; i < all.size(); ++i) {
        if (!all[i].numbers.empty()) numbered.insert(names[i].buffer);
    }
    for (std::size_t i = 0; i < all.size(); ++i) {
        if (all[i].numbers.empty() && numbered.contains(names[i].buffer)) names[i].buffer += ".npy";
    }
    return names;
}

}  // namespace mote
