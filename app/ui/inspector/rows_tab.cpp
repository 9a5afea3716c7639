// The table scrolls by element, since ImGui's own scrolling, in float pixels, cannot address millions of
// rows.
#include <fmt/core.h>

#include <mote/core/detail/fields.hpp>
#include <mote/inspect/index_text.hpp>

#include "common/quantities.hpp"
#include "ui/inspector/inspector_panel.hpp"
#include "ui/theme.hpp"
#include "ui/widget_list.hpp"
#include "ui/widgets.hpp"

namespace mote::app {
namespace {

float column_width(const Layout& layout, bool hex) {
    const bool is_wide = std::ranges::any_of(layout.fields, [&](const Field& field) {
        return detail::size_of(field.type) == 8 && (hex || !detail::is_real(field.type));
    });
    return ImGui::CalcTextSize("0").x * (is_wide ? 20.5F : 10.5F);
}

void show_cell(const Elements& rows, const Field& field, const std::byte* element,
               const std::byte* on_other_side, bool hex) {
    const double value = detail::load_real(field, element);
    const bool has_changed =
        on_other_side != nullptr &&
        std::memcmp(element + field.offset, on_other_side + field.offset, detail::size_of(field.type)) != 0;
    if (!std::isfinite(value))
        ImGui::TableSetBgColor(ImGuiTableBgTarget_CellBg, ImGui::GetColorU32(colour::bad_cell));
    const ImVec4& ink =
        has_changed && std::isfinite(value) ? colour::changed : ImGui::GetStyleColorVec4(ImGuiCol_Text);
    if (hex) {
        right_aligned_text(ink, detail::format_field(field, element, true));
    } else {
        right_aligned_text(
            ink, detail::is_real(field.type) ? steady_text(value) : excerpt(rows.text_of(field, element)));
    }
    if (!ImGui::IsItemHovered()) return;
    tooltip(fmt::format("{}\n{}{}", rows.text_of(field, element), detail::format_field(field, element, true),
                        has_changed ? "\non the other side: " + rows.text_of(field, on_other_side) : ""));
}

/// Returns the width of the column of indices, which in a grid have a number for each axis.
float index_width(const NamedBuffer& named) {
    const std::string widest = index_text(std::max<std::size_t>(named.buffer->size(), 1) - 1, named.shape);
    return ImGui::CalcTextSize(fmt::format("{:>6}", widest).c_str()).x;
}

std::size_t selected_index(const Selection& selection, Side side) {
    return side == Side::read ? selection.index : selection.index_before;
}

}  // namespace

void InspectorPanel::show_rows(Controls& controls, const InspectorResult* result, float height) {
    Viewer& viewer = controls.viewer;
    const NamedBuffer& named = viewer.workspace.source().buffers()[query_.rows.buffer];
    const std::size_t size = named.buffer->size();
    const float top = ImGui::GetCursorPosY();
    const bool is_filtered = !query_.filter.empty();
    const std::size_t total = is_filtered && result != nullptr ? result->matches : size;
    text(dim_colour(), is_filtered ? fmt::format("{} of {} pass", total, format_count(size))
                                   : format_count(size) + " rows");
    if (result != nullptr && !result->rows_on_other_side.empty()) {
        ImGui::SameLine();
        const auto [before, now] = steps_of(controls.source(), named.name);
        right_aligned_text(colour::changed, now - before > 1 ? fmt::format("changed since step {}", before)
                                                             : "changed in the last step");
    }

    push_font(Font::numbers);
    const float width = ImGui::GetContentRegionAvail().x - em(0.9F) - ImGui::GetStyle().ItemSpacing.x;
    const auto fitting =
        static_cast<std::size_t>(std::max((width - index_width(named)) / column_width(layout_, hex_), 1.0F));
    const std::size_t columns = std::min({fitting, layout_.fields.size(), std::size_t{60}});
    const auto last_first_column = static_cast<int>(layout_.fields.size() - columns);
    if (last_first_column > 0) {
        ImGui::SetNextItemWidth(-1);
        ImGui::SliderInt("##columns", &first_column_, 0, last_first_column, "more columns",
                         ImGuiSliderFlags_NoInput);
    }
    first_column_ = std::clamp(first_column_, 0, last_first_column);

    height -= ImGui::GetCursorPosY() - top + ImGui::GetStyle().ItemSpacing.y;
    const float row_height = ImGui::GetTextLineHeight() + (2 * ImGui::GetStyle().CellPadding.y);
    Rows& rows = query_.rows;
    rows.count = static_cast<std::size_t>(std::max((height / row_height) - 1, 1.0F));
    if (const auto& selection = viewer.debugger.inspector().selection();
        selection && follows_ && !is_filtered && controls.source().set_of(rows.buffer) == selection->set) {
        const std::size_t index = selected_index(*selection, rows.side);
        if (index != no_index && index - rows.first >= rows.count)
            rows.first = index - std::min(index, rows.count / 2);
    }
    if (result != nullptr) {
        show_table(controls, *result, columns, width);
    } else {
        ImGui::Dummy({width, 0});
    }
    ImGui::SameLine();
    scroll(total, height);
    ImGui::PopFont();
}

void InspectorPanel::show_table(Controls& controls, const InspectorResult& result, std::size_t columns,
                                float width) {
    if (!ImGui::BeginTable("rows", static_cast<int>(columns) + 1, ImGuiTableFlags_RowBg, {width, 0})) return;
    ImGui::TableSetupColumn("index", ImGuiTableColumnFlags_WidthFixed,
                            index_width(controls.source().buffers()[query_.rows.buffer]));
    ImGui::TableNextColumn();
    right_aligned_text(colour::accent, "index");
    for (std::size_t column = 0; column < columns; ++column) {
        ImGui::TableNextColumn();
        const std::string name = label_of(layout_.fields[static_cast<std::size_t>(first_column_) + column]);
        right_aligned_text(colour::accent, fitted(name, ImGui::GetContentRegionAvail().x));
        tooltip(name);
    }
    for (std::size_t row = 0; row < std::min(result.indices.size(), query_.rows.count); ++row)
        show_row(controls, result, row, columns);
    ImGui::EndTable();
    list_widget("rows");
}

void InspectorPanel::show_row(Controls& controls, const InspectorResult& result, std::size_t row,
                              std::size_t columns) {
    Viewer& viewer = controls.viewer;
    const std::size_t index = result.indices[row];
    const Side side = result.query.rows.side;
    const std::optional<std::size_t> set = controls.source().set_of(query_.rows.buffer);
    const auto& selection = viewer.debugger.inspector().selection();
    const bool is_selected =
        set ? selection && selection->set == set && selected_index(*selection, side) == index
            : marked_ == index;

    ImGui::TableNextRow();
    ImGui::TableNextColumn();
    ImGui::PushID(static_cast<int>(row));
    const float left = ImGui::GetCursorPosX();
    if (ImGui::Selectable("##row", is_selected, ImGuiSelectableFlags_SpanAllColumns)) {
        marked_ = index;
        if (set) controls.attempt([&] { viewer.debugger.select(PointRef{index, *set}, side); });
    }
    ImGui::PopID();
    ImGui::SameLine();
    ImGui::SetCursorPosX(left);
    right_aligned_text(dim_colour(),
                       index_text(index, controls.source().buffers()[query_.rows.buffer].shape));

    const std::size_t at = row * layout_.stride;
    const auto is_bad = [&](const Field& field) {
        return !std::isfinite(detail::load_real(field, &result.rows[at]));
    };
    if (const auto bad = std::ranges::find_if(layout_.fields, is_bad);
        is_selected && bad != layout_.fields.end() && !is_bad(layout_.fields[query_.field]))
        // Choose the selected row's non-finite field for the map and the histogram.
        query_.field = static_cast<std::size_t>(bad - layout_.fields.begin());
    for (std::size_t column = 0; column < columns; ++column) {
        ImGui::TableNextColumn();
        show_cell({.categories = categories_},
                  layout_.fields[static_cast<std::size_t>(first_column_) + column], &result.rows[at],
                  result.rows_on_other_side.empty() ? nullptr : &result.rows_on_other_side[at], hex_);
    }
}

void InspectorPanel::scroll(std::size_t size, float height) {
    Rows& rows = query_.rows;
    const auto last_first = static_cast<double>(size - std::min(size, rows.count));
    auto first = static_cast<double>(rows.first);
    if (ImGui::IsWindowHovered()) {
        constexpr float rows_per_notch = 3;
        float whole_rows = 0;
        wheel_remainder_ =
            std::modf(wheel_remainder_ - (ImGui::GetIO().MouseWheel * rows_per_notch), &whole_rows);
        first += whole_rows;
    }
    if (last_first > 0) {
        constexpr double top = 0;
        ImGui::PushStyleVar(ImGuiStyleVar_GrabMinSize, em(2.5F));
        ImGui::VSliderScalar("##scroll", {ImGui::GetContentRegionAvail().x, height}, ImGuiDataType_Double,
                             &first, &last_first, &top, "",
                             ImGuiSliderFlags_NoInput | ImGuiSliderFlags_NoRoundToFormat);
        list_widget("scroll");
        ImGui::PopStyleVar();
    } else {
        ImGui::NewLine();
    }
    if (first != static_cast<double>(rows.first)) follows_ = false;
    rows.first = static_cast<std::size_t>(std::clamp(first, 0.0, last_first));
}

}  // namespace mote::app
