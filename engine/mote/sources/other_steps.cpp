#include <fmt/core.h>

#include <algorithm>
#include <unordered_map>

#include <mote/sources/other_steps.hpp>

namespace mote {
namespace {

using Ids = std::vector<detail::Word>;

/// Returns a set's ids at a step, or nothing if they were not saved then or cannot be read.
std::optional<Ids> ids_at(const LoadedStep& loaded, const PointSet::IdField& place, std::uint64_t step) try {
    const LoadedBuffer& buffer = loaded.buffers[place.buffer];
    const auto& entries = loaded.series->track(buffer.name).entries;
    if (!entries.contains(step)) return std::nullopt;
    const auto table = buffer.now.step == step
                           ? buffer.now.table
                           : std::make_shared<const Table>(loaded.series->read(entries.at(step), {}));
    if (place.field >= table->layout.fields.size()) return std::nullopt;
    const Column column = table->elements().column(table->layout.fields[place.field]);
    Ids ids(table->count);
    for (std::size_t row = 0; row < ids.size(); ++row) ids[row] = column.word(row);
    return ids;
} catch (const InputError&) {
    return std::nullopt;
}

/// Returns a copy of a table whose rows have the ids `wanted`, or null unless each is exactly one of its
/// `own`.
std::shared_ptr<const Table> reordered(const Table& table, const Ids& own, const Ids& wanted) {
    std::unordered_map<detail::Word, std::size_t> row_of(own.size());
    for (std::size_t row = 0; row < own.size(); ++row) row_of.emplace(own[row], row);
    if (row_of.size() != table.count || own.size() != table.count) return nullptr;

    std::vector<std::size_t> rows;
    for (const detail::Word id : wanted) {
        const auto found = row_of.find(id);
        if (found == row_of.end()) return nullptr;
        rows.push_back(found->second);
    }
    return std::make_shared<const Table>(with_rows(table, rows));
}

/// Makes a buffer's rows match those of the positions, whose ids are `wanted`. Returns false if it cannot.
bool match_rows(LoadedBuffer& buffer, const std::optional<Ids>& own, const std::optional<Ids>& wanted) {
    if (!wanted) return false;
    // Without ids of its own step, a constant can only be in the order of the ids.
    if (!own) return buffer.is_constant && std::ranges::is_sorted(*wanted);
    if (own == wanted) return true;
    const std::shared_ptr<const Table> table = reordered(buffer.table(), *own, *wanted);
    if (!table) return false;
    buffer.now = {buffer.now.step, "", table,
                  buffer.now.position};  // without a stamp, no later step reuses it
    buffer.before = {};
    return true;
}

void join_other_steps(LoadedStep& loaded, PointSet& set) {
    const LoadedBuffer& positions = loaded.buffers[set.buffers.front()];
    const auto is_from_the_future = [&](const LoadedBuffer& buffer) {
        return !buffer.is_constant && buffer.now.step > loaded.step;
    };
    const auto is_of_another_step = [&](std::size_t number) {
        return loaded.buffers[number].folder && positions.folder &&
               loaded.buffers[number].now.step != positions.now.step;
    };
    set.is_present = !is_from_the_future(positions);
    if (!set.is_present)
        loaded.remarks.push_back(fmt::format("{} was not saved until step {}", set.name, positions.now.step));
    if (!set.is_present || std::ranges::none_of(set.buffers, is_of_another_step)) return;

    // All ids are read first, since the buffer that holds them may be reordered too.
    const std::optional<PointSet::IdField> changing_ids =
        set.ids && !loaded.buffers[set.ids->buffer].is_constant ? set.ids : std::nullopt;
    std::map<std::uint64_t, std::optional<Ids>> ids;
    for (const std::size_t number : set.buffers) {
        if (const std::uint64_t step = loaded.buffers[number].now.step; changing_ids && !ids.contains(step))
            ids[step] = ids_at(loaded, *changing_ids, step);
    }
    std::erase_if(set.buffers, [&](std::size_t number) {
        LoadedBuffer& buffer = loaded.buffers[number];
        if (is_from_the_future(buffer)) {
            loaded.remarks.push_back(
                fmt::format("{} was not saved until step {}", buffer.name, buffer.now.step));
            return true;
        }
        if (!changing_ids || !is_of_another_step(number) ||
            match_rows(buffer, ids[buffer.now.step], ids[positions.now.step]))
            return false;
        loaded.remarks.push_back(
            fmt::format("{} is from step {}, and no ids tell which of its rows belongs to which point",
                        buffer.name, buffer.now.step));
        return true;
    });
    if (set.ids && !set.has_buffer(set.ids->buffer)) set.ids.reset();
}

}  // namespace

void join_other_steps(LoadedStep& loaded) {
    for (PointSet& set : loaded.sets) join_other_steps(loaded, set);
    for (const LoadedBuffer& buffer : loaded.buffers) {
        const bool fits_no_set = std::ranges::none_of(
            loaded.sets, [&](const PointSet& set) { return set.count == buffer.table().count; });
        if (!loaded.sets.empty() && fits_no_set && !loaded.is_up_to_date(buffer))
            loaded.remarks.push_back(fmt::format("{} was not saved at step {}", buffer.name, loaded.step));
    }
}

}  // namespace mote
