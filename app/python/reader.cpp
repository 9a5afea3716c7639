// The program behind `mote.open` in Python, which answers the requests that arrive on its standard input.
//
// It is a process of its own, so that its HDF5 cannot clash with that of h5py. It is not a command of `mote`,
// so that it starts on a machine that has no OpenGL.
#include <algorithm>
#include <deque>

#include <mote/core/error.hpp>
#include <mote/inspect/layout_text.hpp>
#include <mote/io/buffer_names.hpp>
#include <mote/io/roles.hpp>
#include <mote/io/series.hpp>

#include "python/request.hpp"

namespace mote::app {
namespace {

/// Returns a function that ends long work when Python has stopped waiting for it.
Progress until_abandoned(const Request& request) {
    return [&request](double) {
        if (request.is_abandoned()) throw Error("go on", "Python has stopped waiting");
    };
}

Series scan_for(const Request& request) {
    const Json& asked = request.members;
    ReadOptions options{request.text("layout"), request.text("position")};
    options.offset = asked.value("offset", std::size_t{0});
    options.shape = asked.value("shape", std::vector<std::size_t>());
    options.pitch = asked.value("pitch", std::size_t{0});
    if (asked.contains("time_axis")) options.time_axis = asked["time_axis"].get<std::size_t>();
    options.is_transposed = asked.value("transpose", false);
    options.progress = until_abandoned(request);
    std::vector<std::filesystem::path> paths;
    for (const Json& path : asked.at("paths")) paths.push_back(path_from(path));
    return Series::scan_together(paths, options);
}

/// Whether a file that has the step was written after it was indexed. The old index would misread it.
bool has_changed(const Series& series, std::uint64_t step) {
    const auto is_rewritten = [&](const Series::Track& track) {
        const auto entry = track.entries.size() == 1 ? track.entries.begin() : track.entries.find(step);
        const Trajectory* file = entry != track.entries.end() ? entry->second.trajectory.get() : nullptr;
        return file != nullptr && stamp_of(file->path()) != file->index().version;
    };
    return std::ranges::any_of(series.tracks(), is_rewritten) && !series.is_current();
}

/// Keeps the indexes of the last few things that were read. Each request says how to open its data, so Python
/// never has to close anything.
class RecentSeries {
public:
    const Series& series_for(const Request& request) {
        constexpr std::size_t most = 16;
        const std::uint64_t id = request.members.at("id");
        if (const auto found = std::ranges::find(recent_, id, &Entry::first); found != recent_.end()) {
            Series& series = found->second;
            if (has_changed(series, request.members.at("step"))) series = series.rescanned(true);
            return series;
        }
        recent_.emplace_front(id, scan_for(request));
        if (recent_.size() > most) recent_.pop_back();
        return recent_.front().second;
    }

private:
    using Entry = std::pair<std::uint64_t, Series>;
    std::deque<Entry> recent_;
};

Json offsets_of(const Components& components) {
    Json offsets = Json::array();
    for (const Field& field : components) offsets.push_back(field.offset);
    return offsets;
}

Json describe_table(const std::string& name, const Table& table) {
    Json fields = Json::array();
    for (const Field& field : table.layout.fields) {
        Json& added = fields.emplace_back(
            Json{{"name", field.name}, {"type", to_string(field.type)}, {"offset", field.offset}});
        if (const auto found = table.categories.find(field.offset);
            found != table.categories.end() && found->second->are_words)
            added["words"] = found->second->names;
    }
    return {
        {"name", name},
        {"fields", fields},
        {"stride", table.layout.stride},
        {"shape", table.shape.empty() ? std::vector{table.count} : table.shape},
        {"is_named", table.is_named},
        {"are_fields_an_axis", table.are_fields_an_axis},
        {"position",
         names_other_vectors(name) || names_a_cell(name) ? Json::array() : offsets_of(table.position)},
        {"is_named_as_positions", table.is_own_set || (names_positions(name) && !names_another_time(name))},
        {"is_named_as_velocities", names_velocities(name) && !names_another_time(name)},
        {"velocity", offsets_of(table.velocity)},
        {"time", table.time ? Json(*table.time) : Json()},
        {"cell", table.cell ? Json(*table.cell) : Json()},
        {"remarks", table.remarks}};
}

/// Returns a buffer's name, or nothing if it is a file's only one and is merely called after that file.
std::string own_name_of(const Series& series, const Series::Track& track) {
    const std::shared_ptr<const Trajectory>& file = track.entries.begin()->second.trajectory;
    const bool is_whole_file =
        series.kind() == Series::Kind::file && file && file->index().buffers.front().name.empty();
    return is_whole_file ? "" : track.name;
}

/// Answers with a description of each buffer that has the step, and then with their rows.
void send_step(const Series& series, const Request& request) {
    const std::uint64_t step = series.step_of(request.members.at("step").get<std::uint64_t>());
    std::vector<Table> tables;
    Json buffers = Json::array();
    for (const Series::Track& track : series.tracks()) {
        // In a recording, a buffer with one step may have changed in all the steps that were not saved.
        const bool is_constant = track.entries.size() == 1 && series.kind() != Series::Kind::recording;
        const auto entry = is_constant ? track.entries.begin() : track.entries.find(step);
        if (entry == track.entries.end()) continue;
        tables.push_back(series.read(
            entry->second, {.position = request.text("position"), .progress = until_abandoned(request)}));
        std::erase(tables.back().remarks, no_positions_remark);  // only a picture needs positions
        buffers.push_back(describe_table(own_name_of(series, track), tables.back()));
    }
    request.answer({{"buffers", buffers}});
    for (const Table& table : tables) request.append({table.data(), table.count * table.layout.stride});
}

void answer_requests() {
    const watching::Descriptor requests(dup(STDIN_FILENO));
    RecentSeries recent;
    while (const std::optional<Request> request = Request::receive(requests)) {
        try {
            const Series& series = recent.series_for(*request);
            if (request->members.contains("step")) {
                send_step(series, *request);
            } else {
                std::ignore = series.step_of({});  // it says why, if there is no step
                request->answer(
                    {{"steps", series.steps()}, {"format", series.format()}, {"remarks", series.remarks()}});
            }
        } catch (const std::exception& failure) {
            request->refuse(failure);
        }
    }
}

}  // namespace
}  // namespace mote::app

int main() try { mote::app::answer_requests(); } catch (const std::exception& failure) {
    std::fprintf(stderr, "mote: %s\n", failure.what());
    return 3;
}
