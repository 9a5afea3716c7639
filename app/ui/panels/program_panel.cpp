// This file draws the controls for a running program that the viewer is attached to.
#include "config/live_status.hpp"
#include "ui/panels/panels.hpp"
#include "ui/theme.hpp"
#include "ui/widgets.hpp"

namespace mote::app {
namespace {

void show_program_break(Controls& controls, RunningPrograms& programs, const std::string& conditions) {
    ImGui::SetNextItemWidth(-1);
    push_font(Font::numbers);
    const std::string& shown =
        controls.refused_program_break.empty() ? conditions : controls.refused_program_break;
    if (const auto typed = text_entry("##program break", shown, "Pause the program when, then Enter")) {
        controls.refused_program_break = *typed;
        controls.attempt([&] {
            programs.set_break(*typed);
            controls.refused_program_break.clear();
            controls.notice = {};
        });
    }
    ImGui::PopFont();
    tooltip(
        "The program tests this at every step, in each buffer that has its fields, and pauses when it holds. "
        "Aim it at one buffer as in velocities: speed > 20.");
}

}  // namespace

void show_program(Controls& controls, FolderFollower& follower) {
    const auto* files = dynamic_cast<const FileSource*>(&controls.source());
    std::string words = files != nullptr ? live_status_text(*files) : "";
    if (words.empty() || follower.programs() == nullptr) return;
    RunningPrograms& programs = *follower.programs();
    const RunningPrograms::Status status = programs.status();
    words.front() = 'T';
    wrapped_text(status.attached > 0 ? colour::accent : colour::warning, words + '.');

    ImGui::BeginDisabled(status.attached == 0);
    if (shared_button(status.is_paused ? "Run on###pause program" : "Pause program###pause program", 0, 3,
                      status.is_paused))
        controls.playback.toggle_pause();
    if (shared_button("Step program", 1, 3)) controls.playback.step_program();
    tooltip("Lets the program take one step, and pauses it again.");
    ImGui::EndDisabled();
    if (shared_button("Save this step", 2, 3)) controls.save_recording();
    tooltip(
        "Saves the buffers that are shown as a recording of their own, even after the program has crashed.");
    if (status.attached > 0) show_program_break(controls, programs, status.conditions);
    ImGui::Separator();
}

}  // namespace mote::app
