#include "ui/widgets.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include <mote/scene/appearance.hpp>

#include "ui/theme.hpp"
#include "ui/widget_list.hpp"

namespace mote::app {

namespace {

/// Adds the widget that was just made to the widget list, and passes on its result.
bool listed(std::string_view label, bool result) {
    list_widget(label);
    return result;
}

}  // namespace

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

std::string fitted(std::string_view name, float width) {
    const float whole = ImGui::CalcTextSize(name.begin(), name.end()).x;
    if (whole <= std::max(width, 0.0F)) return std::string(name);
    const auto start_of_letter = [&](std::size_t at) {
        while (at > 0 && at < name.size() && (name[at] & 0xC0) == 0x80) --at;
        return at;
    };
    const float share = std::max(width, 0.0F) / whole;
    for (auto kept = static_cast<std::size_t>(share * static_cast<float>(name.size()));; --kept) {
        std::string shown = fmt::format("{}..{}", name.substr(0, start_of_letter(kept / 2)),
                                        name.substr(start_of_letter(name.size() - (kept - (kept / 2)))));
        if (kept == 0 || ImGui::CalcTextSize(shown.c_str()).x <= width) return shown;
    }
}

void fitted_text(std::string_view name, float width) {
    const std::string shown = fitted(name, width);
    text(shown);
    if (shown != name) tooltip(name);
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
    return listed(title, open);
}

void row_label(std::string_view label) {
    const float left = ImGui::GetCursorPosX();
    ImGui::AlignTextToFramePadding();
    fitted_text(label, em(5.8F));
    ImGui::SameLine();
    ImGui::SetCursorPosX(left + em(6));
    ImGui::SetNextItemWidth(-1);
    list_row_label(label);
}

bool button(const char* label, ImVec2 size) {
    return listed(label, ImGui::Button(label, size));
}

bool small_button(const char* label) {
    return listed(label, ImGui::SmallButton(label));
}

bool arrow_button(const char* id, ImGuiDir direction) {
    return listed(id, ImGui::ArrowButton(id, direction));
}

bool toggle_button(const char* label, int index, int count, bool& value) {
    const bool pressed = shared_button(label, index, count, value);
    value = value != pressed;
    return pressed;
}

void progress_bar(double share, float width) {
    ImGui::ProgressBar(static_cast<float>(share), {width, 0});
    list_widget("progress");
}

bool checkbox(const char* label, bool* value) {
    return listed(label, ImGui::Checkbox(label, value));
}

bool shared_button(const char* label, int index, int count, bool highlighted) {
    if (index > 0) ImGui::SameLine();
    const auto left = static_cast<float>(count - index);
    const float width =
        (ImGui::GetContentRegionAvail().x - ((left - 1) * ImGui::GetStyle().ItemSpacing.x)) / left;
    return lit_button(label, width, highlighted);
}

bool lit_button(const char* label, float width, bool is_lit) {
    // Only a lit button is blue. The pointer just brightens a button, so that hovering never looks like
    // choosing.
    ImVec4 blue = ImGui::GetStyleColorVec4(ImGuiCol_HeaderActive);
    if (is_lit) ImGui::PushStyleColor(ImGuiCol_Button, blue);
    blue.w += 0.15F;
    if (is_lit) ImGui::PushStyleColor(ImGuiCol_ButtonHovered, blue);
    const bool pressed = button(label, {width, 0});
    ImGui::PopStyleColor(is_lit ? 2 : 0);
    return pressed;
}

std::optional<std::string> text_entry(const char* id, const std::string& shown, const char* hint) {
    std::array<char, 1001> typed{};  // ImGui keeps its own copy while the field is being edited
    shown.copy(typed.data(), typed.size() - 1);
    const bool entered =
        ImGui::InputTextWithHint(id, hint, typed.data(), typed.size(),
                                 ImGuiInputTextFlags_EnterReturnsTrue | ImGuiInputTextFlags_AutoSelectAll);
    return listed(id, entered) ? std::optional<std::string>(typed.data()) : std::nullopt;
}

void live_text_entry(const char* id, std::string& value, const char* hint) {
    std::array<char, 1001> typed{};
    value.copy(typed.data(), typed.size() - 1);
    if (listed(id, ImGui::InputTextWithHint(id, hint, typed.data(), typed.size()))) value = typed.data();
}

bool choice(std::string_view label, std::size_t id, bool selected, ImGuiSelectableFlags flags, float width) {
    const float left = ImGui::GetCursorPosX();
    ImGui::PushID(static_cast<int>(id));
    const bool chosen = listed(label, ImGui::Selectable("##choice", selected, flags));
    ImGui::PopID();
    ImGui::SameLine();
    ImGui::SetCursorPosX(left);
    fitted_text(label, width);
    return chosen;
}

void show_mistake(std::string_view typed, std::size_t column, std::string_view problem) {
    constexpr std::size_t lead = 30;
    const std::size_t skipped = std::min(column - 1 - std::min(column - 1, lead), typed.size());
    push_font(Font::numbers);
    text(dim_colour(), typed.substr(skipped));
    text(colour::warning, std::string(column - 1 - skipped, ' ') + '^');
    ImGui::PopFont();
    wrapped_text(colour::warning, fmt::format("Column {}: {}", column, problem));
}

ImU32 measuring_colour(float place) {
    if (std::isnan(place)) return IM_COL32(255, 0, 128, 255);
    Vec3 light = measuring_palette[0];
    for (std::size_t i = 1; i < measuring_palette.size(); ++i)
        light = mix(light, measuring_palette.at(i),
                    std::clamp((4 * place) - static_cast<float>(i - 1), 0.0F, 1.0F));
    return ImGui::ColorConvertFloat4ToU32({std::sqrt(light.x), std::sqrt(light.y), std::sqrt(light.z), 1});
}

void show_colour_scale(double least, double greatest, std::string_view name) {
    constexpr int pieces = 16;
    const ImVec2 corner = ImGui::GetCursorScreenPos();
    const ImVec2 size{ImGui::GetContentRegionAvail().x, em(0.6F)};
    for (int piece = 0; piece < pieces; ++piece) {
        const float from = static_cast<float>(piece) / pieces;
        const float to = static_cast<float>(piece + 1) / pieces;
        ImGui::GetWindowDrawList()->AddRectFilledMultiColor(
            {corner.x + (size.x * from), corner.y}, {corner.x + (size.x * to), corner.y + size.y},
            measuring_colour(from), measuring_colour(to), measuring_colour(to), measuring_colour(from));
    }
    ImGui::Dummy(size);
    tooltip("Pink is NaN or infinite.");
    const float left = ImGui::GetCursorPosX();
    text(dim_colour(), fmt::format("{:.7g}", least));
    ImGui::SameLine();
    const float room = size.x - em(12);
    const float width = ImGui::CalcTextSize(fitted(name, room).c_str()).x;
    ImGui::SetCursorPosX(std::max(ImGui::GetCursorPosX(), left + ((size.x - width) / 2)));
    fitted_text(name, room);
    ImGui::SameLine();
    right_aligned_text(dim_colour(), fmt::format("{:.7g}", greatest));
}

}  // namespace mote::app
