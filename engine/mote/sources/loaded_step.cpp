#include <algorithm>

#include <mote/core/detail/names.hpp>
#include <mote/inspect/layout_text.hpp>
#include <mote/sources/differences.hpp>
#include <mote/sources/other_steps.hpp>
#include <mote/sources/point_sets.hpp>

namespace mote {
namespace {

/// Returns the last entry up to `step`, or else the first one.
auto entry_for(const Series::Track& track, std::uint64_t step) {
    const auto after = track.entries.upper_bound(step);
    return after == track.entries.begin() ? after : std::prev(after);
}

std::vector<std::string> stamps_at(const Series& series, std::uint64_t step) {
    std::vector<std::string> stamps;
    stamps.reserve(series.tracks().size());
    for (const Series::Track& track : series.tracks()) stamps.push_back(entry_for(track, step)->second.stamp);
    return stamps;
}

LoadedBuffer load_buffer(const Series& series, const Series::Track& track, std::uint64_t step,
                         const ReadOptions& options, bool with_step_before, const LoadedStep* earlier) {
    const auto table_of = [&](const auto& entry) -> LoadedTable {
        for (std::size_t i = 0; earlier != nullptr && i < earlier->buffers.size(); ++i) {
            if (earlier->buffers[i].name != track.name) continue;
            for (const LoadedTable* table : {&earlier->buffers[i].now, &earlier->buffers[i].before}) {
                if (table->stamp == entry.second.stamp && table->position == options.position)
                    return {entry.first, table->stamp, table->table, table->position};
            }
        }
        return {entry.first, entry.second.stamp, std::make_shared<Table>(series.read(entry.second, options)),
                options.position};
    };
    const auto now = entry_for(track, step);
    LoadedBuffer buffer{
        track.name, table_of(*now), {}, now->second.folder, track.entries.size() == 1 && !now->second.live};
    if (now == track.entries.begin() || !with_step_before) return buffer;
    try {
        const LoadedTable before = table_of(*std::prev(now));
        if (before.table->count == buffer.now.table->count &&
            layout_text(before.table->layout) == layout_text(buffer.now.table->layout))
            buffer.before = before;
    } catch (const InputError&) {  // NOLINT(bugprone-empty-catch): it is reported if that step is chosen
    }
    return buffer;
}

/// Returns the names of all buffers: first the folders', and then each file's, without its ending.
std::vector<std::string> buffer_names(const Series* series, const StepRequest& request) {
    std::vector<std::string> names;
    for (std::size_t i = 0; series != nullptr && i < series->tracks().size(); ++i)
        names.push_back(series->tracks()[i].name);
    for (const std::shared_ptr<const Table>& file : request.files) {
        const std::string stem = std::filesystem::path(file->name).stem();
        std::string name = stem;
        for (int copy = 2; std::ranges::count(names, name) > 0; ++copy)
            name = stem + '_' + std::to_string(copy);
        names.push_back(name);
    }
    return names;
}

void load_folders(LoadedStep& loaded, const LoadedStep* earlier, const Progress& progress) {
    const Series& all = *loaded.series;
    const StepRequest& request = loaded.request;
    const bool draws_one_track = request.drawn.size() == 1 && request.files.empty();
    loaded.step =
        request.step || !draws_one_track ? all.step_of(request.step) : all.step_of({}, request.drawn.front());
    loaded.stamps = stamps_at(all, loaded.step);
    for (const Series::Track& track : all.tracks()) {
        const bool is_needed = std::ranges::count(request.drawn, track.name) > 0 || all.tracks().size() == 1;
        try {
            const ReadOptions options{.position = is_needed ? request.position : std::nullopt,
                                      .progress = progress};
            loaded.buffers.push_back(
                load_buffer(all, track, loaded.step, options, request.with_step_before, earlier));
        } catch (const InputError& error) {
            if (is_needed || loaded.problems.size() + 1 == all.tracks().size()) throw;
            loaded.problems.push_back(error.summary());
        }
    }
}

}  // namespace

Elements LoadedBuffer::elements_at(const std::byte* rows) const {
    Elements all = table().elements_called(name, rows);
    if (short_name.empty()) return all;
    for (const Field& field : all.layout.fields)
        all.aliases.emplace_back(field).name =
            field.name.empty() ? short_name : short_name + '.' + field.name;
    return all;
}

LoadedStep LoadedStep::of_table(Table table) {
    LoadedStep loaded = open(nullptr, {.files = {std::make_shared<const Table>(std::move(table))}});
    loaded.buffers.front().name = "rows";
    return loaded;
}

LoadedStep LoadedStep::open(std::shared_ptr<const Series> series, const StepRequest& request,
                            const LoadedStep* earlier, const Progress& progress) {
    LoadedStep loaded{.series = std::move(series), .request = request};
    if (loaded.series) std::ignore = loaded.series->step_of({});  // it says why, if the folder is empty
    const std::vector<std::string> names = buffer_names(loaded.series.get(), request);
    for (std::string& name : loaded.request.drawn) name = names[detail::find_name("buffer", name, names)];

    if (loaded.series) load_folders(loaded, earlier, progress);
    for (std::size_t i = 0; i < request.files.size(); ++i)
        loaded.buffers.push_back(
            {names[names.size() - request.files.size() + i], {.table = request.files[i]}, {}});
    put_main_buffer_first(loaded.buffers, loaded.request.drawn);
    loaded.sets = point_sets_in(loaded.buffers, loaded.request.drawn);
    join_other_steps(loaded);
    give_short_names(loaded.buffers, loaded.sets);
    if (request.against) add_differences(loaded, *request.against);
    loaded.cell = cell_in(loaded.buffers);
    return loaded;
}

LoadedStep LoadedStep::at(std::uint64_t other_step) const {
    if (other_step == step) return *this;
    StepRequest other = request;
    other.step = other_step;
    other.with_step_before = false;
    return open(series, other, this);
}

LoadedStep LoadedStep::with_whole_index() const {
    LoadedStep whole = *this;
    if (series && series->share_indexed() < 1)
        whole.series = std::make_shared<const Series>(series->rescanned(true));
    return whole;
}

std::optional<double> LoadedStep::time() const {
    for (const LoadedBuffer& buffer : buffers) {
        if (buffer.table().time && buffer.now.step == step) return buffer.table().time;
    }
    return std::nullopt;
}

std::size_t LoadedStep::point_count() const {
    std::size_t count = 0;
    for (const PointSet& set : sets) count += set.count;
    return count;
}

std::vector<const LoadedBuffer*> LoadedStep::group_of(std::size_t buffer) const {
    const auto set =
        std::ranges::find_if(sets, [&](const PointSet& each) { return each.has_buffer(buffer); });
    std::vector<const LoadedBuffer*> group{&buffers[buffer]};
    for (std::size_t other = 0; other < buffers.size(); ++other) {
        const bool belongs =
            set != sets.end() ? set->has_buffer(other) : are_of_one_grid(buffers[buffer], buffers[other]);
        if (other != buffer && belongs && is_up_to_date(buffers[other])) group.push_back(&buffers[other]);
    }
    return group;
}

bool LoadedStep::is_current_in(const Series& newer) const {
    return stamps_at(newer, step) == stamps && newer.findings().size() == series->findings().size();
}

std::optional<Manifest::Finding> LoadedStep::finding() const {
    const auto is_here = [&](const Manifest::Finding& found) {
        const auto buffer = std::ranges::find(buffers, found.buffer, &LoadedBuffer::name);
        return found.step == step && buffer != buffers.end() && is_up_to_date(*buffer) && found.count > 0 &&
               found.index < buffer->table().count;
    };
    if (request.finding && is_here(*request.finding)) return request.finding;
    if (!series) return std::nullopt;
    std::optional<Manifest::Finding> shown;
    for (const Manifest::Finding& found : series->findings()) {
        const bool is_asked_for = !request.drawn.empty() && found.buffer == request.drawn.front();
        if (is_here(found) && (!shown || is_asked_for)) shown = found;
    }
    return shown;
}

}  // namespace mote
