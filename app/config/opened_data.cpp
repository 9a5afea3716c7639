#include "config/opened_data.hpp"

#include <fmt/core.h>

#include <mote/sources/all_points.hpp>
#include <mote/viewer/load_request.hpp>

#include "common/standard_streams.hpp"

namespace mote::app {
namespace {

/// Prints where the latest run is, if the folder has several. A watched program that is run again records in
/// a subfolder of its first recording.
void mention_later_run(const std::filesystem::path& folder) {
    const auto run_folder = [&](int run) { return folder / fmt::format("run-{}", run); };
    int last = 1;
    for (std::error_code unknown;
         std::filesystem::exists(run_folder(last + 1) / Manifest::watch_marker, unknown) ||
         std::filesystem::is_symlink(run_folder(last + 1) / Manifest::job_marker, unknown);)
        ++last;
    if (last > 1)
        print_message("mote: this is the first run in that folder; the latest is in '{}'.\n",
                      run_folder(last).string());
    // Ranks that mote did not know as such have recorded as later runs, and their findings must not go
    // unseen.
    for (int run = 2; run <= last; ++run) {
        try {
            for (const Manifest::Finding& found : Manifest::read(run_folder(run)).findings)
                print_message("mote: '{}' has a finding in {} at step {}.\n", run_folder(run).string(),
                              excerpt(found.buffer), found.step);
        } catch (const InputError&) {  // NOLINT(bugprone-empty-catch): it is reported if that run is opened
        }
    }
}

}  // namespace

OpenedData::OpenedData(const std::vector<std::string>& paths, FileOptions options, Need need)
    : options_(std::move(options)) {
    std::vector<std::filesystem::path> places;
    for (const std::string& path : paths) {
        const std::optional<std::filesystem::path> folder = recording_at(path);
        if (folder) mention_later_run(*folder);
        places.push_back(folder.value_or(path));
    }
    ReadOptions reading = options_.for_reading();
    reading.progress = progress_on_terminal("finding the frames");
    if (need == Need::chosen_frame && !options_.step && options_.frame_number().value_or(0) == 0)
        reading.index_bytes = first_index_bytes;
    series_ = std::make_shared<const Series>(Series::scan_together(places, reading));
    const std::string name = paths.size() == 1 ? paths.front() + ": " : "";
    for (const std::string& remark : series_->remarks()) print_message("mote: {}{}.\n", name, remark);
}

std::optional<std::uint64_t> OpenedData::asked_step() const {
    const Series& all = *series_;
    if (all.is_one_table()) {
        const Trajectory::Index& index = all.tracks().front().entries.begin()->second.trajectory->index();
        if ((options_.buffer && index.buffers.front().name.empty()) ||
            (options_.step && !all.has_own_steps()))
            throw InputError(fmt::format("use --buffer or --step on '{}'", all.path().string()),
                             "it is a single table, not a recording");
    }
    const std::optional<std::int64_t> frame = options_.frame_number();
    return frame ? all.step_of_frame(*frame) : options_.step_number();
}

Table OpenedData::read() const {
    Table table = series_->read(track().entries.at(step()), options_.for_reading());
    print_remarks(table);
    return table;
}

Table OpenedData::read_points() const {
    const bool is_of_one_buffer = series_->tracks().size() == 1 || series_->is_like_a_recording();
    if (is_of_one_buffer || options_.position) return read();
    StepRequest request{.step = step(), .with_step_before = false};
    if (options_.buffer) request.drawn = {*options_.buffer};
    const LoadedStep loaded = LoadedStep::open(series_, request, nullptr, options_.for_reading().progress);
    if (!loaded.problems.empty())
        throw InputError("start from all of its buffers", "mote " + loaded.problems.front());
    Table table = all_points_of(loaded);
    print_remarks(table);
    return table;
}

void print_remarks(const Table& table) {
    for (const std::string& remark : table.remarks) print_message("mote: {}: {}.\n", table.name, remark);
}

}  // namespace mote::app
