#pragma once

#include "teaching/frame_stepper.hpp"
#include "teaching/kernel_file.hpp"
#include "teaching/lesson.hpp"

namespace mote::app {

/// Holds the objects that a lesson acts on, and its requests to open panels.
struct LessonContext {
    Viewer& viewer;
    FrameStepper& stepper;
    std::optional<KernelFile>& kernel_file;
    bool wants_stepper = false;
    bool wants_inspector = false;
};

/// Holds what a lesson's experiment measured on this machine.
struct Result {
    std::string answer;  ///< One of the page's choices, or a number.
    std::string evidence;
};

/// These two throw an InputError for a `do:` or `measure:` line that could never work. `scene` is the one
/// that the lines before have started, and an action may change it.
void check_action(std::string_view action, bool has_gpu, std::string& scene);
void check_measure(const Lesson::Page& page, bool has_gpu, std::string_view scene);

/// Carries out the action of a `do:` line.
void set_up(LessonContext& context, std::string_view action);

/// Runs the experiment that the page's `measure:` line names, or returns its fixed answer.
Result measure(LessonContext& context, const Lesson::Page& page);

}  // namespace mote::app
