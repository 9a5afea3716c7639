#pragma once

// Requests to show something. Making one reads the files, and needs neither CUDA nor OpenGL, so any thread
// can do it. `Viewer::open` then carries it out.

#include <functional>
#include <variant>

#include <mote/io/recording.hpp>
#include <mote/sim/scene.hpp>
#include <mote/sources/loaded_step.hpp>
#include <mote/viewer/mapped_state.hpp>

namespace mote {

/// A step of a recorded run, as a table for each buffer of the state.
struct SavedState {
    std::uint64_t step = 0;
    std::map<std::string, Table> now;
    std::map<std::string, Table> before;  ///< It is empty if the step before was not saved.
    std::vector<std::string> parameters;

    /// Copies the tables into a simulation's buffers. If they do not match, it throws, perhaps halfway.
    void restore(const MappedState& mapped) const;
};

/// A request to run a scene, from its start or from a saved step.
struct SceneRequest {
    const SceneType* type = nullptr;
    SceneSettings settings;  ///< A count of 0 asks for the count that suits the machine.
    std::shared_ptr<const SavedState> saved;

    /// Asks for the default scene, with its default parameters.
    static SceneRequest of_default(std::size_t count);
    /// Asks for the scene that shows a planted fault.
    static SceneRequest of_planted(PlantedFault fault);
    /// Turns `base` into a request to run a live kernel.
    static SceneRequest of_kernel(std::shared_ptr<const live::Kernel> kernel, SceneRequest base);
    static SceneRequest of_recording(const Recording& recording, std::optional<std::uint64_t> step_number,
                                     const Progress& progress);
};

/// A request to show any source that is not a scene.
struct SourceRequest {
    /// The number of its points, so that mote can refuse too many before it allocates anything.
    std::size_t point_count = 0;
    /// Makes the source, with its buffers in a memory mode's memory.
    std::function<std::unique_ptr<Source>(const Memory& memory)> create;

    static SourceRequest of_table(Table table);
    static SourceRequest of_step(const std::shared_ptr<const LoadedStep>& loaded);
};

using LoadRequest = std::variant<SceneRequest, SourceRequest>;

/// Reads a step of a series, which may be null, and adds the files of `step` to it. A single saved run
/// becomes a scene that can go on, unless some of its buffers are asked for.
LoadRequest read_series(const std::shared_ptr<const Series>& series, const StepRequest& step,
                        const Progress& progress);

/// Paths that are to be shown together, split by whether they make a Series or are plain tables.
struct SortedPaths {
    std::vector<std::filesystem::path> with_steps;
    std::vector<std::filesystem::path> tables;
};
SortedPaths sort_paths(const std::vector<std::filesystem::path>& paths, const ReadOptions& options);

/// How much of a long text trajectory is indexed before its first frame is shown. The rest follows meanwhile.
inline constexpr std::size_t first_index_bytes = std::size_t{32} << 20;

/// Reads files and folders, to be shown together in a window.
LoadRequest read_paths(const std::vector<std::filesystem::path>& paths, ReadOptions options = {});

PlantedFault planted_named(std::string_view name);
/// Returns the words with which a recording's `origin` begins if its run had that fault.
std::string origin_of(PlantedFault fault);

/// Returns the folder that a path stands for, if it is a folder or a recording's manifest.
std::optional<std::filesystem::path> recording_at(const std::filesystem::path& path);

}  // namespace mote
