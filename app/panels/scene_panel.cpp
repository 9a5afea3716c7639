#include <algorithm>

#include "desktop/theme.hpp"
#include "panels/panels.hpp"
#include "panels/widgets.hpp"
#include "quantities.hpp"

namespace mote::app {
namespace {

void change_count(Controls& controls, std::size_t count) {
    const bool was_from_file = controls.visualizer.starts_from_file();
    controls.visualizer.set_count(count);
    if (was_from_file)
        controls.notify("The scene now starts from its own particles, and no longer from the file's.");
}

void show_count(Controls& controls) {
    Visualizer& visualizer = controls.visualizer;
    row_label("particles");
    ImGui::SetNextItemWidth(ImGui::GetContentRegionAvail().x / 2);
    if (const auto typed = text_entry("##count", format_count(visualizer.count()))) {
        controls.attempt([&] { change_count(controls, parse_count(*typed)); });
    }
    tooltip("Type a count, such as 250k or 16M, and press Enter. The scene starts again.");
    ImGui::SameLine();
    if (shared_button("÷ 2", 0, 2))
        controls.attempt([&] { change_count(controls, std::max<std::size_t>(visualizer.count() / 2, 1)); });
    if (shared_button("× 2", 1, 2)) controls.attempt([&] { change_count(controls, visualizer.count() * 2); });
}

/// The value that the user has just given the parameter, if any.
std::optional<double> edit(const Parameter& parameter) {
    if (parameter.is_toggle()) {
        bool on = parameter.value != 0;
        return ImGui::Checkbox("##on", &on) ? std::optional(static_cast<double>(on)) : std::nullopt;
    }
    if (parameter.choices.empty()) {
        double value = parameter.value;
        const bool changed =
            ImGui::SliderScalar("##value", ImGuiDataType_Double, &value, &parameter.min, &parameter.max,
                                "%.3g", ImGuiSliderFlags_AlwaysClamp | ImGuiSliderFlags_NoRoundToFormat);
        return changed ? std::optional(value) : std::nullopt;
    }
    std::optional<double> chosen;
    const auto count = static_cast<int>(parameter.choices.size());
    for (int i = 0; i < count; ++i) {
        if (shared_button(parameter.choices[static_cast<std::size_t>(i)].c_str(), i, count,
                          i == parameter.value))
            chosen = i;
    }
    return chosen;
}

void show_parameter(Controls& controls, const Parameter& parameter) {
    ImGui::PushID(parameter.name.c_str());
    ImGui::BeginGroup();
    row_label(parameter.name);
    const std::optional<double> value = edit(parameter);
    ImGui::EndGroup();
    tooltip(parameter.help);
    ImGui::PopID();
    if (!value) return;
    controls.attempt([&] {
        controls.visualizer.set_parameter(parameter.name, *value);
        if (!parameter.choices.empty() && !parameter.is_toggle()) controls.visualizer.reset_camera();
    });
}

}  // namespace

void show_scene(Controls& controls) {
    show_count(controls);
    const Parameters& parameters = controls.visualizer.parameters();
    for (const Parameter& parameter : parameters.list()) {
        if (parameters.applies(parameter)) show_parameter(controls, parameter);
    }
    row_label("substeps");
    auto substeps = static_cast<int>(controls.substeps);
    ImGui::SliderInt("##substeps", &substeps, 1, most_substeps, "%d",
                     ImGuiSliderFlags_AlwaysClamp | ImGuiSliderFlags_Logarithmic);
    controls.substeps = static_cast<unsigned>(substeps);
    tooltip("Steps in each frame. They all share the frame's one mapping.");
}

}  // namespace mote::app
