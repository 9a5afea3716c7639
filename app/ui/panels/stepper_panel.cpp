// The frame stepper's panel shows a frame one step at a time: a diagram of the buffers, the lines of a raw
// program that take each step, and the calls that really ran.
#include <fmt/core.h>

#include "teaching/stepper_trace.hpp"
#include "ui/panels/panels.hpp"
#include "ui/panels/stepper_diagram.hpp"
#include "ui/theme.hpp"
#include "ui/widgets.hpp"

namespace mote::app {
namespace {

void show_source_choice(Controls& controls) {
    if (!controls.viewer.workspace.machine().interop_problem) return;
    const bool replays = controls.replayed_step.has_value();
    if (shared_button("This machine", 0, 2, !replays)) controls.replayed_step.reset();
    if (shared_button("A recording", 1, 2, replays) && !replays) controls.replayed_step = 0;
    tooltip("Interop does not work on this machine. The recording shows its CUDA calls.");
    if (replays) wrapped_text(colour::warning, StepperTrace::built_in().recording_label());
}

/// Says what has just run, and offers what can run next.
void show_step_controls(Controls& controls, const StepperView& view) {
    const std::string next = fmt::format("Run the next step, {} (N)###next step", name_of(view.next));
    if (shared_button(next.c_str(), 0, 1)) controls.run_phase();
    // The text keeps one height, so that the diagram under it stands still.
    const float top = ImGui::GetCursorPosY();
    if (view.log.empty()) {
        wrapped_text(
            dim_colour(),
            fmt::format(
                "Each step is listed with the lines that take it in {}, a raw program of the tutorial.",
                raw_program_name));
    } else {
        wrapped_text(colour_of(view.log.back().step), view.explanation);
    }
    ImGui::SetCursorPosY(std::max(ImGui::GetCursorPosY(), top + em(2.5F)));
}

void show_calls(const FrameStepper::PhaseRecord& record) {
    constexpr std::size_t max_calls = 40;
    text(dim_colour(), record.calls.empty() ? "mote made no calls." : "mote called:");
    push_font(Font::numbers);
    for (std::size_t i = 0; i < std::min(record.calls.size(), max_calls); ++i) {
        text(dim_colour(), fmt::format("{:7.3f}", record.calls[i].milliseconds));
        tooltip("Milliseconds until the call returned. Work that it only queued goes on after that.");
        ImGui::SameLine();
        wrapped_text(ImGui::GetStyleColorVec4(ImGuiCol_Text), record.calls[i].text);
    }
    ImGui::PopFont();
    if (record.calls.size() > max_calls)
        text(dim_colour(), fmt::format("and {} more", record.calls.size() - max_calls));
}

/// Shows one step with its raw lines. The step that has just run is lit, and has its calls too.
void show_step(Controls& controls, const StepperView& view, InteropStep step) {
    const bool is_lit = view.has_just_run(step);
    const StepRecord* record = view.record_of(step);
    const ImVec4& ink = colour_of(step);
    ImDrawList& canvas = *ImGui::GetWindowDrawList();
    canvas.ChannelsSplit(2);
    canvas.ChannelsSetCurrent(1);
    const ImVec2 corner = ImGui::GetCursorScreenPos();
    const float width = ImGui::GetContentRegionAvail().x;
    ImGui::Indent(em(0.5F));
    text(ink, name_of(step));
    if (step == InteropStep::unregister_buffers && view.can_unregister) {
        ImGui::SameLine();
        if (small_button("Run it now"))
            controls.attempt([&] { controls.stepper.unregister(controls.picture_size); });
    } else if (record != nullptr) {
        ImGui::SameLine();
        right_aligned_text(dim_colour(), fmt::format("took {:.3f} ms ", record->work.milliseconds));
    }
    push_font(Font::numbers);
    for (const std::string& line : raw_lines_of(step))
        wrapped_text(is_lit ? ImGui::GetStyleColorVec4(ImGuiCol_Text) : dim_colour(), line);
    ImGui::PopFont();
    if (is_lit && record != nullptr) show_calls(record->work);
    ImGui::Unindent(em(0.5F));
    canvas.ChannelsSetCurrent(0);
    if (is_lit)
        canvas.AddRectFilled(corner, {corner.x + width, ImGui::GetCursorScreenPos().y},
                             ImGui::GetColorU32({ink.x, ink.y, ink.z, 0.16F}), em(0.3F));
    canvas.ChannelsMerge();
    ImGui::Spacing();
}

void show_steps(Controls& controls, const StepperView& view) {
    // The list scrolls to a step once, when it is lit, and is the user's to scroll after that.
    int& scrolled_to = *ImGui::GetStateStorage()->GetIntRef(ImGui::GetID("scrolled to"), -1);
    const int lit = view.log.empty() ? -1 : static_cast<int>(view.log.back().step);
    const bool scrolls = std::exchange(scrolled_to, lit) != lit;
    for (int step = 0; step < std::ssize(interop_step_names); ++step) {
        if (scrolls && step == lit)
            ImGui::SetScrollFromPosY(ImGui::GetCursorPosY() - ImGui::GetScrollY() - em(1.5F), 0);
        show_step(controls, view, static_cast<InteropStep>(step));
    }
}

}  // namespace

void show_stepper(Controls& controls) {
    if (ImGui::Begin("stepper", nullptr, fixed_panel)) {
        StepperView view;
        controls.attempt([&] {
            view = controls.replayed_step ? StepperTrace::built_in().views.at(*controls.replayed_step)
                                          : view_of(controls.viewer, controls.stepper);
        });
        show_source_choice(controls);
        show_step_controls(controls, view);
        show_stepper_diagram(view);
        if (ImGui::BeginChild("steps", {0, std::max(ImGui::GetContentRegionAvail().y, em(12))}))
            show_steps(controls, view);
        ImGui::EndChild();
    }
    ImGui::End();
}

}  // namespace mote::app
