#pragma once

#include <mote/sources/folder_follower.hpp>
#include <mote/viewer/viewer.hpp>

namespace mote {

/// Moves a viewer through time. The same commands pause, step and seek in a simulation, through its history,
/// and in a folder, through its files.
class Playback {
public:
    explicit Playback(Viewer& viewer) : viewer_(viewer) {}

    /// Call once a frame. It notices whether a folder is open, and shows any step of it that has been loaded.
    void update();
    /// Returns how many steps the coming frame should take, where a running simulation takes `substeps`.
    unsigned take_due_steps(unsigned substeps);

    /// Whether the simulation stands still. A folder always counts as paused, since it takes no steps.
    [[nodiscard]] bool is_paused() const { return is_paused_ || folder_; }
    void set_paused(bool paused) { is_paused_ = paused; }
    /// Pauses or resumes a simulation or a running program, and stops or plays a folder.
    void toggle_pause();
    /// Lets a running program take one step, and shows that.
    void step_program();
    /// Whether a single step has been asked for, and not yet taken.
    [[nodiscard]] bool has_step_due() const { return steps_due_ > 0; }

    /// Pauses, and goes one step on. In a simulation's past it replays that step, so later ones are kept.
    void step_forward();
    void step_back();
    /// Pauses, and goes to a step. A folder's step appears once it has been loaded.
    void seek(std::uint64_t step);

    /// The open folder, for the commands that only a folder has. It is null if none is open.
    [[nodiscard]] FolderFollower* folder() { return folder_.get(); }

private:
    void follow_source();
    /// Returns the programs that are writing the open folder, or null if none is attached.
    [[nodiscard]] RunningPrograms* attached_programs() const;

    Viewer& viewer_;
    std::unique_ptr<FolderFollower> folder_;
    std::uint64_t layout_version_ = 0;  // of the source that `folder_` is for
    bool is_paused_ = false;
    unsigned steps_due_ = 0;
};

}  // namespace mote
