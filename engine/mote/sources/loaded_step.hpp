#pragma once

#include <mote/io/series.hpp>
#include <mote/scene/framing.hpp>
#include <mote/scene/point_set.hpp>

namespace mote {

class RunningPrograms;

/// One file of a folder, read into host memory.
struct LoadedTable {
    std::uint64_t step = 0;
    std::string stamp;  ///< It changes if the file is replaced.
    std::shared_ptr<const Table> table;
    std::optional<std::string> position;  ///< The --position option that the file was read with.
};

/// One buffer of a folder, at the step that is shown and at the one before.
struct LoadedBuffer {
    std::string name;
    LoadedTable now;     ///< The buffer's last file up to the step that is shown, or else its first file.
    LoadedTable before;  ///< It has no table unless the file before has the same size and layout.
    std::optional<std::size_t> folder;  ///< Which of the folders it is from. A file given alone has none.
    bool is_constant = true;            ///< Whether it has only one file, which then holds for every step.

    /// Its name without what it shares with its set's, so that "heat" serves for "heat_rank0" and
    /// "heat_rank1".
    std::string short_name;

    [[nodiscard]] const Table& table() const { return *now.table; }
    [[nodiscard]] Elements elements() const { return elements_at(table().data()); }
    /// Does the same, but takes the rows to be at `rows`. That spares a download where only the names matter.
    [[nodiscard]] Elements elements_at(const std::byte* rows) const;
};

/// Says which step of a folder to load, and what to draw.
struct StepRequest {
    std::optional<std::uint64_t> step;
    /// The buffers to draw. The default is every buffer that seems to hold positions.
    std::vector<std::string> drawn;
    std::optional<std::string> position;  ///< The columns of those buffers' positions, as for --position.
    std::optional<Manifest::Finding> finding;         ///< An element to show, if this is its step.
    std::vector<std::shared_ptr<const Table>> files;  ///< Files that are shown beside every step.
    bool with_step_before = true;
    std::shared_ptr<const Series> against;  ///< Another run, from which each point's difference is computed.
    /// If it is set, programs that are still running are attached to.
    std::shared_ptr<RunningPrograms> programs;
};

/// Every buffer of some files and folders at one step, in host memory. Loading one needs neither CUDA nor
/// OpenGL, so any thread can do it.
struct LoadedStep {
    /// Wraps a single file, as one buffer named "rows".
    static LoadedStep of_table(Table table);
    /// Reads a step of a folder, or takes only the request's files if `series` is null. Files that `earlier`
    /// has read are not read again.
    static LoadedStep open(std::shared_ptr<const Series> series, const StepRequest& request,
                           const LoadedStep* earlier = nullptr, const Progress& progress = {});
    /// Reads another step in the same way, without the one before it.
    [[nodiscard]] LoadedStep at(std::uint64_t other_step) const;

    /// Returns this step with a listing in which all frames of a long file are known.
    [[nodiscard]] LoadedStep with_whole_index() const;

    /// The simulation's time at this step, if its files give it.
    [[nodiscard]] std::optional<double> time() const;
    /// The steps that there are. Files have only step 0.
    [[nodiscard]] std::vector<std::uint64_t> steps() const {
        return series ? series->steps() : std::vector<std::uint64_t>{0};
    }
    /// Whether the step is worth naming. It is not in a file that has one frame and no number for it.
    [[nodiscard]] bool has_steps() const {
        return series &&
               (series->has_own_steps() || series->steps().size() > 1 || series->share_indexed() < 1);
    }
    [[nodiscard]] std::size_t point_count() const;
    /// Whether a buffer's values are those of this step, and not left over from another.
    [[nodiscard]] bool is_up_to_date(const LoadedBuffer& buffer) const {
        return buffer.is_constant || buffer.now.step == step;
    }
    /// Returns a buffer, and then the others that describe the same points or cells at this step.
    [[nodiscard]] std::vector<const LoadedBuffer*> group_of(std::size_t buffer) const;
    /// Whether loading this step from a newer listing of the folder would give the same result.
    [[nodiscard]] bool is_current_in(const Series& newer) const;
    /// Returns the request's or the watched program's finding that this step shows, if there is one.
    [[nodiscard]] std::optional<Manifest::Finding> finding() const;

    std::shared_ptr<const Series> series;  ///< The folder's listing. It is null if there are only files.
    StepRequest request;
    std::uint64_t step = 0;
    std::vector<LoadedBuffer> buffers;  ///< The first is the one that is most worth looking at.
    std::vector<PointSet> sets;
    std::optional<SimulationCell> cell;
    std::vector<std::string> problems;  ///< Why some buffers could not be read.
    std::vector<std::string> remarks;   ///< Why some buffers are not part of their sets at this step.
    std::vector<std::string> stamps;    ///< The stamps of the step's files.
};

}  // namespace mote
