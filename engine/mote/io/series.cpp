#include <fmt/ranges.h>

#include <set>
#include <utility>

#include <mote/core/detail/names.hpp>
#include <mote/io/recording.hpp>
#include <mote/io/roles.hpp>
#include <mote/io/series.hpp>

namespace mote {
namespace {

namespace fs = std::filesystem;

bool is_folder(const fs::path& path) {
    std::error_code unknown;
    return fs::is_directory(path, unknown);
}

/// Some paths that are scanned as one.
struct PathsOfPlace {
    std::vector<fs::path> paths;
    fs::path job;  ///< the folder that was given, if this is the recording of one of its ranks
    std::optional<std::uint64_t> rank;
};

bool is_a_recording(const fs::path& folder) {
    std::error_code unknown;
    return Manifest::is_in(folder) || fs::exists(folder / Manifest::watch_marker, unknown);
}

/// Returns the recordings of a job's ranks, in their order. They are the subfolders with a name such as
/// "rank-3" or "3" that a watched program has claimed.
std::vector<PathsOfPlace> ranks_in(const fs::path& folder) {
    std::vector<PathsOfPlace> ranks;
    if (is_a_recording(folder)) return ranks;
    std::error_code error;
    for (fs::directory_iterator next(folder, error); !error && next != fs::directory_iterator();
         next.increment(error)) {
        const std::string name = next->path().filename();
        const std::size_t number_at = name.find_last_not_of("0123456789") + 1;
        std::uint64_t rank = 0;
        if (std::error_code unknown; (number_at == 0 || name.find("rank") != std::string::npos) &&
                                     detail::parses(name.substr(number_at), rank) &&
                                     fs::exists(next->path() / Manifest::watch_marker, unknown))
            ranks.push_back({{next->path()}, folder, rank});
    }
    std::ranges::sort(ranks, {}, [](const PathsOfPlace& each) { return std::tie(each.rank, each.paths); });
    return ranks;
}

/// Splits paths into the things that they stand for. Each is a place of its own, unless they are numbered
/// files.
std::vector<PathsOfPlace> places_among(const std::vector<fs::path>& paths) {
    std::vector<fs::path> files = paths;
    std::erase_if(files, is_folder);
    const bool is_a_list = files.size() > 1 && are_numbered_steps(files);
    std::vector<PathsOfPlace> places;
    for (const fs::path& path : paths) {
        const std::vector<PathsOfPlace> ranks =
            is_folder(path) ? ranks_in(path) : std::vector<PathsOfPlace>();
        places.insert(places.end(), ranks.begin(), ranks.end());
        if (ranks.empty() && (!is_a_list || is_folder(path))) places.push_back({{path}});
    }
    if (is_a_list) places.push_back({files});
    return places;
}

/// Returns a table over the same shared rows as `live`, whose fields have their roles.
Table with_roles(const Table& live, const std::string& name, const ReadOptions& options) try {
    Table table{
        .name = name, .layout = live.layout, .count = live.count, .shape = live.shape, .shared = live.shared};
    assign_roles(table, options.position);
    return table;
} catch (const Malformed& fault) {
    throw InputError(fmt::format("read '{}'", name), fault.what());
}

fs::path without_last_slash(const fs::path& path) {
    return (fs::absolute(path).lexically_normal() / "").parent_path();
}

}  // namespace

Series Series::scan(const fs::path& path, const ReadOptions& options) {
    return scan_all({path}, options, nullptr);
}

Series Series::scan_together(const std::vector<fs::path>& paths, const ReadOptions& options) {
    return scan_all(paths, options, nullptr);
}

Series Series::rescanned(bool to_the_end) const {
    ReadOptions options = options_;
    if (to_the_end) options.index_bytes = ReadOptions().index_bytes;
    return scan_all(paths_, options, this);
}

bool Series::is_current() const {
    return std::ranges::all_of(
        places_, [](const Place& place) { return place.listing && place.listing->is_current(); });
}

bool Series::is_one_table() const {
    return kind_ == Kind::file && steps_.size() == 1 && tracks_.size() == 1 && share_indexed_ == 1;
}

Series Series::scan_all(const std::vector<fs::path>& paths, const ReadOptions& options,
                        const Series* earlier) {
    const std::vector<PathsOfPlace> places = places_among(paths);
    Series all;
    std::set<std::string> names;
    for (std::size_t i = 0; i < places.size(); ++i) {
        const bool is_known = earlier != nullptr && earlier->places_.size() == places.size();
        Series part =
            scan_place(places[i].paths, options, is_known ? earlier->places_[i].listing.get() : nullptr);
        part.places_.front().rank = places[i].rank;
        if (places[i].rank && part.steps_.empty() && places.size() > 1)
            part.remarks_.emplace_back("no step has been saved");
        if (places.size() == 1) {
            all = std::move(part);
            break;
        }
        const fs::path own = without_last_slash(places[i].paths.front());
        std::string name = part.kind_ == Kind::file ? stem_of(own) : own.filename().string();
        if (places[i].rank && paths.size() > 1)
            name.insert(0, without_last_slash(places[i].job).filename().string() + '/');
        if (!names.insert(name).second) name += fmt::format("-{}", i + 1);
        const bool is_named_by_its_file = part.kind_ == Kind::file && part.tracks_.size() == 1;
        if (is_named_by_its_file) part.tracks_.front().name = name;
        const std::string prefix = is_named_by_its_file || part.kind_ == Kind::list ? "" : name + '/';
        all.add_place(std::move(part), prefix);
    }
    if (paths.size() == 1 && places.size() > 1) {
        all.kind_ = Kind::recording;
        std::ranges::stable_sort(all.findings_, {}, &Manifest::Finding::step);
    }
    all.paths_ = paths;
    all.options_ = options;
    all.options_.progress = {};
    std::ranges::sort(all.steps_);
    all.steps_.erase(std::ranges::unique(all.steps_).begin(), all.steps_.end());
    return all;
}

Series Series::scan_place(const std::vector<fs::path>& paths, const ReadOptions& options,
                          const FileListing* earlier) {
    Series series;
    series.paths_ = paths;
    const fs::path& path = paths.front();
    series.kind_ = paths.size() > 1 ? Kind::list : Kind::file;
    if (is_folder(path)) series.kind_ = Kind::folder;
    try {
        if (series.kind_ == Kind::list) {
            series.take_listing(FileListing::of_files(paths, options, earlier));
        } else if (series.kind_ == Kind::file) {
            series.take_listing(FileListing::of_file(path, options, earlier));
        } else if (is_a_recording(path)) {
            series.take_manifest();
        } else {
            const std::vector<fs::path> files = data_files_in(path, options, series.remarks_);
            if (!files.empty() && extension_of(files.front()) == "npy" && !options.time_axis)
                series.kind_ = Kind::npy_folder;
            series.take_listing(FileListing::of_files(files, options, earlier));
        }
    } catch (const Malformed& fault) {
        throw InputError(fmt::format("read {}'{}'", is_folder(path) ? "the folder " : "", path.string()),
                         fault.what());
    }
    if (series.is_like_a_recording() && !series.run_) std::ranges::sort(series.tracks_, {}, &Track::name);
    return series;
}

void Series::add_place(Series part, const std::string& prefix) {
    for (Track& track : part.tracks_) {
        track.name.insert(0, prefix);
        if (std::ranges::count(tracks_, track.name, &Track::name) > 0)
            track.name += fmt::format("-{}", places_.size() + 1);
        for (auto& [step, entry] : track.entries) entry.folder = places_.size();
        tracks_.push_back(std::move(track));
    }
    for (const Manifest::Finding& finding : part.findings_)
        findings_.emplace_back(finding).buffer.insert(0, prefix);
    for (const std::string& remark : part.remarks_)
        remarks_.push_back(fmt::format("in {}, {}", part.path().string(), remark));
    steps_.insert(steps_.end(), part.steps_.begin(), part.steps_.end());
    half_written_.insert(half_written_.end(), part.half_written_.begin(), part.half_written_.end());
    share_indexed_ = std::min(share_indexed_, part.share_indexed_);
    opens_at_newest_ = opens_at_newest_ || part.is_a_folder();
    if (places_.empty()) format_ = part.format_;
    places_.emplace_back(part.places_.front()).prefix = prefix;
}

std::vector<Series::WatchedFolder> Series::watched_folders() const {
    std::vector<WatchedFolder> folders;
    for (std::size_t i = 0; i < places_.size(); ++i) {
        const Place& place = places_[i];
        if (!place.recording.empty() && !place.is_of_a_run)
            folders.push_back({i, place.recording, place.prefix, place.rank});
    }
    return folders;
}

std::optional<std::uint64_t> Series::rank_of(std::string_view buffer) const {
    const auto found =
        std::ranges::find_if(places_, [&](const Place& place) { return buffer.starts_with(place.prefix); });
    return found == places_.end() ? std::nullopt : found->rank;
}

std::shared_ptr<const Series> Series::with_live_step(const std::shared_ptr<const Series>& series,
                                                     const std::shared_ptr<const LiveStep>& live) {
    if (series->live_ == live) return series;
    const std::shared_ptr<const Series>& files = series->live_ ? series->without_live_ : series;
    if (!live) return files;
    const auto all = std::make_shared<Series>(*files);
    all->live_ = live;
    all->without_live_ = files;
    for (const LiveStep::Buffer& buffer : live->buffers) {
        const auto place = std::ranges::find(all->places_, buffer.folder, &Place::recording);
        if (place == all->places_.end()) continue;
        const std::string name = place->prefix + buffer.name;
        auto track = std::ranges::find(all->tracks_, name, &Track::name);
        if (track == all->tracks_.end())
            track = all->tracks_.insert(
                std::ranges::find_if(all->tracks_, [&](const Track& other) { return other.name > name; }),
                {name, {}});
        track->entries[buffer.step] = {.file = {buffer.name, buffer.name},
                                       .stamp = buffer.stamp,
                                       .folder = static_cast<std::size_t>(place - all->places_.begin()),
                                       .live = buffer.table};
        if (const auto at = std::ranges::lower_bound(all->steps_, buffer.step);
            at == all->steps_.end() || *at != buffer.step)
            all->steps_.insert(at, buffer.step);
    }
    return all;
}

void Series::add(const std::string& buffer, std::uint64_t step, Entry entry) {
    auto found = std::ranges::find(tracks_, buffer, &Track::name);
    if (found == tracks_.end()) found = tracks_.insert(found, {buffer, {}});
    if (const std::size_t most = is_like_a_recording() ? 256 : Trajectory::max_buffers; tracks_.size() > most)
        throw Malformed(fmt::format("it has more than {} buffers", most));
    if (const auto other = found->entries.find(step); other != found->entries.end())
        throw Malformed(fmt::format("'{}' and '{}' are both step {} of '{}'",
                                    excerpt(other->second.file.name), excerpt(entry.file.name), step,
                                    excerpt(buffer)));
    found->entries.emplace(step, std::move(entry));
    steps_.push_back(step);
}

void Series::take_manifest() {
    kind_ = Kind::recording;
    format_ = "recording";
    places_ = {{path()}};
    if (!Manifest::is_in(path()))
        return;  // a watched program has claimed the folder, and written nothing yet
    Manifest manifest = Manifest::read(path());
    places_.front().is_of_a_run = manifest.run.has_value();
    std::error_code unknown;
    // Put the marker's modification time into each stamp, because a program that is run again in an emptied
    // folder reuses the same file names.
    const auto begun = static_cast<std::int64_t>(
        fs::last_write_time(path() / Manifest::watch_marker, unknown).time_since_epoch().count());
    for (const auto& [number, step] : manifest.steps) {
        for (const Manifest::File& file : step.files)
            add(file.buffer, number, {file, fmt::format("{}/{}", file.name, begun)});
    }
    run_ = std::move(manifest.run);
    current_ = manifest.current;
    findings_ = std::move(manifest.findings);
}

void Series::take_listing(FileListing listing) {
    for (FileListing::Item& item : std::exchange(listing.items, {})) {
        const std::string buffer = item.entry.file.buffer;
        add(buffer, item.step, std::move(item.entry));
    }
    format_ = listing.format;
    has_own_steps_ = listing.has_own_steps;
    half_written_ = listing.half_written;
    remarks_.insert(remarks_.end(), listing.remarks.begin(), listing.remarks.end());
    if (const Trajectory* file = listing.single_file()) share_indexed_ = file->index().share;
    places_ = {{.listing = std::make_shared<const FileListing>(std::move(listing))}};
}

std::uint64_t Series::step_of_frame(std::int64_t frame) const {
    const auto count = std::ssize(steps_);
    std::ignore = step_of({});  // it says why, if there are none
    if (frame < -count || frame >= count)
        throw InputError(fmt::format("find frame {} in '{}'", frame, path().string()),
                         count == 1 ? "it has only frame 0"
                                    : fmt::format("it has {} frames, from 0 to {}", count, count - 1));
    return steps_[static_cast<std::size_t>(frame < 0 ? frame + count : frame)];
}

const Series::Track& Series::track(std::string_view buffer) const {
    return tracks_[detail::find_name("buffer", buffer, tracks_, &Track::name)];
}

void Series::require_a_step() const {
    if (!steps_.empty()) return;
    std::string cause =
        "it is a folder, and has neither a manifest.json, nor .npy files, nor numbered files that mote reads";
    if (!half_written_.empty())
        cause = fmt::format("'{}' is only half written", excerpt(half_written_.front()));
    if (kind_ == Kind::recording)
        cause = "the watched program has not written a step yet, or died before its first";
    throw InputError(fmt::format("read '{}'", path().string()), cause);
}

std::uint64_t Series::step_of(std::optional<std::uint64_t> step,
                              const std::optional<std::string>& buffer) const {
    require_a_step();
    std::vector<std::uint64_t> there = steps_;
    if (buffer)
        std::erase_if(there, [&entries = track(*buffer).entries](std::uint64_t each) {
            return !entries.contains(each);
        });
    const auto has = [&](std::uint64_t each) { return std::ranges::binary_search(there, each); };
    if (step && !has(*step)) {
        throw InputError(
            fmt::format("find step {}{} in '{}'", *step, buffer ? " of " + *buffer : "", path().string()),
            there.size() <= 8
                ? fmt::format("it has only step{} {}", there.size() == 1 ? "" : "s", fmt::join(there, ", "))
                : fmt::format("it has {} steps, from {} to {}", there.size(), there.front(), there.back()));
    }
    if (step) return *step;
    for (const Manifest::Finding& finding : findings_) {
        if (has(finding.step) && (!buffer || track(*buffer).name == finding.buffer)) return finding.step;
    }
    if (!opens_at_newest()) return there.front();
    if (!buffer && live_ && has(live_->step)) return live_->step;
    if (!buffer) return run_ && has(current_) ? current_ : there.back();
    return track(*buffer).last_step_up_to(step_of({})).value_or(there.front());
}

const Series::Track& Series::track_at(std::uint64_t step, const std::optional<std::string>& buffer) const {
    if (buffer) return track(*buffer);
    const auto has_step = [&](const Track& each) { return each.entries.contains(step); };
    for (const Manifest::Finding& finding : findings_) {
        const auto found = std::ranges::find(tracks_, finding.buffer, &Track::name);
        if (finding.step == step && found != tracks_.end() && has_step(*found)) return *found;
    }
    return *std::ranges::find_if(tracks_, has_step);
}

std::optional<std::uint64_t> Series::Track::last_step_up_to(std::uint64_t step) const {
    const auto after = entries.upper_bound(step);
    return after == entries.begin() ? std::nullopt : std::optional(std::prev(after)->first);
}

fs::path Series::path_of(const Entry& entry) const {
    return places_.at(entry.folder).recording / entry.file.name;
}

Table Series::read(const Entry& entry, const ReadOptions& options) const {
    ReadOptions all = options_;
    all.position = options.position;
    all.progress = options.progress;
    Table table = read_entry(entry, all);
    for (auto& [offset, categories] : table.categories) {
        if (steps_.size() > 1 || share_indexed_ < 1)
            categories = std::make_shared<const Categories>(
                Categories{categories->names, categories->are_words, true});
    }
    return table;
}

Table Series::read_entry(const Entry& entry, ReadOptions all) const {
    if (entry.trajectory) return entry.trajectory->read(entry.frame, entry.buffer, all);
    if (entry.live) return with_roles(*entry.live, path_of(entry), all);
    const Place& place = places_.at(entry.folder);
    if (place.is_of_a_run) return Recording::read_file(place.recording, entry.file, all);
    if (!entry.file.types.empty()) return read_recorded(place.recording, entry.file, all);

    all.index_bytes = ReadOptions().index_bytes;
    const std::shared_ptr<const Trajectory> file = Trajectory::open(path_of(entry), all);
    if (const Trajectory::Index& index = file->index(); index.frames.size() > 1 || index.buffers.size() > 1)
        throw InputError(fmt::format("read '{}'", file->path().string()),
                         "it has several frames or buffers, and the first and last files of its series have "
                         "one; open it alone");
    Table table = file->read(0, 0, all);
    table.remarks.insert(table.remarks.end(), file->index().remarks.begin(), file->index().remarks.end());
    return table;
}

Table Series::read(const std::optional<std::string>& buffer, std::optional<std::uint64_t> step,
                   const ReadOptions& options) const {
    const std::uint64_t number = step_of(step, buffer);
    return read(track_at(number, buffer).entries.at(number), options);
}

}  // namespace mote
