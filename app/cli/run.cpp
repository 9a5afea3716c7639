#include "cli/run.hpp"

#include <fmt/core.h>

#include <mote/io/output_file.hpp>
#include <mote/render/canvas.hpp>
#include <mote/viewer/saving.hpp>

#include "cli/launch.hpp"
#include "cli/run_report.hpp"
#include "common/headless.hpp"
#include "common/interrupt.hpp"
#include "common/quantities.hpp"
#include "common/standard_streams.hpp"
#include "common/timed_run.hpp"
#include "video/video_recorder.hpp"
#include "window/window_loop.hpp"

namespace mote::app {
namespace {

constexpr std::uint64_t default_headless_steps = 100;
constexpr std::uint64_t default_video_frames = 600;

std::unique_ptr<Viewer> start(const RunPlan& plan, const RunOptions& options, const Machine& machine,
                              std::optional<KernelFile>& kernel_file) {
    const SceneRequest request =
        options.kernel
            ? plan.request_with(kernel_file.emplace(*options.kernel).load(machine, !options.headless))
            : plan.request;
    auto viewer = launch(request, plan, options, machine);
    if (options.save)
        // Open the recording now, so that a bad folder fails at once and not after a long run.
        std::ignore = open_recording(viewer->workspace, *options.save);
    return viewer;
}

/// Saves the step that the run stopped at, the one before, and the one after if the run can take it.
void save_around_stop(Viewer& viewer, const RunOptions& options, const Target& target) {
    const std::filesystem::path folder =
        options.save ? std::filesystem::path(*options.save)
                     : unused_path(fmt::format("mote-break-{}", viewer.workspace.source().step_number()), "");
    save_step(viewer.workspace, folder, Saving::with_step_before);
    if (!viewer.workspace.blow_up()) {
        viewer.frame(1, target);
        save_step(viewer.workspace, folder, Saving::as_an_extra);
    }
    print_message("mote: saved the steps around it in '{}', which `mote view` opens\n", folder.string());
}

void save_state(Viewer& viewer, const std::string& folder) {
    save_step(viewer.workspace, folder);
    print_message("mote: saved step {} in '{}'\n", viewer.workspace.source().step_number(), folder);
}

/// Writes the report, the screenshot, the recording and the video. If one fails, the others are still
/// written, and the first failure is thrown at the end.
void write_results(Viewer& viewer, const RunPlan& plan, Extent size, VideoRecorder* recorder,
                   const std::function<void()>& report, const std::function<void()>& save) {
    std::exception_ptr first_failure;
    const auto attempt = [&](const std::function<void()>& write) {
        try {
            write();
        } catch (const std::exception& failure) {
            const auto* error = dynamic_cast<const Error*>(&failure);
            if (first_failure)
                print_message("mote: {}\n", error != nullptr ? error->summary() : failure.what());
            if (!first_failure) first_failure = std::current_exception();
        }
    };
    attempt(report);
    if (Interrupt::was_received())
        print_message("\nmote: interrupted at step {}\n", viewer.workspace.source().step_number());
    attempt([&] { save_screenshot(viewer, plan, size); });
    attempt(save);
    if (recorder != nullptr) attempt([&] { recorder->finish(); });
    if (first_failure) std::rethrow_exception(first_failure);
}

std::unique_ptr<VideoRecorder> recorder_for(const RunPlan& plan, std::optional<std::uint64_t> steps) {
    if (plan.video.empty()) return nullptr;
    return std::make_unique<VideoRecorder>(
        plan.video, plan.size,
        steps ? std::optional((*steps + plan.substeps - 1) / plan.substeps) : std::nullopt);
}

/// Runs, records and times the frames of a video. Unlike `time_frames`, it takes several substeps in each
/// frame and lets the camera drift, as the window does.
double time_recorded_frames(Viewer& viewer, FrameStepper& stepper, VideoRecorder& recorder,
                            std::uint64_t steps, unsigned substeps, const Target& target) {
    const Stopwatch stopwatch;
    std::uint64_t frames = 0;
    for (; frames * substeps < steps && !must_end(viewer) && !recorder.failure(); ++frames) {
        viewer.display.camera().drift(1.0F / video_frames_per_second);
        stepper.run_frame(
            static_cast<unsigned>(std::min<std::uint64_t>(substeps, steps - (frames * substeps))), target);
        recorder.add(target);
    }
    viewer.drain();
    return frames == 0 ? 0 : stopwatch.milliseconds() / static_cast<double>(frames);
}

bool run_headless(const RunPlan& plan, const RunOptions& options) {
    const std::uint64_t steps = plan.steps.value_or(
        plan.video.empty() ? default_headless_steps : default_video_frames * plan.substeps);
    const std::unique_ptr<VideoRecorder> recorder = recorder_for(plan, steps);
    const Headless headless({.opengl = plan.drawn || shares_vbos_with_cuda(plan.mode.value_or(Mode::interop)),
                             .cuda = plan.mode != Mode::cpu});
    std::optional<KernelFile> kernel_file;
    const auto viewer = start(plan, options, headless.machine(), kernel_file);
    // Trails build up over the frames, so draw those at the screenshot's size. Otherwise the screenshot would
    // only enlarge them.
    const Extent size = !recorder && viewer->display.draw_params({}).trails() > 0
                            ? plan.screenshot_size.value_or(plan.size)
                            : plan.size;
    const std::optional<GlFramebuffer> canvas = plan.drawn ? std::optional(make_canvas(size)) : std::nullopt;
    const Target target = canvas ? canvas->target() : Target{};

    // Frames go through the stepper, because it carries out a planted misuse if there is one.
    FrameStepper stepper(*viewer);
    const std::uint64_t first_step = viewer->workspace.source().step_number();
    warm_up(*viewer, target);
    const double ms_per_frame =
        recorder ? time_recorded_frames(*viewer, stepper, *recorder, steps, plan.substeps, target)
                 : time_frames(*viewer, steps, [&] { stepper.run_frame(1, target); });
    const RunResult result{viewer->workspace.source().step_number() - first_step, ms_per_frame,
                           stepper.refusal()};
    const bool stopped = has_stopped(*viewer, result);
    const auto report = [&] {
        write_report((options.json ? json_report : text_report)(*viewer, result));
        report_stop(*viewer, result, options.json ? write_message : write_report);
    };
    write_results(*viewer, plan, plan.size, recorder.get(), report, [&] {
        if (stopped && (options.save || viewer->debugger.breakpoints().is_armed())) {
            save_around_stop(*viewer, options, target);
        } else if (options.save) {
            save_state(*viewer, *options.save);
        }
    });
    return !stopped;
}

bool run_in_window(const RunPlan& plan, const RunOptions& options) {
    const std::unique_ptr<VideoRecorder> recorder = recorder_for(plan, {});
    const std::unique_ptr<WindowHost> window = open_window(plan, options);
    std::optional<KernelFile> kernel_file;
    const auto viewer = start(plan, options, probe_machine(), kernel_file);
    window->announce();
    const WindowResult shown = run_window(*window, *viewer,
                                          {.substeps = plan.substeps,
                                           .steps = plan.steps,
                                           .starts_tour = options.tour,
                                           .keeps_result = options.json || options.save,
                                           .save_folder = options.save,
                                           .screenshot_size = options.screenshot_size.value_or(""),
                                           .recorder = recorder.get(),
                                           .kernel_file = kernel_file ? &*kernel_file : nullptr});
    const RunResult result{shown.steps, shown.ms_per_frame, shown.refusal};
    const bool stopped = has_stopped(*viewer, result);
    const auto report = [&] {
        if (options.json) write_report(json_report(*viewer, result));
        report_stop(*viewer, result, write_message);
    };
    write_results(*viewer, plan, options.size ? plan.size : shown.last_size, recorder.get(), report, [&] {
        if (options.save) save_state(*viewer, *options.save);
    });
    return !stopped;
}

}  // namespace

std::string scene_names() {
    std::string names;
    for (const SceneType& type : scene_types()) names += (names.empty() ? "" : ", ") + type.name;
    return names;
}

bool run(RunOptions options) {
    const auto from_config =
        options.config ? read_config(*options.config, options) : std::vector<ConfigParameter>();
    const RunPlan plan(options, from_config);
    for (const std::string& warning : plan.warnings) print_message("mote: {}.\n", warning);
    std::optional<Interrupt> interrupt;
    // A server ends in good order too, so that its page does not wait for it to come back.
    if (options.save || options.screenshot || options.video || options.serve) interrupt.emplace();
    const bool found_nothing = (options.headless ? run_headless : run_in_window)(plan, options);
    Interrupt::reraise();
    return found_nothing;
}

}  // namespace mote::app
