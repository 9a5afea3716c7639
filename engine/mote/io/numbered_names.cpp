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

/// A file name without its extension, and the runs of digits in it.
struct StemParts {
    explicit StemParts(std::string_view whole) : stem(whole) {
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
    std::string pattern;  ///< the stem without its digits, which is the same for all files of one series
    std::vector<std::string_view> numbers;
};

/// Returns 1 if `before` ends in one of `words`, ignoring letter case and trailing separators, and otherwise
/// 0.
int follows_one_of(std::string_view before, std::initializer_list<std::string_view> words) {
    before = before.substr(0, before.find_last_not_of(separators) + 1);
    return static_cast<int>(std::ranges::any_of(words, [&](std::string_view word) {
        return before.size() >= word.size() &&
               detail::same_name(before.substr(before.size() - word.size()), word);
    }));
}

/// Decides which of the numbers is the step, in a group of names with one pattern. Returns its index.
std::size_t choose_step_number(const std::vector<const StemParts*>& group, bool may_have_ranks) {
    const StemParts& first = *group.front();
    std::vector<std::set<std::string_view>> values(first.numbers.size());
    for (const StemParts* parts : group) {
        for (std::size_t i = 0; i < values.size(); ++i) values[i].insert(parts->numbers[i]);
    }
    // Rank the numbers first by the word before them, then by how many different values they take. Of two
    // that vary equally, prefer the earlier: the later is likely to be a training loss or a time.
    const auto score = [&](std::size_t i) {
        const int word = follows_one_of(first.before(i), {"step", "iter", "iteration", "frame"}) -
                         follows_one_of(first.before(i), {"rank", "gpu", "proc", "node"});
        return std::tuple(word, values[i].size(), values[i].size() > 1 ? values.size() - i : i);
    };
    std::size_t step = 0;
    for (std::size_t i = 1; i < values.size(); ++i) step = score(i) > score(step) ? i : step;

    // Refuse decimal fractions, which would sort wrongly: 0.5 comes after 0.25, but 5 comes before 25.
    const auto is_fraction = [&](std::size_t whole) {
        return whole + 1 < values.size() && std::get<0>(score(whole)) == 0 &&
               first.before(whole + 1).substr(first.before(whole).size() + first.numbers[whole].size()) ==
                   ".";
    };
    // LAMMPS names a file for each step and rank so, and never puts a time into a name.
    if (may_have_ranks && step > 0 && is_fraction(step - 1)) return step - 1;
    if (group.size() > 1 && !may_have_ranks && (is_fraction(step) || (step > 0 && is_fraction(step - 1))))
        throw Malformed(fmt::format(
            "names such as '{}' look like fractions; number the files with whole steps, as in pos_12.npy",
            excerpt(first.stem)));
    return step;
}

/// Takes the number at index `number` as the step, and the text around it as the buffer's name. With
/// `rest_varies`, the text after the step is left out.
NumberedName name_of(const StemParts& parts, std::size_t number, bool rest_varies) {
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

std::vector<NumberedName> read_numbered_names(const std::vector<std::string>& stems,
                                              std::string_view extension) {
    const std::vector<StemParts> all(stems.begin(), stems.end());
    std::map<std::string, std::vector<const StemParts*>> by_pattern;
    for (const StemParts& parts : all) {
        if (!parts.numbers.empty()) by_pattern[parts.pattern].push_back(&parts);
    }
    std::map<std::string, std::pair<std::size_t, bool>> step_choices;
    for (const auto& [pattern, group] : by_pattern) {
        // The text after the step is left out of the buffer's name if it varies from file to file, as a
        // training loss does.
        const std::size_t step = choose_step_number(group, extension == "dump" || extension == "lammpstrj");
        std::set<std::string_view> steps;
        std::set<std::string_view> rests;
        for (const StemParts* parts : group) {
            steps.insert(parts->numbers[step]);
            rests.insert(parts->after(step));
        }
        step_choices[pattern] = {step, steps.size() == group.size() && rests.size() > 1};
    }

    std::vector<NumberedName> names;
    names.reserve(all.size());
    for (const StemParts& parts : all)
        names.push_back(parts.numbers.empty() ? NumberedName{std::string(parts.stem), 0}
                                              : name_of(parts, step_choices[parts.pattern].first,
                                                        step_choices[parts.pattern].second));
    std::set<std::string> numbered;
    for (std::size_t i = 0; i < all.size(); ++i) {
        if (!all[i].numbers.empty()) numbered.insert(names[i].buffer);
    }
    for (std::size_t i = 0; i < all.size(); ++i) {
        if (all[i].numbers.empty() && numbered.contains(names[i].buffer))
            names[i].buffer.append(".").append(extension);
    }
    return names;
}

}  // namespace mote
