#include <fmt/format.h>

#include <set>
#include <utility>

#include <mote/core/detail/names.hpp>
#include <mote/io/recording.hpp>
#include <mote/io/series.hpp>

namespace mote {
namespace {

namespace fs = std::filesystem;

bool is_folder(const fs::path& path) {
    std::error_code unknown;
    return fs::is_directory(path, unknown);
}

/// Splits paths into the things that they stand for. Each is a place of its own, unless they are numbered
/// files.
std::vector<std::vector<fs::path>> places_among(const std::vector<fs::path>& paths) {
    std::vector<fs::path> files = paths;
    std::erase_if(files, is_folder);
    const bool is_a_list = files.size() > 1 && are_numbered_steps(files);
    std::vector<std::vector<fs::path>> places;
    for (const fs::path& path : paths) {
        if (!is_a_list || is_folder(path)) places.push_back({path});
    }
    if (is_a_list) places.push_back(files);
    return places;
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
    const std::vector<std::vector<fs::path>> places = places_among(paths);
    Series all;
    std::set<std::string> names;
    for (std::size_t i = 0; i < places.size(); ++i) {
        const bool is_known = earlier != nullptr && earlier->places_.size() == places.size();
        Series part = scan_place(places[i], options, is_known ? earlier->places_[i].listing.get() : nullptr);
        if (places.size() == 1) {
            all = std::move(part);
            break;
        }
        const fs::path own = (fs::absolute(places[i].front()).lexically_normal() / "").parent_path();
        std::string name = part.kind_ == Kind::file ? stem_of(own) : own.filename().string();
        if (!names.insert(name).second) name += fmt::format("-{}", i + 1);
        const bool is_named_by_its_file = part.kind_ == Kind::file && part.tracks_.size() == 1;
        if (is_named_by_its_file) part.tracks_.front().name = name;
        const std::string prefix = is_named_by_its_file || part.kind_ == Kind::list ? "" : name + '/';
        all.add_place(std::move(part), prefix);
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
        } else if (std::error_code unknown;
                   Manifest::is_in(path) || fs::exists(path / Manifest::watch_marker, unknown)) {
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
    if (series.kind_ <= Kind::npy_folder && !series.run_) std::ranges::sort(series.tracks_, {}, &Track::name);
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
    opens_at_newest_ = opens_at_newest_ || part.kind_ <= Kind::folder;
    if (places_.empty()) format_ = part.format_;
    places_.push_back(part.places_.front());
}

void Series::add(const std::string& buffer, std::uint64_t step, Entry entry) {
    auto found = std::ranges::find(tracks_, buffer, &Track::name);
    if (found == tracks_.end()) found = tracks_.insert(found, {buffer, {}});
    if (const std::size_t most = kind_ <= Kind::npy_folder ? 256 : Trajectory::max_buffers;
        tracks_.size() > most)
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

std::uint64_t Series::step_of(std::optional<std::uint64_t> step,
                              const std::optional<std::string>& buffer) const {
    if (std::error_code unknown; steps_.empty() && fs::exists(path() / Manifest::watch_marker, unknown))
        throw InputError(fmt::format("read '{}'", path().string()),
                         "the watched program has not written a step yet, or died before its first");
    if (steps_.empty()) {
        throw InputError(fmt::format("read '{}'", path().string()),
                         half_written_.empty()
                             ? "it is a folder, and has neither a manifest.json, nor .npy files, nor "
                               "numbered files that mote reads"
                             : fmt::format("'{}' is only half written", excerpt(half_written_.front())));
    }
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
