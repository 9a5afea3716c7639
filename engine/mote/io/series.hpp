#pragma once

#include <mote/io/manifest.hpp>
#include <mote/io/read_table.hpp>

namespace mote {

/// The buffers and steps that a folder has at one moment: a recording, or plain .npy files with numbers in
/// their names.
class Series {
public:
    struct Entry {
        Manifest::File file;  ///< a plain file has no types
        std::string stamp;    ///< changes if the file is replaced
    };
    struct Track {
        std::string name;
        std::map<std::uint64_t, Entry> entries;  ///< by step, and never empty

        [[nodiscard]] std::optional<std::uint64_t> last_step_up_to(std::uint64_t step) const;
    };

    /// Files that `earlier` found whole are not opened again. The folder may be empty.
    static Series scan(const std::filesystem::path& folder, const Series* earlier = nullptr);

    [[nodiscard]] const std::filesystem::path& folder() const { return folder_; }
    [[nodiscard]] const std::optional<Manifest::Run>& run() const { return run_; }
    [[nodiscard]] const std::vector<Track>& tracks() const { return tracks_; }
    /// Those that any buffer has, in order.
    [[nodiscard]] const std::vector<std::uint64_t>& steps() const { return steps_; }
    [[nodiscard]] const std::vector<Manifest::Finding>& findings() const { return findings_; }
    [[nodiscard]] const std::vector<std::string>& half_written() const { return half_written_; }

    /// `step` if it is there. Without one: where a condition held, a run's current step, or the newest.
    [[nodiscard]] std::uint64_t step_of(std::optional<std::uint64_t> step,
                                        const std::optional<std::string>& buffer = {}) const;
    [[nodiscard]] const Track& track(std::string_view buffer) const;
    /// Without a name, the buffer in which a condition held at that step, or else its first.
    [[nodiscard]] const Track& track_at(std::uint64_t step, const std::optional<std::string>& buffer) const;

    [[nodiscard]] Table read(const Entry& entry, const ReadOptions& options) const;
    [[nodiscard]] Table read(const std::optional<std::string>& buffer, std::optional<std::uint64_t> step,
                             const ReadOptions& options) const;

private:
    void add(const std::string& buffer, std::uint64_t step, Entry entry);
    void scan_manifest();
    void scan_files(const Series* earlier);

    std::filesystem::path folder_;
    std::optional<Manifest::Run> run_;
    std::uint64_t current_ = 0;
    std::vector<Track> tracks_;
    std::vector<std::uint64_t> steps_;
    std::vector<Manifest::Finding> findings_;
    std::vector<std::string> half_written_;
};

}  // namespace mote
