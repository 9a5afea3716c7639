#include "figure/figure.hpp"

#include <imgui_impl_opengl3.h>

#include <mote/render/canvas.hpp>

#include "figure/annotations.hpp"

namespace mote::app {
namespace {

/// Makes an ImGui context current for as long as it exists. The window's own may be in the middle of a frame.
class CurrentContext {
public:
    explicit CurrentContext(ImGuiContext* context) { ImGui::SetCurrentContext(context); }
    CurrentContext(const CurrentContext&) = delete;
    CurrentContext& operator=(const CurrentContext&) = delete;
    ~CurrentContext() { ImGui::SetCurrentContext(before_); }

private:
    ImGuiContext* before_ = ImGui::GetCurrentContext();
};

/// Returns a sample's offset within its pixel. No two of the `count` share a row or a column.
glm::vec2 offset_of(int sample, int count) {
    const int row =
        count == 4 ? std::array{1, 3, 0, 2}.at(static_cast<std::size_t>(sample)) : (sample * 3) % count;
    return ((glm::vec2(sample, row) + 0.5F) / static_cast<float>(count)) - 0.5F;
}

}  // namespace

Figure::Figure(Extent size) : canvas_(make_canvas(size)), annotations_(std::make_unique<Annotations>()) {
    const CurrentContext none(nullptr);
    context_ = ImGui::CreateContext();
    ImGui::GetIO().IniFilename = nullptr;
    ImGui::GetIO().DisplaySize = {static_cast<float>(size.width), static_cast<float>(size.height)};
    const float side = std::min(static_cast<float>(size.width) * 0.75F, static_cast<float>(size.height));
    add_font(body_font, std::clamp(side / 34, 9.0F, 300.0F));
    ImGui_ImplOpenGL3_Init("#version 450 core");
}

Figure::~Figure() {
    const CurrentContext current(context_);
    ImGui_ImplOpenGL3_Shutdown();
    ImGui::DestroyContext(context_);
}

void Figure::lay_out(Viewer& viewer, bool fills) {
    const Target target = canvas_.target();
    const ScreenArea whole{{0, 0}, {target.size.width, target.size.height}};
    viewer.frame(0, target);  // this paints the points, and so decides the legends
    ImGui_ImplOpenGL3_NewFrame();
    ImGui::NewFrame();
    Annotations::place_camera(viewer, whole, target.size, fills);
    annotations_->draw(viewer, whole, target.size, true);
    ImGui::Render();
}

void Figure::zoom_to_fill(Viewer& viewer) {
    const CurrentContext current(context_);
    lay_out(viewer, true);
}

Image Figure::draw(Viewer& viewer, Samples samples) {
    const Target target = canvas_.target();
    Camera& camera = viewer.display.camera();
    const CurrentContext current(context_);
    lay_out(viewer, false);

    // Averaging shifted pictures needs no larger image, so it works at any size that OpenGL can draw.
    const int count = viewer.display.view().map ? 1 : static_cast<int>(samples);
    Image image;
    std::vector<std::uint16_t> sums;
    for (int sample = 0; sample < count; ++sample) {
        camera.set_pixel_shift(offset_of(sample, count));
        viewer.frame(0, target);
        camera.set_pixel_shift({0, 0});
        target.bind();
        ImGui_ImplOpenGL3_RenderDrawData(ImGui::GetDrawData());
        image = read_pixels(target);
        if (count == 1) return image;
        sums.resize(image.rgb.size());
        for (std::size_t i = 0; i < sums.size(); ++i) sums[i] += image.rgb[i];
    }
    for (std::size_t i = 0; i < sums.size(); ++i)
        image.rgb[i] = static_cast<std::uint8_t>((sums[i] + (count / 2)) / count);
    return image;
}

std::span<const std::uint8_t> Figure::draw_quickly(Viewer& viewer, bool fills) {
    const Target target = canvas_.target();
    const auto projection = [&] { return viewer.display.camera().view_projection(target.size); };
    const CurrentContext current(context_);
    const glm::mat4 before = projection();
    lay_out(viewer, fills);
    // Laying out has drawn the points already, and that picture stands unless it then moved the camera.
    if (projection() != before) viewer.frame(0, target);
    target.bind();
    ImGui_ImplOpenGL3_RenderDrawData(ImGui::GetDrawData());
    if (!reader_) reader_.emplace(target.size);
    return reader_->read(target);
}

}  // namespace mote::app
