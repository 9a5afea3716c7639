#include <fmt/core.h>

#include "teaching/planted_faults.hpp"
#include "ui/panels/panels.hpp"
#include "ui/widgets.hpp"

namespace mote::app {

void show_teaching(Controls& controls) {
    if (shared_button("Frame stepper", 0, 2, controls.show_stepper)) controls.toggle_stepper();
    if (shared_button("Sweep", 1, 2, controls.sweep != nullptr)) controls.toggle_sweep();
    tooltip("Times the frame by count, mode and block size, with and without drawing, and plots it.");
    text(dim_colour(), "Take a lesson");
    std::size_t number = 0;
    for (const Lesson& lesson : lessons()) {
        const bool is_impossible = lesson.needs_gpu && !controls.viewer.workspace.machine().device;
        const bool is_running = controls.lesson_run && controls.lesson_run->lesson().title == lesson.title;
        ++number;
        ImGui::BeginDisabled(is_impossible);
        if (choice(fmt::format("{}. {}", number, lesson.title), number, is_running))
            controls.start_lesson(lesson);
        ImGui::EndDisabled();
        if (is_impossible) tooltip("This lesson needs an NVIDIA GPU.");
    }
    wrapped_text(dim_colour(), "To write interop yourself, run `mote exercise` in a terminal.");
    ImGui::Separator();
    text(dim_colour(), "Plant a fault, in a scene that shows it");
    const std::optional<PlantedFault> planted = planted_fault(controls.viewer);
    for (std::size_t i = 0; i < planted_faults.size(); ++i) {
        const PlantedFaultInfo& info = planted_faults.at(i);
        if (shared_button(info.name, static_cast<int>(i % 2), 2, planted == info.fault))
            controls.plant(planted == info.fault ? std::nullopt : std::optional(info.fault));
        tooltip(info.hint);
    }
    if (planted) wrapped_text(dim_colour(), info_of(*planted).hint);
}

}  // namespace mote::app
