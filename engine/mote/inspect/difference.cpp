#include <fmt/core.h>

#include <mote/core/detail/fields.hpp>
#include <mote/core/detail/names.hpp>
#include <mote/inspect/difference.hpp>

namespace mote {
namespace {

/// Finds the field of `in` that corresponds to `field` of `from`, or returns null. It tries the exact name,
/// then the name in any letter case, then the aliases.
const Field* matching_field(const Field& field, const Elements& from, const Elements& in) {
    const auto& fields = in.layout.fields;
    auto found = std::ranges::find(fields, field.name, &Field::name);
    if (found == fields.end())
        found = std::ranges::find_if(
            fields, [&](const Field& other) { return detail::same_name(other.name, field.name); });
    if (found != fields.end()) return &*found;
    // Position fields match through their aliases x, y and z, whatever each file calls them.
    const auto own = std::ranges::find(from.aliases, field.offset, &Field::offset);
    const auto alias =
        own == from.aliases.end() ? in.aliases.end() : std::ranges::find(in.aliases, own->name, &Field::name);
    return alias == in.aliases.end() ? nullptr : &*alias;
}

/// Chooses the pairs of fields to compare, and adds a remark for each field that has no partner.
std::vector<std::pair<Field, Field>> pair_fields(const Elements& a, const Elements& b,
                                                 std::vector<std::string>& remarks) {
    std::vector<std::pair<Field, Field>> pairs;
    for (const Field& field : a.layout.fields) {
        if (const Field* other = matching_field(field, a, b)) pairs.emplace_back(field, *other);
    }
    if ((pairs.empty() || !a.is_named || !b.is_named) && a.layout.fields.size() == b.layout.fields.size()) {
        pairs.clear();
        for (std::size_t i = 0; i < a.layout.fields.size(); ++i)
            pairs.emplace_back(a.layout.fields[i], b.layout.fields[i]);
        return pairs;
    }
    for (const auto& [one, other] : {std::pair{&a, &b}, {&b, &a}}) {
        for (const Field& field : one->layout.fields) {
            if (matching_field(field, *one, *other) == nullptr)
                remarks.push_back(fmt::format("only {} has the field {}", one->name, label_of(field)));
        }
    }
    return pairs;
}

}  // namespace

Difference difference_of(JobRunner& runner, const Elements& a, const Elements& b,
                         const Tolerance& tolerance) {
    Difference difference;
    if (a.count != b.count) {
        difference.remarks.push_back(
            fmt::format("{} has {} rows, and {} has {}", a.name, a.count, b.name, b.count));
    } else if (a.shape.size() > 1 && b.shape.size() > 1 && a.shape != b.shape) {
        difference.remarks.push_back(fmt::format("{} and {} have different shapes", a.name, b.name));
    }
    const std::size_t count = std::min(a.count, b.count);
    for (const auto& pair : pair_fields(a, b, difference.remarks)) {
        // No tolerance makes one category another.
        const Tolerance own = a.categories_of(pair.first) != nullptr ? Tolerance{} : tolerance;
        const jobs::Compare job{a.column(pair.first), b.column(pair.second), own.absolute, own.relative};
        const jobs::Mismatches found = runner.total(job, a.on_gpu, 0, count);
        difference.values += count;
        difference.mismatches += found.tally.count;
        if (found.tally.count == 0) continue;

        const auto at = [&](std::size_t index) {
            const std::vector<std::byte> in_a = runner.rows(a, index, 1);
            const std::vector<std::byte> in_b = runner.rows(b, index, 1);
            const auto word = [](const Field& field, const auto& row) {
                return detail::load_word(field.type, &row[field.offset]);
            };
            const bool is_word = a.word_in(pair.first, in_a.data()).has_value();
            return Mismatch{index,
                            label_of(pair.first),
                            a.text_of(pair.first, in_a.data()),
                            b.text_of(pair.second, in_b.data()),
                            is_word ? 1 : job.gap(word(pair.first, in_a), word(pair.second, in_b)),
                            is_word};
        };
        if (!difference.first || found.tally.first < difference.first->index)
            difference.first = at(found.tally.first);
        if (const Mismatch worst = at(found.worst.index);
            !difference.worst || worst.gap > difference.worst->gap)
            difference.worst = worst;
    }
    return difference;
}

}  // namespace mote
