#include <fmt/core.h>

#include "ui/panels/panels.hpp"
#include "ui/theme.hpp"
#include "ui/widget_list.hpp"
#include "ui/widgets.hpp"

namespace mote::app {
namespace {

/// Shows a button as wide as the card, whose label may be any text and may take several lines.
bool wrapped_button(const std::string& label, int id) {
    const ImVec2 corner = ImGui::GetCursorScreenPos();
    const ImVec2 padding = ImGui::GetStyle().FramePadding;
    const float width = ImGui::GetContentRegionAvail().x - (2 * padding.x);
    const float height = ImGui::CalcTextSize(label.c_str(), nullptr, false, width).y;
    ImGui::PushID(id);
    const bool is_pressed = ImGui::Button("##choice", {-1, height + (2 * padding.y)});
    list_widget(label);
    ImGui::PopID();
    ImGui::GetWindowDrawList()->AddText(nullptr, 0, {corner.x + padding.x, corner.y + padding.y},
                                        ImGui::GetColorU32(ImGuiCol_Text), label.c_str(), nullptr, width);
    return is_pressed;
}

/// Returns the next of mote's own lessons that this machine can give, or null.
const Lesson* lesson_after(const Lesson& lesson, const Machine& machine) {
    bool is_after = false;
    for (const Lesson& each : lessons()) {
        if (is_after && (!each.needs_gpu || machine.device)) return &each;
        is_after = is_after || each.title == lesson.title;
    }
    return nullptr;
}

void show_question(Controls& controls, const Lesson::Page& page, const LessonRun::Outcome* outcome) {
    const ImVec4 ink = ImGui::GetStyleColorVec4(ImGuiCol_Text);
    wrapped_text(ink, page.question);
    if (outcome != nullptr) {
        wrapped_text(outcome->is_right ? colour::changed : colour::warning, outcome->sentence());
        wrapped_text(ink, page.why);
        return;
    }
    // The choices share a row if the longest fits its part of it.
    const auto count = static_cast<int>(page.choices.size());
    const float room = ImGui::GetContentRegionAvail().x;
    const bool share_row = std::ranges::all_of(page.choices, [&](const std::string& each) {
        return (ImGui::CalcTextSize(each.c_str()).x + em(1.5F)) * static_cast<float>(count) < room;
    });
    for (int i = 0; i < count; ++i) {
        const std::string& each = page.choices[static_cast<std::size_t>(i)];
        if (share_row && each.find("##") == std::string::npos ? shared_button(each.c_str(), i, count)
                                                              : wrapped_button(each, i))
            controls.predict(fmt::format("{})", static_cast<char>('a' + i)));
    }
    if (count > 0) return;
    ImGui::SetNextItemWidth(-1);
    if (const auto typed = text_entry("##prediction", controls.typed_prediction, "Type a number, then Enter"))
        controls.predict(*typed);
}

}  // namespace

void show_lesson(Controls& controls, const LessonRun& lesson_run) {
    const ImVec4 ink = ImGui::GetStyleColorVec4(ImGuiCol_Text);
    text(colour::accent, fitted(lesson_run.lesson().title, ImGui::GetContentRegionAvail().x - em(4)));
    ImGui::SameLine();
    right_aligned_text(dim_colour(), lesson_run.place());
    const Lesson::Page* page = lesson_run.page();
    if (page == nullptr) {
        wrapped_text(ink, lesson_run.summary());
        const Lesson* next = lesson_after(lesson_run.lesson(), controls.viewer.workspace.machine());
        const int buttons = next != nullptr ? 3 : 2;
        if (shared_button("Close", 0, buttons)) controls.leave_lesson();
        if (shared_button("Back", 1, buttons)) controls.turn_back();
        if (next != nullptr && shared_button("Next lesson", 2, buttons, true)) controls.start_lesson(*next);
        return;
    }
    for (const std::string& words : {page->text, page->window_text}) {
        if (!words.empty()) wrapped_text(page->question.empty() ? ink : dim_colour(), words);
    }
    const bool is_open = lesson_run.awaits_answer();
    if (!page->question.empty()) show_question(controls, *page, lesson_run.outcome());
    ImGui::Separator();
    if (shared_button("Leave", 0, 3)) controls.leave_lesson();
    ImGui::BeginDisabled(!lesson_run.can_turn_back());
    if (shared_button("Back", 1, 3)) controls.turn_back();
    ImGui::EndDisabled();
    if (!is_open && shared_button("Next", 2, 3, true)) controls.attempt([&] { controls.turn_page(); });
}

}  // namespace mote::app
