#include <fmt/core.h>

#include "desktop/theme.hpp"
#include "panels/inspector/inspector_panel.hpp"
#include "panels/widgets.hpp"

namespace mote::app {
namespace {

constexpr std::size_t most_rows = 10;

float table_height(const Selection& selection) {
    push_font(Font::numbers);
    const float row_height = ImGui::GetTextLineHeight() + (2 * ImGui::GetStyle().CellPadding.y);
    ImGui::PopFont();
    return (row_height * static_cast<float>(std::min(selection.values.size(), most_rows) + 1)) + 2;
}

}  // namespace

float selection_height(const Selection& selection) {
    return table_height(selection) + ImGui::GetFrameHeightWithSpacing() + em(0.9F);
}

void show_selection(Controls& controls, const Selection& selection, bool& follows) {
    ImGui::Separator();
    ImGui::AlignTextToFramePadding();
    text(colour::warning, selection.index == no_index
                              ? fmt::format("id {} is nowhere", selection.id)
                              : fmt::format("id {}, in row {}", selection.id, selection.index));
    ImGui::SameLine(em(16));
    ImGui::Checkbox("Follow", &follows);
    tooltip("Keep its row in the table.");
    ImGui::SameLine();
    if (ImGui::Button("Let go", {-1, 0})) controls.visualizer.inspector().select(std::nullopt);

    const float height = table_height(selection);
    const bool has_past = selection.index_before != no_index;
    push_font(Font::numbers);
    if (ImGui::BeginTable("selection", has_past ? 3 : 2, ImGuiTableFlags_RowBg | ImGuiTableFlags_ScrollY,
                          {0, height})) {
        const auto show_line = [&](const ImVec4& ink, const std::string& name, const std::string& before,
                                   const std::string& now) {
            ImGui::TableNextColumn();
            text(colour::accent, name);
            if (has_past && ImGui::TableNextColumn()) right_aligned_text(ink, before);
            ImGui::TableNextColumn();
            right_aligned_text(ink, now);
        };
        ImGui::TableSetupScrollFreeze(0, 1);
        show_line(colour::accent, "", "a step before", has_past ? "now" : "value");
        for (const Selection::Value& value : selection.values) {
            show_line(ImGui::GetStyleColorVec4(ImGuiCol_Text), value.field, value.before, value.now);
            if (value.is_bad)
                ImGui::TableSetBgColor(ImGuiTableBgTarget_CellBg, ImGui::GetColorU32(colour::bad_cell));
        }
        ImGui::EndTable();
    }
    ImGui::PopFont();
}

}  // namespace mote::app
