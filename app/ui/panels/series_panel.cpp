// This file draws the time slider and the search field for a folder of steps.
#include <fmt/core.h>

#include "ui/panels/panels.hpp"
#include "ui/slider.hpp"
#include "ui/theme.hpp"
#include "ui/widgets.hpp"

namespace mote::app {
namespace {

void show_slider(Playback& playback, const FolderFollower& follower) {
    const std::vector<std::uint64_t>& steps = follower.series().steps();
    if (arrow_button("back", ImGuiDir_Left)) playback.step_back();
    ImGui::SameLine();
    ImGui::SetNextItemWidth(ImGui::GetContentRegionAvail().x - ImGui::GetFrameHeight() -
                            ImGui::GetStyle().ItemSpacing.x);
    auto place = static_cast<int>(follower.place());
    const std::string label = fmt::format("step {}", steps[follower.place()]);
    if (slider("##step", place, 0, static_cast<int>(steps.size()) - 1, label.c_str(),
               ImGuiSliderFlags_NoInput, fmt::format("step {}", steps.back()).c_str()))
        playback.seek(steps[static_cast<std::size_t>(place)]);
    tooltip(fmt::format("There are {} steps, from {} to {}.", steps.size(), steps.front(), steps.back()));
    ImGui::SameLine();
    if (arrow_button("on", ImGuiDir_Right)) playback.step_forward();
}

void show_search(Controls& controls) {
    if (controls.search) {
        progress_bar(controls.search->share_done(), ImGui::GetContentRegionAvail().x - em(7.5F));
        ImGui::SameLine();
        if (shared_button("Cancel", 0, 1)) controls.search.reset();
        return;
    }
    ImGui::SetNextItemWidth(ImGui::GetContentRegionAvail().x - em(7.5F));
    push_font(Font::numbers);
    if (const auto typed =
            text_entry("##break", controls.refused_break, "Find the first step where, then Enter"))
        controls.find(controls.refused_break = *typed);
    ImGui::PopFont();
    tooltip(
        "Searches all steps for the first at which this holds, such as speed > 20, and goes to its element.");
    ImGui::SameLine();
    if (shared_button("First NaN or inf", 0, 1)) controls.find("");
}

}  // namespace

void show_series_time(Controls& controls, FolderFollower& follower) {
    show_program(controls, follower);
    show_slider(controls.playback, follower);
    const PlayState state = follower.state();
    if (shared_button("Play", 0, 3, state == PlayState::playing))
        follower.set_state(state == PlayState::playing ? PlayState::still : PlayState::playing);
    if (shared_button("Follow the newest", 1, 3, state == PlayState::following))
        follower.set_state(state == PlayState::following ? PlayState::still : PlayState::following);
    ImGui::SameLine();
    ImGui::SetNextItemWidth(-1);
    if (double rate = follower.steps_per_second();
        slider("##rate", rate, 1.0, 120.0, "%.0f/s", ImGuiSliderFlags_Logarithmic))
        follower.set_steps_per_second(std::clamp(rate, 1.0, 120.0));
    tooltip("Steps that are played in each second.");
    show_search(controls);
    if (!follower.problem().empty()) wrapped_text(colour::warning, "mote " + follower.problem() + ".");
    const Series& series = follower.series();
    if (const std::optional<double> time = controls.source().time())
        wrapped_text(dim_colour(), fmt::format("The simulation's time is {:.6g}.", *time));
    if (series.share_indexed() < 1)
        wrapped_text(dim_colour(),
                     fmt::format("Finding the frames: {} so far, in {:.0f}% of the file.",
                                 series.steps().size(), std::floor(100 * series.share_indexed())));
    for (const std::string& remark : series.remarks()) wrapped_text(dim_colour(), remark);
}

}  // namespace mote::app
