#include <fmt/core.h>

#include <algorithm>

#include "common/quantities.hpp"
#include "ui/panels/panels.hpp"
#include "ui/slider.hpp"
#include "ui/theme.hpp"
#include "ui/widgets.hpp"

namespace mote::app {
namespace {

void change_count(Controls& controls, std::size_t count) {
    const bool was_from_file = controls.simulation()->settings().from != nullptr;
    controls.viewer.set_count(count);
    if (was_from_file)
        controls.notify("The scene now starts from its own particles, and no longer from the file's.");
}

void show_scene_choice(Controls& controls) {
    const auto count = static_cast<int>(scene_types().size());
    for (int i = 0; i < count; ++i) {
        const SceneType& type = scene_types()[static_cast<std::size_t>(i)];
        const bool current = controls.simulation() != nullptr && &type == &controls.simulation()->type();
        if (shared_button(type.name.c_str(), i, count, current) && !current)
            controls.attempt([&] { controls.set_scene(type); });
    }
}

void show_tools(Controls& controls) {
    ImGui::BeginGroup();
    row_label("drag to");
    constexpr auto count = static_cast<int>(tool_names.size());
    for (int i = 0; i < count; ++i) {
        if (shared_button(tool_names.at(static_cast<std::size_t>(i)), i, count,
                          static_cast<Tool>(i) == controls.tool))
            controls.tool = static_cast<Tool>(i);
    }
    ImGui::EndGroup();
    tooltip("What the left button does in the scene. With Ctrl it always orbits.");
}

void show_count(Controls& controls) {
    Viewer& viewer = controls.viewer;
    row_label("particles");
    ImGui::SetNextItemWidth(ImGui::GetContentRegionAvail().x / 2);
    if (const auto typed = text_entry("##count", format_count(viewer.workspace.source().point_count()))) {
        controls.attempt([&] { change_count(controls, parse_count(*typed)); });
    }
    tooltip("Type a count, such as 250k or 16M, and press Enter. The scene starts again.");
    ImGui::SameLine();
    if (shared_button("÷ 2", 0, 2))
        controls.attempt([&] {
            change_count(controls, std::max<std::size_t>(viewer.workspace.source().point_count() / 2, 1));
        });
    if (shared_button("× 2", 1, 2))
        controls.attempt([&] { change_count(controls, viewer.workspace.source().point_count() * 2); });
}

/// Shows the widget for a parameter, and returns the new value if the user has just changed it.
std::optional<double> edit(const Parameter& parameter, double usual) {
    if (parameter.is_toggle()) {
        bool on = parameter.value != 0;
        return checkbox("##on", &on) ? std::optional(static_cast<double>(on)) : std::nullopt;
    }
    if (parameter.choices.empty()) {
        double value = parameter.value;
        // The slider is logarithmic if its range dwarfs the usual value, as for a weak gravity. That spreads
        // out the values near zero.
        const bool lopsided = parameter.min >= 0 && parameter.max > 15 * usual && usual > 0;
        const bool changed =
            slider("##value", value, parameter.min, parameter.max, lopsided && usual < 1e-3 ? "%.6f" : "%.3g",
                   ImGuiSliderFlags_NoRoundToFormat | (lopsided ? ImGuiSliderFlags_Logarithmic : 0));
        return changed ? std::optional(value) : std::nullopt;
    }
    std::optional<double> chosen;
    const auto count = static_cast<int>(parameter.choices.size());
    // Each button gets its label's width, and an equal share of what is left.
    float spare = ImGui::GetContentRegionAvail().x + ImGui::GetStyle().ItemSpacing.x;
    for (const std::string& label : parameter.choices)
        spare -= ImGui::CalcTextSize(label.c_str()).x + ImGui::GetStyle().ItemSpacing.x;
    ImGui::PushStyleVar(ImGuiStyleVar_FramePadding, {0, ImGui::GetStyle().FramePadding.y});
    for (int i = 0; i < count; ++i) {
        const char* label = parameter.choices[static_cast<std::size_t>(i)].c_str();
        if (i > 0) ImGui::SameLine();
        if (lit_button(label, ImGui::CalcTextSize(label).x + (spare / static_cast<float>(count)),
                       i == parameter.value))
            chosen = i;
    }
    ImGui::PopStyleVar();
    return chosen;
}

/// Shows a text field for a parameter that restarts the scene. A slider would restart it at every pixel.
std::optional<double> edit_by_typing(Controls& controls, const Parameter& parameter) {
    std::optional<double> value;
    if (const auto typed = text_entry("##typed", fmt::format("{}", parameter.value))) {
        controls.attempt([&] { value = parameter.parse(*typed); });
    }
    return value;
}

void show_parameter(Controls& controls, const Parameter& parameter) {
    ImGui::PushID(parameter.name.c_str());
    ImGui::BeginGroup();
    const bool is_preset = parameter.name == "start";
    row_label(is_preset ? "preset" : parameter.name);
    const double usual = controls.simulation()->type().parameters[parameter.name];
    const std::optional<double> value = parameter.restarts && parameter.choices.empty()
                                            ? edit_by_typing(controls, parameter)
                                            : edit(parameter, usual);
    ImGui::EndGroup();
    tooltip(parameter.help);
    ImGui::PopID();
    if (!value) return;
    controls.attempt([&] {
        if (is_preset) {
            controls.viewer.set_preset(parameter.choices.at(static_cast<std::size_t>(*value)));
            return;
        }
        controls.viewer.set_parameter(parameter.name, *value);
        if (!parameter.choices.empty() && !parameter.is_toggle()) controls.viewer.display.reset_camera();
    });
}

}  // namespace

void show_open(Controls& controls) {
    row_label("open");
    if (const auto typed = text_entry("##open", "", "Drop files, or type a path"); typed && !typed->empty())
        controls.open({*typed});
    tooltip(
        "A data file, a folder, or a saved view. For --layout or --position, use `mote "
        "view`.");
}

void show_scene(Controls& controls) {
    show_scene_choice(controls);
    if (controls.simulation() == nullptr) {
        show_open(controls);
        return;
    }
    show_count(controls);
    if (controls.simulation()->type().has_mouse_tools) show_tools(controls);
    // Copy the parameters, since a command in the loop may replace them.
    const Parameters parameters = controls.simulation()->parameters();
    for (const Parameter& parameter : parameters.list()) {
        if (parameters.applies(parameter) && !parameter.set_by_mouse) show_parameter(controls, parameter);
    }

    row_label("substeps");
    auto substeps = static_cast<int>(controls.substeps);
    slider<int>("##substeps", substeps, 1, max_substeps, "%d", ImGuiSliderFlags_Logarithmic);
    controls.substeps = static_cast<unsigned>(substeps);
    tooltip("Steps in each frame. They all share the frame's one mapping.");
    show_open(controls);
}

}  // namespace mote::app
