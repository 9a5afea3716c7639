#include "window/window_loop.hpp"

#include <algorithm>
#include <thread>

#include "common/interrupt.hpp"
#include "common/timed_run.hpp"
#include "ui/user_interface.hpp"
#include "window/crash_recovery.hpp"

namespace mote::app {
namespace {

bool is_over(const WindowOptions& options, const WindowResult& result, const Controls& controls) {
    return controls.quit || Interrupt::was_received() ||
           (options.steps && (result.steps >= options.steps || must_end(controls.viewer)));
}

void record(VideoRecorder& recorder, const Target& target, Controls& controls) {
    if (recorder.failure()) return;
    recorder.add(target);
    if (const auto& failure = recorder.failure()) controls.warn("The video has ended: " + failure->summary());
}

void apply_options(Controls& controls, const WindowOptions& options) {
    controls.substeps = options.substeps;
    controls.show_panels = options.show_panels;
    controls.fills_view = !options.keeps_zoom;
    controls.first_filter = options.table_filter;
    if (options.inspecting) controls.choose_panels_for_data();
    controls.playback.set_paused(options.inspecting);
    controls.save_folder = options.save_folder;
    controls.screenshot_size = options.screenshot_size;
    controls.drifts = !options.inspecting;
    if (options.recorder != nullptr) controls.drift_seconds = 1.0F / video_frames_per_second;
    if (controls.simulation() != nullptr) controls.notify(controls.simulation()->remark());
    if (options.kernel_file != nullptr) controls.kernel_file = std::move(*options.kernel_file);
    controls.stirs_on_hover = !options.keeps_result;
    if (options.starts_tour) controls.tour.emplace(controls);
    controls.lesson_run = options.lesson_run;
    if (controls.lesson_run) controls.turn_page();
}

WindowResult run_loop(WindowHost& host, UserInterface& ui, CrashRecovery& recovery,
                      const WindowOptions& options) {
    Controls& controls = ui.controls();
    WindowResult result{.last_size = host.target().size};
    std::uint64_t frames = 0;
    warm_up(controls.viewer, host.target());
    const Stopwatch stopwatch;
    for (auto input = host.poll(); input && !is_over(options, result, controls); input = host.poll()) {
        if (options.before_frame) options.before_frame(controls);
        if (input->size.width == 0) {  // the window is minimised, or no tab shows it
            std::this_thread::sleep_for(std::chrono::milliseconds(30));
            continue;
        }
        recovery.keep_up_with(controls);
        const std::int64_t steps =
            ui.frame(*input, options.steps ? *options.steps - result.steps : max_substeps);
        result.steps += static_cast<std::uint64_t>(steps);
        if (options.recorder != nullptr) record(*options.recorder, input->target, controls);
        host.present();
        result.last_size = input->target.size;
        ++frames;
    }
    // Waiting may reveal a blow-up, and the steps after that are taken back.
    const std::uint64_t last_step = controls.source().step_number();
    controls.viewer.drain();
    result.steps -= std::min(result.steps, last_step - std::min(last_step, controls.source().step_number()));
    if (frames > 0) result.ms_per_frame = stopwatch.milliseconds() / static_cast<double>(frames);
    result.fills_view = controls.fills_view;
    result.refusal = controls.stepper.refusal();
    return result;
}

}  // namespace

WindowResult run_window(WindowHost& host, Viewer& viewer, const WindowOptions& options) {
    UserInterface ui(viewer, host);
    Controls& controls = ui.controls();
    controls.picture_size = host.target().size;
    apply_options(controls, options);
    CrashRecovery recovery(host);
    if (controls.kernel_file) {
        recovery.keep_up_with(controls);
        if (!recovery.show_inherited_fault()) return {.last_size = host.target().size};
        // Take the mended file before the first step, or the old kernel would fault again.
        controls.kernel_file->catch_up(viewer);
    }
    try {
        return run_loop(host, ui, recovery, options);
    } catch (const Error& error) {
        if (!error.sticky() || !controls.kernel_file) throw;
        if (options.recorder != nullptr) controls.attempt([&] { options.recorder->finish(); });
        recovery.take_over(error, ui);
    }
}

}  // namespace mote::app
