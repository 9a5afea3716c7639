#pragma once

// The interface to a data file of any format.

#include <mote/io/data_file.hpp>
#include <mote/io/read_options.hpp>
#include <mote/io/table.hpp>

namespace mote {

/// A data file, seen as a list of frames. A frame is one moment of a simulation, and has a Table for each of
/// its buffers. A plain table is one frame with one buffer.
///
/// Each format has a subclass, whose constructor fills in the index without reading the data. The index never
/// changes afterwards, so any number of threads may read frames.
class Trajectory {
public:
    static constexpr std::size_t max_frames = 1'000'000;
    static constexpr std::size_t max_buffers = 4096;

    struct Frame {
        std::optional<std::uint64_t> step;  ///< the simulation's own number for it
        std::optional<double> time;
        std::vector<std::size_t> buffers;  ///< the indices of those that it has; if empty, it has them all
        std::size_t end = 0;               ///< in a text file, the offset at which it ends
    };
    struct Buffer {
        std::string name;          ///< it is empty if the format has only one buffer
        bool is_constant = false;  ///< true if all frames have the same values
    };
    struct Index {
        std::string format;
        std::vector<Buffer> buffers{{}};  ///< the one that is most worth looking at comes first
        std::vector<Frame> frames;
        std::vector<std::string> remarks;
        std::vector<std::filesystem::path> other_files;  ///< the files in which the rest of its data is
        std::string version;                             ///< it changes when the frames' contents do
        double share = 1;                                ///< how much of the file has been indexed
        bool may_grow = false;                           ///< true if programs append frames to this format
        bool is_waiting = false;                         ///< true if one of `other_files` is unfinished
        bool is_of_arrays = false;                       ///< true if --time-axis and --transpose apply
    };

    /// Detects a file's format from its contents, and indexes it. This and the other public functions throw
    /// an InputError that names the file, the place and the cause.
    static std::shared_ptr<const Trajectory> open(const std::filesystem::path& path,
                                                  const ReadOptions& options = {});

    Trajectory(const Trajectory&) = delete;
    Trajectory& operator=(const Trajectory&) = delete;
    virtual ~Trajectory() = default;

    [[nodiscard]] const std::filesystem::path& path() const { return file_.path(); }
    [[nodiscard]] const Index& index() const { return index_; }

    /// Reads one buffer of one frame. Of the options, it uses those that are about columns, and the progress.
    [[nodiscard]] Table read(std::size_t frame, std::size_t buffer, const ReadOptions& options) const;
    /// Returns the file as it is now. If it has only grown, the frames that are known are not indexed again.
    [[nodiscard]] std::shared_ptr<const Trajectory> continued(const ReadOptions& options) const;

protected:
    Trajectory(DataFile file, std::string format);

    /// Reads a table, without giving its columns their roles. It throws Malformed on bad input.
    [[nodiscard]] virtual Table read_frame(std::size_t frame, std::size_t buffer,
                                           const ReadOptions& options) const = 0;
    /// Returns a copy with the frames that have been appended, or null if the file must be opened anew.
    [[nodiscard]] virtual std::shared_ptr<const Trajectory> grown(const ReadOptions& /*options*/) const {
        return nullptr;
    }

    /// These append to the index, and throw Malformed at its limits. `buffer_called` adds only a new name.
    Frame& add_frame(Frame frame);
    std::size_t buffer_called(const std::string& name);

    DataFile file_;
    Index index_;
};

}  // namespace mote
