#include "ui/panels/drag_hint.hpp"

#include "ui/theme.hpp"
#include "ui/widget_list.hpp"

namespace mote::app {
namespace {

/// Draws words on a dark ground, centred below a point.
void draw_label(const char* words, ImVec2 above, float opacity) {
    const ImVec2 size = ImGui::CalcTextSize(words);
    const ImVec2 corner{std::round(above.x - (size.x / 2)), std::round(above.y + em(0.9F))};
    ImDrawList& canvas = *ImGui::GetBackgroundDrawList();
    canvas.AddRectFilled({corner.x - em(0.7F), corner.y - em(0.3F)},
                         {corner.x + size.x + em(0.7F), corner.y + size.y + em(0.3F)},
                         ImGui::GetColorU32(ImGuiCol_WindowBg, 0.85F * opacity), em(0.8F));
    canvas.AddText(corner, ImGui::GetColorU32(ImGuiCol_Text, opacity), words);
    list_point(words, above.x, above.y);
}

}  // namespace

void DragHint::show(const Controls& controls, float centre, float top) {
    const Simulation* simulation = controls.simulation();
    if (simulation == nullptr) return;
    if (std::exchange(layout_version_, simulation->layout_version()) != simulation->layout_version()) {
        age_ = {};
        is_done_ = false;
    }
    const ImGuiIO& io = ImGui::GetIO();
    is_done_ = is_done_ || controls.playback.is_paused() || controls.lesson_run ||
               (!io.WantCaptureMouse && ImGui::IsMouseDragging(ImGuiMouseButton_Left));
    const float opacity = std::min(9 - static_cast<float>(age_.milliseconds() / 1000), 1.0F);
    if (is_done_ || opacity <= 0 || !(controls.show_panels || controls.tour)) return;

    const bool stirs = simulation->type().follows_pointer && controls.stirs_on_hover;
    if (controls.show_panels)
        draw_label(
            stirs ? "Move the mouse through it  ·  drag to orbit" : "Drag to orbit  ·  T chooses a tool",
            {centre, top}, opacity);
    const Ball ball = simulation->appearance().sphere_style.value_or(SphereStyle{}).ball;
    const Extent size{static_cast<int>(io.DisplaySize.x), static_cast<int>(io.DisplaySize.y)};
    if (const auto disc = controls.viewer.display.camera().disc_of(ball.centre, ball.radius, size);
        disc && ball.radius > 0) {
        ImGui::GetBackgroundDrawList()->AddCircle({disc->x, disc->y}, disc->radius + em(0.3F),
                                                  ImGui::GetColorU32(ImGuiCol_Text, 0.8F * opacity), 64,
                                                  em(0.12F));
        draw_label("Drag the ball", {disc->x, disc->y + disc->radius}, opacity);
    }
}

}  // namespace mote::app
