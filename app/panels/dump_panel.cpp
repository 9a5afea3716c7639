#include "panels/dump_panel.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include <mote/core/detail/sizes.hpp>

#include "desktop/theme.hpp"
#include "panels/widgets.hpp"
#include "quantities.hpp"

namespace mote::app {
namespace {

/// Floats get a fixed number of digits, so that a live column holds still. Hovering gives them all.
std::string cell_text(const Field& field, const std::byte* element, bool hex) {
    std::string exact = format_field(field, element, hex);
    if (hex || (field.type != Scalar::f32 && field.type != Scalar::f64)) return exact;
    const double value = std::strtod(exact.c_str(), nullptr);
    const bool everyday = value == 0 || (std::abs(value) >= 1e-3 && std::abs(value) < 1e4);
    return everyday ? fmt::format("{:.5f}", value) : fmt::format("{:.3e}", value);
}

}  // namespace

void DumpPanel::show(Controls& controls) {
    Visualizer& visualizer = controls.visualizer;
    if (ImGui::Begin("dump", nullptr,
                     fixed_panel | ImGuiWindowFlags_NoScrollbar | ImGuiWindowFlags_NoScrollWithMouse)) {
        wanted_.buffer = std::min(wanted_.buffer, visualizer.buffers().size() - 1);
        show_choices(controls);
        const NamedBuffer& named = visualizer.buffers()[wanted_.buffer];

        push_font(Font::numbers);
        const ImVec2 room = ImGui::GetContentRegionAvail();
        const float row_height = ImGui::GetTextLineHeight() + (2 * ImGui::GetStyle().CellPadding.y);
        wanted_.count = static_cast<std::size_t>(std::max((room.y / row_height) - 1, 1.0F));
        const float bar_width = em(0.9F);
        show_table(named, visualizer.fetched_rows(), room.x - bar_width - ImGui::GetStyle().ItemSpacing.x);
        ImGui::SameLine();
        scroll(named.buffer->size(), room.y);
        ImGui::PopFont();
        visualizer.watch_rows(wanted_);
    }
    ImGui::End();
}

void DumpPanel::show_choices(Controls& controls) {
    const std::vector<NamedBuffer>& buffers = controls.visualizer.buffers();
    ImGui::SetNextItemWidth(em(11));
    if (ImGui::BeginCombo("##buffer", buffers[wanted_.buffer].name.c_str(), ImGuiComboFlags_HeightLargest)) {
        for (std::size_t i = 0; i < buffers.size(); ++i) {
            if (ImGui::Selectable(buffers[i].name.c_str(), i == wanted_.buffer)) wanted_.buffer = i;
        }
        ImGui::EndCombo();
    }
    const AnyBuffer& buffer = *buffers[wanted_.buffer].buffer;
    ImGui::SameLine();
    ImGui::BeginDisabled(buffer.buffering() == Buffering::single);
    if (shared_button("Read side", 0, 2, wanted_.side == Side::read)) wanted_.side = Side::read;
    tooltip("The newest state: what is drawn, and what the next step reads.");
    if (shared_button("Write side", 1, 2, wanted_.side == Side::write)) wanted_.side = Side::write;
    tooltip("The state one step ago, which the next step overwrites.");
    ImGui::EndDisabled();

    ImGui::SetNextItemWidth(em(11));
    if (const auto typed = text_entry("##index", "", "Go to index"); typed && !buffer.empty()) {
        controls.attempt([&] {
            marked_ = parse_whole("an index", *typed, 0, buffer.size() - 1);
            wanted_.first = *marked_ - std::min(*marked_, wanted_.count / 2);
        });
    }
    ImGui::SameLine();
    ImGui::Checkbox("Hex", &hex_);
    wrapped_text(dim_colour(), fmt::format("{} × {} B = {} in {} memory", format_count(buffer.size()),
                                           buffer.element_size(), detail::format_bytes(buffer.size_bytes()),
                                           to_string(buffer.memory().kind())));
    if (!buffers[wanted_.buffer].help.empty()) wrapped_text(dim_colour(), buffers[wanted_.buffer].help);
    ImGui::Separator();
}

// The rows are a frame or two old, so they are shown under their own indices and not the wanted ones.
void DumpPanel::show_table(const NamedBuffer& named, const RowFetcher& fetched, float width) const {
    const auto& fields = named.layout.fields;
    if (!ImGui::BeginTable("rows", static_cast<int>(fields.size()) + 1, ImGuiTableFlags_RowBg, {width, 0}))
        return;
    const float index_width = ImGui::CalcTextSize(fmt::format("{:5}", named.buffer->size()).c_str()).x;
    ImGui::TableSetupColumn("index", ImGuiTableColumnFlags_WidthFixed, index_width);
    ImGui::TableNextColumn();
    right_aligned_text(colour::accent, "index");
    for (const Field& field : fields) {
        ImGui::TableNextColumn();
        right_aligned_text(colour::accent, field.name.empty() ? "value" : field.name);
    }

    const Rows& rows = fetched.rows();
    for (std::size_t row = 0; rows.buffer == wanted_.buffer && row < rows.count; ++row) {
        ImGui::TableNextRow();
        if (rows.first + row == marked_)
            ImGui::TableSetBgColor(ImGuiTableBgTarget_RowBg1, ImGui::GetColorU32(ImGuiCol_Header));
        ImGui::TableNextColumn();
        right_aligned_text(dim_colour(), std::to_string(rows.first + row));
        const std::byte* element = &fetched.bytes()[row * named.layout.stride];
        for (const Field& field : fields) {
            ImGui::TableNextColumn();
            right_aligned_text(ImGui::GetStyleColorVec4(ImGuiCol_Text), cell_text(field, element, hex_));
            if (ImGui::IsItemHovered())
                tooltip(format_field(field, element) + "\n" + format_field(field, element, true));
        }
    }
    ImGui::EndTable();
}

void DumpPanel::scroll(std::size_t size, float height) {
    const auto last_first = static_cast<double>(size - std::min(size, wanted_.count));
    auto first = static_cast<double>(wanted_.first);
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
        ImGui::PopStyleVar();
    }
    wanted_.first = static_cast<std::size_t>(std::clamp(first, 0.0, last_first));
}

}  // namespace mote::app
