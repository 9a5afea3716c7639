#pragma once

// Works out which buffers and steps some files hold. docs/formats.md gives the rules.

#include <map>

#include <mote/io/manifest.hpp>
#include <mote/io/trajectory.hpp>

namespace mote {

/// The place of one buffer at one step.
struct StepEntry {
    Manifest::File file;     ///< its `types` are empty unless a manifest lists it
    std::string stamp;       ///< a text that changes whenever the values may have
    std::size_t folder = 0;  ///< which of the folders or files that are shown together it belongs to

    /// The opened file, with the frame and the buffer in it. It is null if the file is to be opened when it
    /// is read, and then must have only one of each.
    std::shared_ptr<const Trajectory> trajectory;
    std::size_t frame = 0;
    std::size_t buffer = 0;

    /// The rows, if a running program has shared them, and no file holds them. Their fields have no roles
    /// yet.
    std::shared_ptr<const Table> live;
};

/// The result of listing files. It also remembers what it found out about each, for the next listing.
class FileListing {
public:
    struct Item {
        std::uint64_t step = 0;
        StepEntry entry;  ///< its `file` has the buffer's name and the file's path
    };

    /// Lists the frames of one file, which throws an InputError if it cannot be opened.
    static FileListing of_file(const std::filesystem::path& path, const ReadOptions& options,
                               const FileListing* earlier);
    /// Lists files whose names have step numbers, and any that hold for all steps.
    static FileListing of_files(std::vector<std::filesystem::path> paths, const ReadOptions& options,
                                const FileListing* earlier);

    std::vector<Item> items;  ///< the buffers first appear in the order of their interest
    std::string format;       ///< that of the first file
    std::vector<std::string> remarks;
    std::vector<std::string> half_written;  ///< the names of files that were left out as incomplete
    bool has_own_steps = false;             ///< false if the steps only count the frames

    /// Returns the opened file, if this is the listing of a single one.
    [[nodiscard]] const Trajectory* single_file() const { return single_file_.get(); }
    /// Whether listing a single file again would give the same result.
    [[nodiscard]] bool is_current() const;

private:
    class Builder;
    struct Known {
        std::string stamp;
        std::shared_ptr<const Trajectory> trajectory;
        std::optional<std::string>
            fault;  ///< why it is not whole, or empty if it is; unset until it is checked
    };

    std::shared_ptr<const Trajectory> single_file_;
    std::map<std::filesystem::path, Known> known_;
};

/// Returns the files of a folder that hold data. If any are .npy files, those are all; `remarks` then names
/// the other series that there are.
std::vector<std::filesystem::path> data_files_in(const std::filesystem::path& folder,
                                                 const ReadOptions& options,
                                                 std::vector<std::string>& remarks);

/// Whether some of these files are named as steps of one buffer, as frame_1.vtk and frame_2.vtk are.
bool are_numbered_steps(const std::vector<std::filesystem::path>& paths);

}  // namespace mote
