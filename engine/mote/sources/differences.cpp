#include <fmt/core.h>

#include <algorithm>
#include <numeric>
#include <unordered_map>

#include <mote/core/detail/parallel_for.hpp>
#include <mote/inspect/jobs.hpp>
#include <mote/inspect/layout_text.hpp>
#include <mote/sources/differences.hpp>
#include <mote/sources/first_difference.hpp>

namespace mote {
namespace {

constexpr const char* difference_field = "difference";

/// Reads the other run's buffer of the same name and step. A run's only buffer may have any name.
std::optional<Table> counterpart_of(const LoadedBuffer& buffer, const LoadedStep& loaded,
                                    const Series& other) try {
    const std::vector<Series::Track>& tracks = other.tracks();
    const auto track =
        tracks.size() == 1 && &buffer == loaded.buffers.data() && loaded.series->tracks().size() == 1
            ? tracks.begin()
            : std::ranges::find(tracks, buffer.name, &Series::Track::name);
    if (track == tracks.end() || !loaded.is_up_to_date(buffer) || !track->entries.contains(buffer.now.step))
        return std::nullopt;
    Table table = other.read(track->entries.at(buffer.now.step), {});
    if (table.layout.fields.size() != buffer.table().layout.fields.size()) return std::nullopt;
    return table;
} catch (const InputError&) {
    return std::nullopt;
}

/// Returns the other run's row for each of a set's points, which is `no_index` for a point that it lacks.
std::optional<std::vector<std::size_t>> paired_rows(const PointSet& set, const LoadedStep& loaded,
                                                    const Series& other) {
    std::vector<std::size_t> rows(set.count);
    std::iota(rows.begin(), rows.end(), 0);
    if (!set.ids) return rows;
    const LoadedBuffer& buffer = loaded.buffers[set.ids->buffer];
    const std::optional<Table> theirs = counterpart_of(buffer, loaded, other);
    if (!theirs) return std::nullopt;
    const Column our_ids = buffer.elements().column(buffer.table().layout.fields[set.ids->field]);
    const Column their_ids = theirs->elements().column(theirs->layout.fields[set.ids->field]);
    const auto key = [&](const Column& ids, std::size_t row) {
        return our_ids.type == their_ids.type ? ids.word(row) : detail::word_of(ids.real(row));
    };
    std::unordered_map<detail::Word, std::size_t> row_of(theirs->count);
    for (std::size_t row = 0; row < theirs->count; ++row) {
        if (!row_of.emplace(key(their_ids, row), row).second) return rows;  // values that repeat are no ids
    }
    for (std::size_t& row : rows) {
        const auto found = row_of.find(key(our_ids, row));
        row = found == row_of.end() ? no_index : found->second;
    }
    return rows;
}

/// Returns the distance of each row from its partner, over all fields. It is infinite without a partner.
std::vector<double> distances_of(const Table& ours, const Table& theirs,
                                 const std::vector<std::size_t>& rows) {
    std::vector<double> distances(rows.size());
    for (std::size_t field = 0; field < ours.layout.fields.size(); ++field) {
        const jobs::Compare compare{ours.elements().column(ours.layout.fields[field]),
                                    theirs.elements().column(theirs.layout.fields[field]), 0, 0};
        detail::parallel_for(rows.size(), 4096, [&](std::size_t begin, std::size_t end) {
            for (std::size_t row = begin; row < end; ++row) {
                const double gap = rows[row] < theirs.count
                                       ? compare.gap(compare.a.word(row), compare.b.word(rows[row]))
                                       : HUGE_VAL;
                if (gap != 0) distances[row] = std::hypot(distances[row], gap);
            }
        });
    }
    return distances;
}

void add_differences_of(PointSet& set, LoadedStep& loaded, const Series& other) {
    const std::optional<std::vector<std::size_t>> rows = paired_rows(set, loaded, other);
    Table table{.name = set.name};
    table.add_field(difference_field, Scalar::f64);
    std::vector<std::vector<double>> columns;
    for (const std::size_t number : set.buffers) {
        const LoadedBuffer& buffer = loaded.buffers[number];
        const std::optional<Table> theirs =
            rows && buffer.folder ? counterpart_of(buffer, loaded, other) : std::nullopt;
        if (!theirs || !rows) continue;
        const std::string& name = buffer.short_name.empty() ? buffer.name : buffer.short_name;
        table.add_field(fmt::format("{}_{}", name, difference_field), Scalar::f64);
        columns.push_back(distances_of(buffer.table(), *theirs, *rows));
    }
    set.difference_field = difference_field;
    if (columns.empty()) {
        loaded.remarks.push_back(
            fmt::format("the other run has no {} at step {} to compare with", set.name, loaded.step));
        return;
    }
    table.allocate(set.count);
    auto* values = reinterpret_cast<double*>(table.bytes.data());
    for (std::size_t row = 0; row < set.count; ++row, values += columns.size() + 1) {
        for (std::size_t i = 0; i < columns.size(); ++i) values[i + 1] = columns[i][row];
        values[0] = *std::max_element(values + 1, values + 1 + columns.size());
    }
    set.buffers.push_back(loaded.buffers.size());
    loaded.buffers.push_back({set.name + " against the other run",
                              {loaded.step, "", std::make_shared<const Table>(std::move(table))}});
}

/// Puts the differences of arrays that have no positions in front of them, to be shown as heat maps.
void add_differences_of_arrays(LoadedStep& loaded, const Series& other) {
    std::vector<LoadedBuffer> added;
    for (const LoadedBuffer& buffer : loaded.buffers) {
        const Table& ours = buffer.table();
        const std::optional<Table> theirs =
            buffer.folder ? counterpart_of(buffer, loaded, other) : std::nullopt;
        if (!theirs || theirs->count != ours.count || theirs->shape != ours.shape) continue;
        std::vector<std::size_t> rows(ours.count);
        std::iota(rows.begin(), rows.end(), 0);
        Table table{.name = buffer.name, .shape = ours.shape};
        table.add_field(difference_field, Scalar::f64);
        table.allocate(ours.count);
        std::ranges::copy(distances_of(ours, *theirs, rows), reinterpret_cast<double*>(table.bytes.data()));
        added.push_back({buffer.name + " against the other run",
                         {loaded.step, "", std::make_shared<const Table>(std::move(table))}});
    }
    if (added.empty())
        loaded.remarks.push_back(
            fmt::format("the other run has no such array at step {} to compare with", loaded.step));
    loaded.buffers.insert(loaded.buffers.begin(), added.begin(), added.end());
}

}  // namespace

void add_differences(LoadedStep& loaded, const Series& other) {
    if (loaded.sets.empty()) add_differences_of_arrays(loaded, other);
    for (PointSet& set : loaded.sets) {
        if (loaded.buffers[set.buffers.front()].folder) add_differences_of(set, loaded, other);
    }
}

std::uint64_t step_to_compare(const Series& series, const Series& other) {
    // A step counts for as many buffers as both runs saved at it, and only the fullest are chosen from.
    std::map<std::uint64_t, int> shared_buffers;
    for (const Series::Track& ours : series.tracks()) {
        for (const Series::Track& theirs : other.tracks()) {
            if (ours.name != theirs.name && series.tracks().size() + other.tracks().size() > 2) continue;
            for (const auto& [step, entry] : ours.entries) {
                if (theirs.entries.contains(step) && (ours.entries.size() > 1 || series.steps().size() == 1))
                    ++shared_buffers[step];
            }
        }
    }
    if (shared_buffers.empty())
        throw InputError(
            fmt::format("compare '{}' with '{}'", series.path().string(), other.path().string()),
            "they have no step of any buffer in common; `mote diff --first` says how to save one");
    const std::optional<FirstDifference::Found> parting =
        has_call_logs(series) && has_call_logs(other) ? first_difference(other, series).found : std::nullopt;
    const auto from = parting ? shared_buffers.lower_bound(parting->step) : shared_buffers.end();
    const auto count_of = [](const auto& entry) { return entry.second; };
    if (from != shared_buffers.end())
        return std::ranges::max_element(from, shared_buffers.end(), {}, count_of)->first;
    return std::ranges::max_element(shared_buffers.rbegin(), shared_buffers.rend(), {}, count_of)->first;
}

}  // namespace mote
