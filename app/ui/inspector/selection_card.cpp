#include <fmt/core.h>

#include <charconv>

#include "ui/inspector/inspector_panel.hpp"
#include "ui/theme.hpp"
#include "ui/widgets.hpp"

namespace mote::app {
namespace {

constexpr std::size_t max_rows = 12;

/// Whether a value is the first of its buffer, and so has a heading above it.
bool begins_a_buffer(const Selection& selection, std::size_t value) {
    return value == 0 || selection.values[value].buffer != selection.values[value - 1].buffer;
}

float table_height(const Selection& selection) {
    push_font(Font::numbers);
    const float row_height = ImGui::GetTextLineHeight() + (2 * ImGui::GetStyle().CellPadding.y);
    ImGui::PopFont();
    std::size_t rows = 0;
    for (std::size_t i = 0; i < selection.values.size(); ++i) rows += begins_a_buffer(selection, i) ? 2 : 1;
    return (row_height * static_cast<float>(std::clamp<std::size_t>(rows, 1, max_rows))) + 2;
}

/// Shows a number, with fewer digits if it does not fit. Clipping it at the cell's edge would hide its
/// exponent.
void show_number(const ImVec4& ink, const std::string& exact) {
    std::string shown = exact;
    double value = 0;
    const bool is_number =
        std::from_chars(exact.data(), exact.data() + exact.size(), value).ec == std::errc();
    for (int digits = 15;
         is_number && digits > 0 && ImGui::CalcTextSize(shown.c_str()).x > ImGui::GetContentRegionAvail().x;
         --digits)
        shown = fmt::format("{:.{}g}", value, digits);
    right_aligned_text(ink, shown);
    if (shown != exact) tooltip(exact);
}

/// Returns the headings of a buffer's two columns. In a folder, each buffer may have other steps.
std::pair<std::string, std::string> headings(const Source& source, const Selection::Value& value) {
    const auto named = std::ranges::find(source.buffers(), value.buffer, &NamedBuffer::name);
    const std::optional<SideSteps> steps = named != source.buffers().end() ? named->steps : std::nullopt;
    if (!steps) return value.before.empty() ? std::pair{"", "value"} : std::pair{"a step before", "now"};
    return {value.before.empty() ? "" : fmt::format("step {}", steps->write),
            fmt::format("step {}", steps->read)};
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
    ImGui::SameLine(std::min(em(16), ImGui::GetWindowWidth() - em(10)));
    checkbox("Follow", &follows);
    tooltip("Keep its row in the table.");
    ImGui::SameLine();
    if (button("Let go", {-1, 0})) controls.attempt([&] { controls.viewer.debugger.select(std::nullopt); });

    const float height = table_height(selection);
    const bool has_past = selection.index_before != no_index;
    push_font(Font::numbers);
    if (ImGui::BeginTable("selection", has_past ? 3 : 2, ImGuiTableFlags_RowBg | ImGuiTableFlags_ScrollY,
                          {0, height})) {
        const auto show_line = [&](const ImVec4& ink, const std::string& name, const std::string& before,
                                   const std::string& now) {
            ImGui::TableNextColumn();
            ImGui::PushStyleColor(ImGuiCol_Text, ink);
            fitted_text(name, ImGui::GetContentRegionAvail().x);
            ImGui::PopStyleColor();
            if (has_past && ImGui::TableNextColumn()) show_number(ink, before);
            ImGui::TableNextColumn();
            show_number(ink, now);
        };
        for (std::size_t i = 0; i < selection.values.size(); ++i) {
            const Selection::Value& value = selection.values[i];
            if (begins_a_buffer(selection, i)) {
                const auto [before, now] = headings(controls.source(), value);
                show_line(colour::accent, value.buffer, before, now);
            }
            show_line(ImGui::GetStyleColorVec4(ImGuiCol_Text), ' ' + value.field, value.before, value.now);
            if (value.is_bad)
                ImGui::TableSetBgColor(ImGuiTableBgTarget_CellBg, ImGui::GetColorU32(colour::bad_cell));
        }
        ImGui::EndTable();
    }
    ImGui::PopFont();
}

}  // namespace mote::app
