#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "ui/panels/panels.hpp"
#include "ui/theme.hpp"
#include "ui/widgets.hpp"

namespace mote::app {
namespace {

std::string label_of(const Reading& reading) {
    std::string label = reading.name;
    std::ranges::replace(label, '_', ' ');
    return label;
}

/// Plots one reading over the whole run. The curve fills the height, unless the reading has hardly changed.
void plot(const std::vector<Sample>& samples, const Reading& newest, std::size_t which, const ImVec4& ink) {
    double low = std::numeric_limits<double>::max();
    double high = -low;
    for (const Sample& sample : samples) {
        if (const double value = sample.readings[which].value; std::isfinite(value)) {
            low = std::min(low, value);
            high = std::max(high, value);
        }
    }
    text(dim_colour(), label_of(newest));
    const std::string number = samples.empty() ? "" : fmt::format("{:#.5g}", newest.value);
    if (ImGui::GetContentRegionAvail().x > em(11.5F))
        ImGui::SameLine();  // only if there is room, since a clipped number would be misread
    right_aligned_text(ink, number);

    const ImVec2 corner = ImGui::GetCursorScreenPos();
    const ImVec2 size{ImGui::GetContentRegionAvail().x, em(3.8F)};
    ImDrawList& canvas = *ImGui::GetWindowDrawList();
    canvas.AddRectFilled(corner, {corner.x + size.x, corner.y + size.y}, ImGui::GetColorU32(ImGuiCol_FrameBg),
                         ImGui::GetStyle().FrameRounding);

    const double span = std::max(high - low, newest.min_span);
    const double middle = (high + low) / 2;
    // The curve stays between two lines, each of which has its value beside it.
    for (const float side : {-1.0F, 1.0F}) {
        if (high < low) break;
        const float y = std::floor(corner.y + (size.y * (0.5F - (0.22F * side))));
        canvas.AddLine({corner.x, y}, {corner.x + size.x, y}, ImGui::GetColorU32(ImGuiCol_Separator));
        canvas.AddText({corner.x + em(0.2F), side > 0 ? y - em(1.05F) : y}, ImGui::GetColorU32(dim_colour()),
                       fmt::format("{:.5g}", middle + (side * span / 2)).c_str());
    }
    for (const Sample& sample : samples) {
        const double value = sample.readings[which].value;
        if (!std::isfinite(value)) continue;
        const double across =
            static_cast<double>(sample.step - samples.front().step) /
            static_cast<double>(std::max<std::uint64_t>(samples.back().step - samples.front().step, 1));
        const double down = span > 0 ? 0.5 + (0.44 * (middle - value) / span) : 0.5;
        canvas.PathLineTo({corner.x + (size.x * static_cast<float>(across)),
                           corner.y + (size.y * static_cast<float>(down))});
    }
    canvas.PathStroke(ImGui::GetColorU32(ink), 0, em(0.1F));
    ImGui::Dummy(size);
    if (high >= low) tooltip(fmt::format("Since the start: {:.7g} to {:.7g}.", low, high));
    text(dim_colour(), samples.empty() ? "" : fmt::format("step {}", samples.front().step));
    ImGui::SameLine();
    right_aligned_text(dim_colour(), samples.empty() ? "" : std::to_string(samples.back().step));
}

}  // namespace

float show_readings(const Viewer& viewer, float left, float right, float bottom) {
    const std::vector<Sample>& samples = viewer.workspace.monitor().samples();
    if (right - left < em(20)) return bottom;
    const std::vector<Reading> readings = viewer.workspace.monitor().readings();
    const auto plots = static_cast<int>(std::ranges::count_if(readings, &Reading::plotted));
    if (plots == 0) return bottom;

    const float width = std::min(right - left, em(13) * static_cast<float>(plots));
    ImGui::SetNextWindowPos({(left + right) / 2, bottom}, ImGuiCond_Always, {0.5F, 1});
    ImGui::SetNextWindowSizeConstraints({width, 0}, {width, bottom});
    if (ImGui::Begin("readings", nullptr,
                     fixed_panel | ImGuiWindowFlags_AlwaysAutoResize | ImGuiWindowFlags_NoFocusOnAppearing) &&
        ImGui::BeginTable("plots", plots,
                          ImGuiTableFlags_SizingStretchSame | ImGuiTableFlags_BordersInnerV)) {
        for (std::size_t i = 0; i < readings.size(); ++i) {
            if (!readings[i].plotted) continue;
            ImGui::TableNextColumn();
            plot(samples, readings[i], i, colour::phases.at((i + 1) % colour::phases.size()));
        }
        ImGui::EndTable();
    }
    const float top = ImGui::GetWindowPos().y - em(0.4F);
    ImGui::End();
    return top;
}

}  // namespace mote::app
