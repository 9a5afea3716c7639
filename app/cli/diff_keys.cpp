#include "cli/diff_keys.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include <mote/inspect/filter.hpp>

namespace mote::app {
namespace {

std::optional<Keys> keys_in(const Elements& rows, const std::string& key) try {
    const Column column = compile_expression('`' + key + '`', {rows}).field;
    if (!column.exists()) return std::nullopt;
    Keys keys{std::vector<long double>(rows.count)};
    for (const auto& [offset, categories] : rows.categories) {
        if (categories->are_words && rows.count > 0 && column.first == rows.data + offset)
            keys.words = categories->names;
    }
    for (std::size_t row = 0; row < rows.count; ++row) {
        const detail::Word word = column.word(row);
        const long double whole = column.type == Scalar::u64
                                      ? static_cast<long double>(word)
                                      : static_cast<long double>(static_cast<std::int64_t>(word));
        keys.values[row] = detail::is_real(column.type) ? column.real(row) : whole;
    }
    return keys;
} catch (const FilterError&) {
    return std::nullopt;
}

/// Returns the rows in the order of their keys.
std::vector<std::size_t> sorted_rows(const Keys& keys, const std::string& key, const char* which) {
    const std::string action = fmt::format("pair the rows by {}", key);
    if (const auto nan =
            std::ranges::find_if(keys.values, [](long double value) { return std::isnan(value); });
        nan != keys.values.end())
        throw InputError(action,
                         fmt::format("in the {}, it is NaN in row {}", which, nan - keys.values.begin()));
    std::vector<std::size_t> rows(keys.values.size());
    std::iota(rows.begin(), rows.end(), 0);
    const auto key_of = [&](std::size_t row) { return keys.values[row]; };
    std::ranges::stable_sort(rows, {}, key_of);
    if (const auto twice = std::ranges::adjacent_find(rows, {}, key_of); twice != rows.end())
        throw InputError(action, fmt::format("in the {}, rows {} and {} both have {}", which, twice[0],
                                             twice[1], keys.text_of(*twice)));
    return rows;
}

}  // namespace

std::optional<Keys> keys_of(const Table& table, const Series& series, const DiffPairs::Side& side,
                            const std::string& key) {
    const auto own_name = [](const Series::Track& track) {
        return track.name.substr(track.name.rfind('/') + 1);
    };
    const auto group = [](const Series::Track& track) {
        return track.name.substr(0, track.name.rfind('/') + 1);
    };
    if (std::optional<Keys> keys = keys_in(table.elements_called(own_name(*side.track)), key)) return keys;
    for (const Series::Track& track : series.tracks()) {
        const bool is_there = track.entries.contains(side.step) || track.entries.size() == 1;
        if (table.is_own_set || &track == side.track || !is_there || group(track) != group(*side.track))
            continue;
        const Table other = series.read(
            track.entries.size() == 1 ? track.entries.begin()->second : track.entries.at(side.step), {});
        if (other.count != table.count) continue;
        if (std::optional<Keys> keys = keys_in(other.elements_called(own_name(track)), key)) return keys;
    }
    return std::nullopt;
}

std::string Keys::text_of(std::size_t row) const {
    return words.empty() ? fmt::format("{:.20g}", values[row])
                         : excerpt(words.at(static_cast<std::int64_t>(values[row])));
}

MatchedRows match_rows(const Keys& a, const Keys& b, const std::string& key) {
    const std::vector<std::size_t> a_rows = sorted_rows(a, key, "first");
    const std::vector<std::size_t> b_rows = sorted_rows(b, key, "second");
    std::vector<std::size_t> partner(a_rows.size(), no_index);
    std::vector<std::size_t> only_in_a;
    std::vector<std::size_t> only_in_b;
    for (auto i = a_rows.begin(), j = b_rows.begin(); i != a_rows.end() || j != b_rows.end();) {
        if (j == b_rows.end() || (i != a_rows.end() && a.values[*i] < b.values[*j])) {
            only_in_a.push_back(*i++);
        } else if (i == a_rows.end() || b.values[*j] < a.values[*i]) {
            only_in_b.push_back(*j++);
        } else {
            partner[*i++] = *j++;
        }
    }

    MatchedRows matched;
    for (std::size_t row = 0; row < partner.size(); ++row) {
        if (partner[row] == no_index) continue;
        matched.a.push_back(row);
        matched.b.push_back(partner[row]);
    }
    for (const auto& [which, keys, rows] :
         {std::tuple{"first", &a, &only_in_a}, {"second", &b, &only_in_b}}) {
        if (rows->empty()) continue;
        matched.differences.push_back(
            fmt::format("only the {} has the row with {} {}{}", which, key, keys->text_of(rows->front()),
                        rows->size() > 1 ? fmt::format(", and {} more", rows->size() - 1) : ""));
    }
    return matched;
}

}  // namespace mote::app
