#include <fmt/core.h>

#include "common/quantities.hpp"
#include "ui/panels/panels.hpp"
#include "ui/slider.hpp"
#include "ui/widgets.hpp"

namespace mote::app {
namespace {

void slider_row(const char* label, float& value, float least, float most, const char* format,
                ImGuiSliderFlags flags = 0) {
    row_label(label);
    ImGui::PushID(label);
    slider("##value", value, least, most, format, flags);
    ImGui::PopID();
}

void show_palettes(ViewSettings& settings) {
    row_label("palette");
    constexpr int count = even_palettes.size() + 1;
    if (shared_button("usual", 0, count, !settings.palette)) settings.palette.reset();
    for (std::size_t i = 0; i < even_palettes.size(); ++i) {
        if (shared_button(even_palettes.at(i).name, static_cast<int>(i) + 1, count, settings.palette == i))
            settings.palette = i;
        tooltip("It grows lighter in even steps, so that equal differences look equal.");
    }
}

void show_view_settings(Viewer& viewer) {
    ViewSettings& settings = viewer.display.settings();
    const DrawParams params = viewer.display.draw_params({});
    slider_row("exposure", settings.exposure, -4, 4, "%+.1f stops");
    slider_row("sprite size", settings.sprite_size, 0.25F, 32, "× %.2f", ImGuiSliderFlags_Logarithmic);
    if (params.style() == Style::glow) {
        slider_row("bloom", settings.bloom, 0, 1.5F, "%.2f");
        float trails = params.trails();
        slider_row("trails", trails, 0, max_trail_half_life, "%.1f steps", ImGuiSliderFlags_Logarithmic);
        if (trails != params.trails()) settings.trails = trails;
        tooltip("Old light fades to half in this many steps.");
    } else if (params.sphere_style() != nullptr) {
        slider_row("relief", settings.relief, 0, 1.5F, "%.2f");
    } else if (params.style() == Style::points) {
        slider_row("eye dome", settings.eye_dome, 0, 3, "%.2f");
        tooltip("Darkens a point by how far its neighbours on the screen stand in front of it.");
    }
    show_palettes(settings);
}

void show_screenshot(Controls& controls) {
    row_label("screenshot");
    ImGui::SetNextItemWidth(ImGui::GetContentRegionAvail().x * 0.65F);
    live_text_entry("##size", controls.screenshot_size, "As the window, or WxH");
    ImGui::SameLine();
    if (shared_button("Save", 0, 1)) controls.save_screenshot();
}

}  // namespace

void show_renderers(Controls& controls) {
    Viewer& viewer = controls.viewer;
    const std::optional<Renderer> named = viewer.renderer_choice().named;
    const auto choose = [&](std::optional<Renderer> renderer) {
        controls.attempt([&] { viewer.set_renderer(renderer); });
    };
    constexpr std::array renderer_help{
        "OpenGL draws the particles, from a VBO.",
        "The particles are drawn where they are, and only the image goes to OpenGL."};
    constexpr std::array style_help{"Light is added up.", "The nearest point or sphere wins.",
                                    "The particles make a liquid."};

    row_label("renderer");
    if (shared_button("auto", 0, 3, !named))
        choose(named ? std::nullopt : std::optional(viewer.workspace.placement().renderer));
    tooltip(
        "splat for very large counts, without interop, and on a software OpenGL; but gl for spheres and "
        "water, and once a mode has been chosen.");
    for (const Renderer renderer : {Renderer::gl, Renderer::splat}) {
        const auto i = static_cast<std::size_t>(renderer);
        if (shared_button(renderer_names.at(i), static_cast<int>(i) + 1, 3,
                          renderer == viewer.workspace.placement().renderer))
            choose(renderer);
        tooltip(renderer_help.at(i));
    }
    row_label("style");
    const Style style = viewer.display.draw_params({}).style();
    for (std::size_t i = 0; i < style_names.size(); ++i) {
        if (shared_button(style_names.at(i), static_cast<int>(i), 3, static_cast<Style>(i) == style))
            viewer.display.settings().style = static_cast<Style>(i);
        tooltip(style_help.at(i));
    }
}

void show_view(Controls& controls) {
    show_view_settings(controls.viewer);
    show_screenshot(controls);

    Host& host = controls.host;
    if (shared_button("Vsync", 0, 4, host.has_vsync())) host.set_vsync(!host.has_vsync());
    if (shared_button("Fullscreen", 1, 4, host.is_fullscreen())) host.set_fullscreen(!host.is_fullscreen());
    if (shared_button("Recentre", 2, 4)) controls.viewer.display.reset_camera();
    if (shared_button("Drift", 3, 4)) controls.drifts = true;
    tooltip("The camera sways until the next click or key.");

    const Machine& machine = controls.viewer.workspace.machine();
    wrapped_text(dim_colour(), "OpenGL on " + machine.gl.value_or(GlInfo{}).renderer);
    if (machine.device) wrapped_text(dim_colour(), "CUDA on " + machine.device->name);
}

}  // namespace mote::app
