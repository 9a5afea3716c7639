#include <fmt/core.h>

#include "panels/panels.hpp"
#include "panels/widgets.hpp"

namespace mote::app {

void show_view(Controls& controls) {
    Look& look = controls.visualizer.look();
    row_label("exposure");
    ImGui::SliderFloat("##exposure", &look.exposure, -4, 4, "%+.1f stops", ImGuiSliderFlags_AlwaysClamp);
    row_label("sprite size");
    ImGui::SliderFloat("##sprite", &look.sprite_size, 0.25F, 32, "× %.2f",
                       ImGuiSliderFlags_AlwaysClamp | ImGuiSliderFlags_Logarithmic);
    const bool solid = controls.visualizer.appearance().solids.has_value();
    row_label(solid ? "relief" : "bloom");
    ImGui::SliderFloat("##finish", solid ? &look.relief : &look.bloom, 0, 1.5F, "%.2f",
                       ImGuiSliderFlags_AlwaysClamp);

    Window& window = controls.window;
    if (shared_button("Vsync", 0, 4, window.vsync())) window.set_vsync(!window.vsync());
    if (shared_button("Fullscreen", 1, 4, window.fullscreen())) window.set_fullscreen(!window.fullscreen());
    if (shared_button("Recentre", 2, 4)) controls.visualizer.reset_camera();
    if (shared_button("Screenshot", 3, 4)) controls.save_screenshot();

    const Machine& machine = controls.visualizer.machine();
    wrapped_text(dim_colour(), fmt::format("Renderer gl, on {}", machine.gl.value_or(GlInfo{}).renderer));
    if (machine.device) wrapped_text(dim_colour(), "CUDA on " + machine.device->name);
}

}  // namespace mote::app
