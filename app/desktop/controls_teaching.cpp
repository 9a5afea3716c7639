// The commands of the stepper, the lessons, planted faults and live kernels.
#include <fmt/core.h>

#include "desktop/controls.hpp"

namespace mote::app {

void Controls::toggle_stepper() {
    show_stepper = !show_stepper && visualizer.scene_type().moves;
    if (show_stepper) {
        paused = true;
        show_inspector = false;
    }
}

void Controls::step_stage() {
    paused = true;
    attempt([&] { visualizer.step_stage(substeps, window.size()); });
}

void Controls::plant(std::optional<Planted> fault) {
    attempt([&] {
        visualizer.plant(fault);
        substeps = visualizer.scene_type().substeps;
        notice = {};
    });
}

void Controls::turn_page_or_throw() {
    Classroom room{visualizer, kernel_file};
    if (!walk || !walk->turn_page(room) || walk->page()->actions.empty()) return;
    substeps = 1;
    notice = {};
    show_stepper = room.wants_stepper;
    show_inspector = room.wants_inspector || (show_inspector && !show_stepper);
    paused = show_stepper || visualizer.planted();  // or the fault would give the answer away
}

void Controls::predict(std::string_view typed) {
    attempt([&] {
        Classroom room{visualizer, kernel_file};
        if (walk) walk->predict(room, typed);
        paused = show_stepper || visualizer.stop();
    });
}

void Controls::tend_teaching() {
    if (!visualizer.kernel()) kernel_file.reset();
    if (kernel_file && kernel_file->poll(visualizer)) {
        notify(fmt::format("Reloaded {} in {:.0f} ms", kernel_file->path().filename().string(),
                           kernel_file->reload_milliseconds()));
        fmt::print(stderr, "mote: {}.\n", notice.text);
    }
    if (sweep) attempt([&] { sweep->measure_next(); });
    if (!visualizer.refusal().empty())
        notice = {fmt::format("The planted fault is refused: {}.", visualizer.refusal()), true, {}};
    if (show_inspector || !visualizer.scene_type().moves) show_stepper = false;
}

}  // namespace mote::app
