#pragma once

#include <span>

#include <mote/core/detail/trace.hpp>
#include <mote/viewer/frame.hpp>

namespace mote::app {

/// Runs the five phases of `Viewer::frame` one at a time, and records the calls that each makes. It really
/// holds the mapping between two phases. If anything else needs the buffers meanwhile, the rest of the frame
/// runs first.
class FrameStepper {
public:
    struct PhaseRecord {
        std::vector<detail::Trace::Call> calls;
        double milliseconds = 0;  ///< The time until the GPU had finished too.
    };

    explicit FrameStepper(Viewer& viewer);
    FrameStepper(const FrameStepper&) = delete;
    FrameStepper& operator=(const FrameStepper&) = delete;
    ~FrameStepper();

    /// Runs the next phase. If that is the first, it begins a frame of `substeps` steps at that size. After
    /// `unregister`, it registers the VBOs instead.
    void run_phase(unsigned substeps, Extent size);
    /// Unregisters the VBOs, between two frames. Anything else that maps them registers them again.
    void unregister(Extent size);
    [[nodiscard]] bool can_unregister() const;
    [[nodiscard]] bool is_unregistered() const;
    /// Returns the calls of the unregistering, or of the registering that this frame began with, or null.
    [[nodiscard]] const PhaseRecord* registration_record() const;
    /// Draws without stepping. In the middle of a frame it shows the last picture, since OpenGL may not touch
    /// the buffers.
    void show_still(const Target& target);
    /// Runs a whole frame, as `Viewer::frame` does, but with any misuse of the mapping that is planted.
    void run_frame(unsigned steps, const Target& target);

    /// The phases that have run, of the frame that is open or has just ended.
    [[nodiscard]] std::span<const PhaseRecord> phases() const;
    [[nodiscard]] bool is_open() const { return open_ != nullptr; }
    [[nodiscard]] bool has_run(FramePhase phase) const {
        return phases().size() > static_cast<std::size_t>(phase);
    }
    /// The library's error for a planted misuse. It is empty if there has been none in this run.
    [[nodiscard]] std::string refusal() const;

private:
    struct OpenFrame;

    void run(OpenFrame& open, FramePhase phase);
    /// Draws the picture that `show_still` will show, and returns its target.
    Target draw_still(Extent size);
    /// Does some work, waits for the GPU, and returns the calls and the time that it took.
    PhaseRecord recorded(const std::function<void()>& work) const;
    /// Whether the records are about the buffers that the viewer has now.
    [[nodiscard]] bool is_current() const;

    Viewer& viewer_;
    std::vector<PhaseRecord> phases_;
    std::optional<PhaseRecord> registration_;
    bool has_just_registered_ = false;
    std::string refusal_;
    // The buffers that all those are about.
    std::uint64_t layout_version_ = 0;
    Placement placement_;
    std::optional<GlFramebuffer> still_;
    std::unique_ptr<OpenFrame> open_;
};

/// The present state of one side of a simulation's positions.
struct SideState {
    const void* identity = nullptr;  ///< It stays with the storage through a swap.
    bool is_mapped = false;
    unsigned vbo = 0;  ///< The storage's name in OpenGL, or 0 if it is no VBO.
};

SideState side_state(const Viewer& viewer, Side side);

}  // namespace mote::app
