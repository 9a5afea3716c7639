#pragma once

#include <memory>

#include <mote/render/pixel_reader.hpp>
#include <mote/viewer/viewer.hpp>

struct ImGuiContext;

namespace mote::app {

class Annotations;

/// Makes finished pictures of one size, anti-aliased and with their annotations. It needs no window, and has
/// an ImGui context of its own, whose text is sized for the picture.
class Figure {
public:
    /// The number of shifted pictures that are averaged into one.
    enum class Samples : std::uint8_t { for_video = 4, for_still = 8 };

    explicit Figure(Extent size);
    Figure(const Figure&) = delete;
    Figure& operator=(const Figure&) = delete;
    ~Figure();

    /// Zooms the camera until the data fills this figure.
    void zoom_to_fill(Viewer& viewer);
    /// Draws the viewer's present state. It leaves the camera's margins as the figure needs them.
    [[nodiscard]] Image draw(Viewer& viewer, Samples samples = Samples::for_still);
    /// Draws one sample as quickly as it can, and with `fills` zooms first. The pixels are as an Image holds
    /// them, and stay valid until the next call.
    [[nodiscard]] std::span<const std::uint8_t> draw_quickly(Viewer& viewer, bool fills);

private:
    /// Places the camera, and works out the annotations. The figure's ImGui context must be current.
    void lay_out(Viewer& viewer, bool fills);

    GlFramebuffer canvas_;
    std::optional<PixelReader> reader_;
    std::unique_ptr<Annotations> annotations_;
    ImGuiContext* context_ = nullptr;
};

}  // namespace mote::app
