#pragma once

// The two ends of the user interface: what it is given for each frame, and what it may ask of whatever shows
// it. desktop/ provides both with GLFW, and remote/ with a browser.

#include <string>

#include <mote/gl/framebuffer.hpp>

#include "ui/input_event.hpp"

namespace mote::app {

/// Everything that the user interface needs for one frame.
struct FrameInput {
    std::vector<InputEvent> events;  ///< What has happened since the last frame, in order.
    Target target;                   ///< The framebuffer to draw into, and its size in pixels.
    Extent size;                     ///< The size in the pointer's units, which under Wayland are not pixels.
    float ui_scale = 1;
    float seconds = 1.0F / 60;  ///< The time since the last frame.
};

/// The window, or whatever else shows the user interface.
class Host {
public:
    Host() = default;
    Host(const Host&) = delete;
    Host& operator=(const Host&) = delete;
    virtual ~Host() = default;

    virtual void set_title(const std::string& title) = 0;
    [[nodiscard]] virtual bool is_fullscreen() const = 0;
    virtual void set_fullscreen(bool on) = 0;
    [[nodiscard]] virtual bool has_vsync() const = 0;
    virtual void set_vsync(bool on) = 0;
    [[nodiscard]] virtual std::string clipboard() const = 0;
    virtual void set_clipboard(const std::string& text) = 0;
    /// Shows the pointer as a text cursor, or as an arrow.
    virtual void set_text_cursor(bool on) = 0;
};

}  // namespace mote::app
