// The commands of the stepper, the lessons, planted faults and live kernels.
#include <fmt/core.h>

#include "common/standard_streams.hpp"
#include "teaching/planted_faults.hpp"
#include "teaching/stepper_trace.hpp"
#include "ui/controls.hpp"

namespace mote::app {

void Controls::toggle_stepper() {
    show_stepper = !show_stepper && simulation() != nullptr;
    if (show_stepper) {
        playback.set_paused(true);
        show_inspector = false;
    }
    // The stepper is about OpenGL drawing from the buffers, which it does not under the splat renderer.
    if (show_stepper && viewer.workspace.placement().splats() && !viewer.renderer_choice().named) {
        attempt([&] {
            viewer.set_renderer(Renderer::gl);
            has_stepper_chosen_gl = true;
        });
    }
}

void Controls::run_phase() {
    playback.set_paused(true);
    if (replayed_step) {
        replayed_step = (*replayed_step + 1) % StepperTrace::built_in().views.size();
    } else {
        attempt([&] { stepper.run_phase(substeps, picture_size); });
    }
}

void Controls::toggle_sweep() {
    sweep = sweep ? nullptr : std::make_unique<Sweep>(viewer.workspace.machine());
    if (sweep) show_inspector = show_stepper = false;
}

void Controls::plant(std::optional<PlantedFault> fault) {
    attempt([&] {
        plant_fault(viewer, fault);
        reset_substeps();
        playback.set_paused(show_stepper);
        stopped_by.clear();
        notice = {};
    });
}

void Controls::start_lesson(const Lesson& lesson) {
    attempt([&] {
        lesson_run = LessonRun(lesson, viewer.workspace.machine());
        show_inspector = show_lab = false;
        turn_page();
    });
    if (lesson_run && lesson_run->page() == nullptr) lesson_run.reset();
}

void Controls::leave_lesson() {
    lesson_run.reset();
    if (planted_fault(viewer)) plant(std::nullopt);
}

void Controls::turn_page() {
    LessonContext context{viewer, stepper, kernel_file};
    typed_prediction.clear();
    if (lesson_run && lesson_run->turn_page(context) && !lesson_run->page()->actions.empty())
        arrange_for(context);
}

void Controls::turn_back() {
    attempt([&] {
        LessonContext context{viewer, stepper, kernel_file};
        typed_prediction.clear();
        if (lesson_run) lesson_run->turn_back(context);
        arrange_for(context);
    });
}

void Controls::arrange_for(const LessonContext& context) {
    substeps = 1;
    stopped_by.clear();  // or its disappearance would look like a reset, which resumes the run
    notice = {};
    show_stepper = context.wants_stepper;
    if (show_stepper && viewer.workspace.machine().interop_problem) replayed_step = 0;
    show_inspector = context.wants_inspector || (show_inspector && !show_stepper);
    playback.set_paused(show_stepper || planted_fault(viewer));  // or the fault would give the answer away
}

void Controls::predict(std::string_view typed) {
    attempt([&] {
        LessonContext context{viewer, stepper, kernel_file};
        if (lesson_run) lesson_run->predict(context, typed);
        notice = {};
        playback.set_paused(show_stepper || viewer.debugger.stop());
    });
}

void Controls::update_teaching() {
    if (simulation() == nullptr || !simulation()->settings().kernel) kernel_file.reset();
    if (kernel_file && kernel_file->poll(viewer)) {
        notify(fmt::format("Reloaded {} in {:.0f} ms", kernel_file->path().filename().string(),
                           kernel_file->reload_milliseconds()));
        print_message("mote: {}.\n", notice.text);
    }
    if (show_inspector || show_stepper) sweep.reset();  // all three use the right side of the window
    if (sweep) attempt([&] { sweep->measure_next(); });
    if (const std::string refusal = stepper.refusal(); !refusal.empty())
        warn(fmt::format("The planted fault is refused: {}.", refusal));
    if (show_inspector || simulation() == nullptr) show_stepper = false;
    if (!show_stepper && std::exchange(has_stepper_chosen_gl, false) && !lesson_run)
        attempt([&] { viewer.set_renderer(std::nullopt); });
    if (lesson_run || planted_fault(viewer)) drifts = false;  // a fault's symptom may be that nothing moves
}

}  // namespace mote::app
