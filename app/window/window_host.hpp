#pragma once

#include <algorithm>
#include <cmath>
#include <optional>

#include "ui/host.hpp"

namespace mote::app {

/// Whatever shows the window and takes the user's input: the desktop, or a browser. It owns the OpenGL
/// context, so it must outlive the viewer.
class WindowHost : public Host {
public:
    /// Returns the next frame's input, or nothing once the window has been closed. While nobody can see the
    /// window, the input's sizes are zero and its events are held back.
    virtual std::optional<FrameInput> poll() = 0;
    /// Shows the frame that has been drawn.
    virtual void present() = 0;
    /// The framebuffer that frames are drawn into.
    [[nodiscard]] virtual Target target() const = 0;
    /// Tells the user where the window is, if that is not plain to see. Call it once the viewer has started.
    virtual void announce() const {}
    /// Returns the arguments with which a new process shows its window in the same place.
    [[nodiscard]] virtual std::vector<std::string> prepare_restart() { return {}; }
};

/// Returns the size of the panels. It is the display's scale, or more in a window so high that the display
/// must be understating that.
inline float automatic_ui_scale(float display_scale, int height) {
    const float for_height = std::floor(static_cast<float>(height) / 210) / 4;  // 1.25 at 1080, 2.5 at 2160
    return std::max({1.0F, std::round(display_scale * 8) / 8, for_height});
}

}  // namespace mote::app
