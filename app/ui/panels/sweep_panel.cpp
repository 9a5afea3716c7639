#include "ui/panels/sweep_panel.hpp"

#include <fmt/core.h>

#include "common/quantities.hpp"
#include "ui/theme.hpp"
#include "ui/widgets.hpp"

namespace mote::app {
namespace {

/// The colour of each mode's curve, indexed by Mode.
constexpr std::array<ImU32, modes.size()> inks{IM_COL32(107, 184, 255, 255), IM_COL32(102, 224, 148, 255),
                                               IM_COL32(255, 214, 90, 255),  IM_COL32(255, 140, 80, 255),
                                               IM_COL32(255, 130, 200, 255), IM_COL32(184, 148, 255, 255),
                                               IM_COL32(210, 214, 224, 255), IM_COL32(80, 228, 228, 255)};

/// Maps counts and times to positions in the plot, and draws its grid. Both axes are logarithmic.
struct Axes {
    ImVec2 low;
    ImVec2 high;
    double min_count = INFINITY;
    double max_count = 0;
    double min_ms = INFINITY;
    double max_ms = 0;

    void include(const Sweep::Case& each) {
        min_count = std::min(min_count, static_cast<double>(each.count));
        max_count = std::max({max_count, static_cast<double>(each.count), 10 * min_count});
        min_ms = std::min(min_ms, std::pow(10, std::floor(std::log10(each.milliseconds))));
        max_ms = std::max(max_ms, std::pow(10, std::floor(std::log10(each.milliseconds)) + 1));
    }
    [[nodiscard]] ImVec2 at(double count, double ms) const {
        const auto share = [](double value, double least, double most) {
            return static_cast<float>(std::log(value / least) / std::log(most / least));
        };
        return {low.x + ((high.x - low.x) * share(count, min_count, max_count)),
                low.y + ((high.y - low.y) * share(ms, min_ms, max_ms))};
    }

    void draw(ImDrawList& canvas) const {
        const ImU32 line = ImGui::GetColorU32(ImGuiCol_FrameBg);
        const ImU32 ink = ImGui::GetColorU32(dim_colour());
        for (int decade = 0; min_ms * std::pow(10, decade) < 2 * max_ms; ++decade) {
            const double ms = min_ms * std::pow(10, decade);
            const ImVec2 left = at(min_count, ms);
            canvas.AddLine(left, at(max_count, ms), line);
            canvas.AddText({left.x - em(4), left.y - em(0.5F)}, ink, fmt::format("{:g} ms", ms).c_str());
        }
        for (auto count = static_cast<std::uint64_t>(min_count); static_cast<double>(count) <= max_count;
             count *= 10) {
            const ImVec2 bottom = at(static_cast<double>(count), min_ms);
            canvas.AddLine(bottom, at(static_cast<double>(count), max_ms), line);
            canvas.AddText({bottom.x - em(0.8F), bottom.y + em(0.3F)}, ink, format_count(count).c_str());
        }
    }
};

void plot(const std::vector<Sweep::Case>& cases, ImVec2 size) {
    const ImVec2 corner = ImGui::GetCursorScreenPos();
    ImGui::Dummy(size);
    if (cases.empty()) return;
    Axes axes{{corner.x + em(4.2F), corner.y + size.y - em(1.6F)},
              {corner.x + size.x - em(1.2F), corner.y + em(0.7F)}};
    for (const Sweep::Case& each : cases) axes.include(each);
    ImDrawList& canvas = *ImGui::GetWindowDrawList();
    axes.draw(canvas);
    const auto place_of = [&](const Sweep::Case& each) {
        return axes.at(static_cast<double>(each.count), each.milliseconds);
    };
    for (std::size_t i = 0; i < cases.size(); ++i) {
        const ImVec2 place = place_of(cases[i]);
        const ImU32 ink = inks.at(index_of(cases[i].mode));
        if (i > 0 && cases[i - 1].mode == cases[i].mode)
            canvas.AddLine(place_of(cases[i - 1]), place, ink, em(0.12F));
        canvas.AddCircleFilled(place, em(0.22F), ink);
        if (ImGui::IsMouseHoveringRect({place.x - em(0.4F), place.y - em(0.4F)},
                                       {place.x + em(0.4F), place.y + em(0.4F)}))
            tooltip(fmt::format("{}, {} particles: {:.3g} ms", to_string(cases[i].mode),
                                format_count(cases[i].count), cases[i].milliseconds));
    }
}

}  // namespace

void SweepPanel::show_choices(bool has_blocks) {
    if (shared_button("drawn", 0, 2, drawn_)) drawn_ = true;
    if (shared_button("not drawn", 1, 2, !drawn_)) drawn_ = false;
    for (std::size_t i = 0; has_blocks && i < Sweep::block_sizes.size(); ++i) {
        const unsigned size = Sweep::block_sizes.at(i);
        if (shared_button(fmt::format("blocks of {}", size).c_str(), static_cast<int>(i),
                          static_cast<int>(Sweep::block_sizes.size()), size == block_size_))
            block_size_ = size;
    }
}

void SweepPanel::show(Controls& controls, const Sweep& sweep) {
    if (ImGui::Begin("sweep", nullptr, fixed_panel)) {
        text(colour::accent, "The time of a frame, by count");
        show_choices(controls.viewer.workspace.machine().device.has_value());
        std::vector<Sweep::Case> shown;
        for (const Sweep::Case& each : sweep.measured()) {
            if (each.milliseconds > 0 && each.drawn == drawn_ &&
                (each.block_size == 0 || each.block_size == block_size_))
                shown.push_back(each);
        }
        plot(shown, {ImGui::GetContentRegionAvail().x,
                     std::clamp(ImGui::GetContentRegionAvail().y - em(5), em(6), em(40))});
        for (const ModeInfo& mode : modes) {
            if (std::ranges::count(shown, mode.mode, &Sweep::Case::mode) == 0) continue;
            if (ImGui::CalcTextSize(mode.name).x > ImGui::GetContentRegionAvail().x) ImGui::NewLine();
            text(ImGui::ColorConvertU32ToFloat4(inks.at(index_of(mode.mode))), mode.name);
            ImGui::SameLine(0, em(1));
        }
        ImGui::NewLine();
        const std::size_t done = sweep.measured().size();
        if (shared_button(
                (done < sweep.total() ? fmt::format("Cancel, at {} of {}###close", done, sweep.total())
                                      : "Close###close")
                    .c_str(),
                0, 1))
            controls.sweep.reset();
    }
    ImGui::End();
}

}  // namespace mote::app
