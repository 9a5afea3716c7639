#pragma once

#include "teaching/stepper_view.hpp"

namespace mote::app {

/// The frame stepper's views over a buffer's whole life: registering, two frames, and unregistering.
struct StepperTrace {
    /// Runs those steps. Modes without registered VBOs have only the frames.
    static StepperTrace record(Viewer& viewer, FrameStepper& stepper);
    /// Returns the trace that comes with mote, which was recorded on a GPU in mode `interop`.
    static const StepperTrace& built_in();

    [[nodiscard]] std::string json() const;
    /// Returns the words that mark a view as a recording.
    [[nodiscard]] std::string recording_label() const;

    std::string card;  ///< It is empty for a trace without CUDA.
    std::vector<StepperView> views;
    bool is_recording = false;
};

}  // namespace mote::app
