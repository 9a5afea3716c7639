#include "panels/widgets.hpp"

#include <algorithm>
#include <array>

#include "desktop/theme.hpp"

namespace mote::app {

const ImVec4& dim_colour() {
    return ImGui::GetStyleColorVec4(ImGuiCol_TextDisabled);
}

void text(std::string_view words) {
    ImGui::TextUnformatted(words.begin(), words.end());
}

void text(const ImVec4& colour, std::string_view words) {
    ImGui::PushStyleColor(ImGuiCol_Text, colour);
    text(words);
    ImGui::PopStyleColor();
}

void wrapped_text(const ImVec4& colour, std::string_view words) {
    ImGui::PushTextWrapPos(0);
    text(colour, words);
    ImGui::PopTextWrapPos();
}

void right_aligned_text(const ImVec4& colour, std::string_view words) {
    const float spare = ImGui::GetContentRegionAvail().x - ImGui::CalcTextSize(words.begin(), words.end()).x;
    ImGui::SetCursorPosX(ImGui::GetCursorPosX() + std::max(spare, 0.0F));
    text(colour, words);
}

void tooltip(std::string_view words) {
    if (!ImGui::IsItemHovered(ImGuiHoveredFlags_AllowWhenDisabled) || ImGui::IsItemActive()) return;
    ImGui::BeginTooltip();
    ImGui::PushTextWrapPos(em(24));
    text(words);
    ImGui::PopTextWrapPos();
    ImGui::EndTooltip();
}

bool section(const char* title, bool open_at_first) {
    ImGui::Separator();
    ImGui::PushStyleColor(ImGuiCol_Text, colour::accent);
    const bool open =
        ImGui::TreeNodeEx(title, ImGuiTreeNodeFlags_NoTreePushOnOpen | ImGuiTreeNodeFlags_SpanAvailWidth |
                                     (open_at_first ? ImGuiTreeNodeFlags_DefaultOpen : 0));
    ImGui::PopStyleColor();
    return open;
}

void row_label(std::string_view label) {
    const float left = ImGui::GetCursorPosX();
    ImGui::AlignTextToFramePadding();
    text(label);
    ImGui::SameLine();
    ImGui::SetCursorPosX(left + em(6));
    ImGui::SetNextItemWidth(-1);
}

bool shared_button(const char* label, int index, int count, bool highlighted) {
    if (index > 0) ImGui::SameLine();
    const auto left = static_cast<float>(count - index);
    const float width =
        (ImGui::GetContentRegionAvail().x - ((left - 1) * ImGui::GetStyle().ItemSpacing.x)) / left;
    ImGui::PushStyleColor(ImGuiCol_Button,
                          ImGui::GetStyleColorVec4(highlighted ? ImGuiCol_ButtonHovered : ImGuiCol_Button));
    const bool pressed = ImGui::Button(label, {width, 0});
    ImGui::PopStyleColor();
    return pressed;
}

std::optional<std::string> text_entry(const char* id, const std::string& shown, const char* hint) {
    std::array<char, 40> typed{};  // ImGui keeps its own copy while the field is being edited
    shown.copy(typed.data(), typed.size() - 1);
    const bool entered =
        ImGui::InputTextWithHint(id, hint, typed.data(), typed.size(),
                                 ImGuiInputTextFlags_EnterReturnsTrue | ImGuiInputTextFlags_AutoSelectAll);
    return entered ? std::optional<std::string>(typed.data()) : std::nullopt;
}

}  // namespace mote::app
