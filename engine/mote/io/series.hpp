#pragma once

#include <mote/core/detail/stopwatch.hpp>
#include <mote/io/file_listing.hpp>
#include <mote/io/read_table.hpp>

namespace mote {

/// An index of the buffers and steps of some data, as it was when it was scanned. The data is a recording, a
/// folder or a list of numbered files, a file with any number of frames, or several of those together.
class Series {
public:
    using Entry = StepEntry;
    enum class Kind : std::uint8_t {
        recording,
        npy_folder,  ///< it is treated as a recording is: its buffers are in alphabetical order
        folder,
        list,
        file,
        several,
    };

    /// One buffer, with its file at each step.
    struct Track {
        std::string name;
        std::map<std::uint64_t, Entry> entries;  ///< keyed by step, and never empty

        [[nodiscard]] std::optional<std::uint64_t> last_step_up_to(std::uint64_t step) const;
    };

    /// The recording of one watched process.
    struct WatchedFolder {
        std::size_t place;  ///< as in `Entry::folder`
        std::filesystem::path path;
        std::string prefix;                 ///< what stands before its buffers' names, such as "rank-1/"
        std::optional<std::uint64_t> rank;  ///< if it is one of a job's
    };
    /// One step of running programs, which is in memory that they share.
    struct LiveStep {
        struct Buffer {
            std::filesystem::path folder;
            std::string name;
            std::uint64_t step;  ///< it is an earlier one for a buffer that is not watched in every step
            std::string stamp;
            std::shared_ptr<const Table> table;
        };
        std::uint64_t step = 0;
        std::vector<Buffer> buffers;
        Stopwatch age;
    };

    /// Scans a file, or a folder, which may be empty. A folder of ranks stands for all of their recordings.
    /// The series keeps `options`, and reads its files with them.
    static Series scan(const std::filesystem::path& path, const ReadOptions& options = {});
    /// Scans several paths as one. Numbered files among them are steps. Otherwise the buffers of a folder, or
    /// of a file that has several, get its name in front, as in "run/pos".
    static Series scan_together(const std::vector<std::filesystem::path>& paths,
                                const ReadOptions& options = {});
    /// Scans again, without opening the files that have not changed. It also indexes more of a long file, or
    /// all that is left of it.
    [[nodiscard]] Series rescanned(bool to_the_end = false) const;
    /// Returns a series that has the buffers of `live`, which may be null, beside the files of `series`. Any
    /// live step that `series` had is left out.
    static std::shared_ptr<const Series> with_live_step(const std::shared_ptr<const Series>& series,
                                                        const std::shared_ptr<const LiveStep>& live);
    [[nodiscard]] const std::shared_ptr<const LiveStep>& live_step() const { return live_; }
    [[nodiscard]] std::vector<WatchedFolder> watched_folders() const;
    /// Returns the rank whose recording has a buffer, if the series is that of a job.
    [[nodiscard]] std::optional<std::uint64_t> rank_of(std::string_view buffer) const;
    /// Whether it is known that scanning again would find nothing new.
    [[nodiscard]] bool is_current() const;

    /// Returns the first of the paths that were scanned.
    [[nodiscard]] const std::filesystem::path& path() const { return paths_.front(); }
    [[nodiscard]] Kind kind() const { return kind_; }
    [[nodiscard]] bool is_like_a_recording() const {
        return kind_ == Kind::recording || kind_ == Kind::npy_folder;
    }
    [[nodiscard]] bool is_a_folder() const { return is_like_a_recording() || kind_ == Kind::folder; }
    [[nodiscard]] const std::string& format() const { return format_; }
    /// Whether it is one file with one frame and one buffer.
    [[nodiscard]] bool is_one_table() const;
    /// Whether it is a folder, into which a program may be writing, and so opens at its newest step.
    [[nodiscard]] bool opens_at_newest() const { return is_a_folder() || opens_at_newest_; }
    /// Whether the steps are numbers from the data or from its files' names, and do not merely count frames.
    [[nodiscard]] bool has_own_steps() const { return has_own_steps_; }
    /// Returns how much of its files has been indexed, from 0 to 1.
    [[nodiscard]] double share_indexed() const { return share_indexed_; }
    [[nodiscard]] const std::vector<std::string>& remarks() const { return remarks_; }
    [[nodiscard]] const std::optional<Manifest::Run>& run() const { return run_; }
    [[nodiscard]] const std::vector<Track>& tracks() const { return tracks_; }
    /// Returns the steps at which any buffer has a file, in ascending order.
    [[nodiscard]] const std::vector<std::uint64_t>& steps() const { return steps_; }
    [[nodiscard]] const std::vector<Manifest::Finding>& findings() const { return findings_; }
    /// Returns the names of the files that the scan left out because they were incomplete.
    [[nodiscard]] const std::vector<std::string>& half_written() const { return half_written_; }

    /// Chooses the step to read. A given `step` is returned if it exists, and otherwise this throws. The
    /// default is a step at which a watched condition held, or else a live step or a saved run's current one,
    /// or else the newest of a folder and the first of a file. A `buffer` that lacks that step, and has no
    /// finding of its own, gets its last step before it.
    [[nodiscard]] std::uint64_t step_of(std::optional<std::uint64_t> step,
                                        const std::optional<std::string>& buffer = {}) const;
    /// Returns the step of a frame. Frames count from 0, or back from the last one, which is -1.
    [[nodiscard]] std::uint64_t step_of_frame(std::int64_t frame) const;
    [[nodiscard]] const Track& track(std::string_view buffer) const;
    /// Returns the track of `buffer`. The default is the buffer in which a watched condition held at `step`,
    /// or else the first buffer that has that step.
    [[nodiscard]] const Track& track_at(std::uint64_t step, const std::optional<std::string>& buffer) const;

    [[nodiscard]] std::filesystem::path path_of(const Entry& entry) const;
    /// Reads a table. Of the options, it uses the position and the progress.
    [[nodiscard]] Table read(const Entry& entry, const ReadOptions& options) const;
    [[nodiscard]] Table read(const std::optional<std::string>& buffer, std::optional<std::uint64_t> step,
                             const ReadOptions& options) const;

private:
    /// One of the things that are shown together.
    struct Place {
        std::filesystem::path recording;  ///< it is empty for anything else, whose entries have whole paths
        bool is_of_a_run = false;
        std::shared_ptr<const FileListing> listing;
        std::string prefix;
        std::optional<std::uint64_t> rank;
    };

    static Series scan_all(const std::vector<std::filesystem::path>& paths, const ReadOptions& options,
                           const Series* earlier);
    static Series scan_place(const std::vector<std::filesystem::path>& paths, const ReadOptions& options,
                             const FileListing* earlier);
    void add(const std::string& buffer, std::uint64_t step, Entry entry);
    void add_place(Series part, const std::string& prefix);
    [[nodiscard]] Table read_entry(const Entry& entry, ReadOptions all) const;
    void require_a_step() const;
    void take_manifest();
    void take_listing(FileListing listing);

    std::vector<std::filesystem::path> paths_;
    ReadOptions options_;
    Kind kind_ = Kind::several;
    std::string format_;
    bool has_own_steps_ = true;
    bool opens_at_newest_ = false;  // whether any of several places does
    double share_indexed_ = 1;
    std::vector<Place> places_;
    std::vector<std::string> remarks_;
    std::optional<Manifest::Run> run_;
    std::uint64_t current_ = 0;
    std::vector<Track> tracks_;
    std::vector<std::uint64_t> steps_;
    std::vector<Manifest::Finding> findings_;
    std::vector<std::string> half_written_;
    std::shared_ptr<const LiveStep> live_;
    std::shared_ptr<const Series> without_live_;
};

}  // namespace mote
