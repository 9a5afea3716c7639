#pragma once

// What the frame stepper shows after a step. The window and the terminal both draw from it, and it is the
// same for a step that has just run and for one that was recorded on another machine.

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "teaching/frame_stepper.hpp"

namespace mote::app {

/// The five phases of a frame, between the two steps that happen once in a buffer's life.
enum class InteropStep : std::uint8_t {
    register_buffers,
    map,
    kernel,
    unmap,
    swap,
    draw,
    unregister_buffers
};
inline constexpr std::array interop_step_names{"register", "map",  "kernel",    "unmap",
                                               "swap",     "draw", "unregister"};

constexpr const char* name_of(InteropStep step) {
    return interop_step_names.at(static_cast<std::size_t>(step));
}

struct StepRecord {
    InteropStep step = InteropStep::map;
    FrameStepper::PhaseRecord work;
};

struct StepperView {
    struct BufferView {
        std::string name;
        bool is_read_side = false;
        bool is_opengls = false;
        std::string owner;            ///< Such as "owned by CUDA".
        std::vector<float> first_xs;  ///< The x of the first few particles.

        [[nodiscard]] std::string title() const {
            return name + (is_read_side ? ": read side" : ": write side");
        }
        [[nodiscard]] std::string values() const;
    };

    /// The steps of this frame that have run, in their order.
    std::vector<StepRecord> log;
    /// Says what the last of them did.
    std::string explanation;
    InteropStep next = InteropStep::map;
    bool can_unregister = false;

    std::array<BufferView, 2> buffers;
    std::string mode;
    bool uses_cuda = false;
    bool is_external = false;
    /// Whether OpenGL draws the buffer itself, and not a copy or an image of it.
    bool is_drawn_in_place = false;
    bool is_splatted = false;
    std::string way_to_opengl;

    [[nodiscard]] bool has_just_run(InteropStep step) const {
        return !log.empty() && log.back().step == step;
    }
    [[nodiscard]] const StepRecord* record_of(InteropStep step) const;
};

/// Describes the stepper's present state. It reads a few values from each buffer.
StepperView view_of(const Viewer& viewer, const FrameStepper& stepper);

/// Returns the lines of the tutorial's raw program that take a step, without their error checks.
std::vector<std::string> raw_lines_of(InteropStep step);
inline constexpr const char* raw_program_name = "4_two_buffers.cu";

}  // namespace mote::app
