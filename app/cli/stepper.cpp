#include "cli/stepper.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <iostream>

#include <mote/core/detail/names.hpp>

#include "common/headless.hpp"

namespace mote::app {
namespace {

void print_step(const StepperView& view, std::FILE* to) {
    const auto& [step, work] = view.log.back();
    std::string steps;
    for (const std::string_view name : interop_step_names)
        steps += fmt::format(fmt::runtime(name == name_of(step) ? "[{}] " : " {}  "), name);
    fmt::print(to, "\n{}\n{}\n\n  In {}:\n", detail::trimmed(steps), view.explanation, raw_program_name);
    for (const std::string& line : raw_lines_of(step)) fmt::print(to, "    {}\n", line);
    fmt::print(to, "  In mote, the step took {:.3f} ms{}\n", work.milliseconds,
               work.calls.empty() ? ", and made no calls." : ":");
    for (const auto& [text, milliseconds] : work.calls)
        fmt::print(to, "    {:7.3f} ms  {}\n", milliseconds, text);
    fmt::print(to, "\n");
    for (const StepperView::BufferView& buffer : view.buffers)
        fmt::print(to, "  {:<22}{:<24}{}\n", buffer.title(), buffer.owner, buffer.values());
}

}  // namespace

void print_trace(const StepperTrace& trace, std::FILE* to) {
    if (trace.is_recording) {
        fmt::print(to, "{}\n", trace.recording_label());
    } else {
        fmt::print(to, "These steps have just run on this machine, in mode {}.\n", trace.views.front().mode);
    }
    bool waits = isatty(STDIN_FILENO) != 0 && isatty(fileno(to)) != 0;
    for (const StepperView& view : trace.views) {
        if (waits) {
            fmt::print(to, "\nPress Enter for the step `{}`.", name_of(view.log.back().step));
            std::fflush(to);
            std::string ignored;
            waits = static_cast<bool>(std::getline(std::cin, ignored));
        }
        print_step(view, to);
    }
}

void stepper_command(const StepperOptions& options) {
    const auto show = [&](const StepperTrace& trace) {
        options.json ? fmt::print("{}", trace.json()) : print_trace(trace, stdout);
    };
    if (options.replay) {
        show(StepperTrace::built_in());
        return;
    }
    const Mode mode =
        modes.at(detail::find_name("mode", options.mode.value_or("interop"), modes, &ModeInfo::name)).mode;
    const Headless headless({.cuda = mode != Mode::cpu});
    if (!options.mode && headless.machine().problem_with({mode})) {
        show(StepperTrace::built_in());
        return;
    }
    Viewer viewer(headless.machine(), SceneRequest::of_default(20'000), {mode});
    viewer.set_renderer(Renderer::gl);
    FrameStepper stepper(viewer);
    show(StepperTrace::record(viewer, stepper));
}

}  // namespace mote::app
