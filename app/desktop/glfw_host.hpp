#pragma once

#include <optional>

#include <mote/core/detail/stopwatch.hpp>
#include <mote/gl/window.hpp>

#include "window/window_host.hpp"

struct GLFWcursor;

namespace mote::app {

/// Connects the user interface to a GLFW window: it turns GLFW's callbacks into input events, and carries out
/// what the user interface asks of the window.
class GlfwHost final : public WindowHost {
public:
    /// Opens the window. Without `ui_scale`, the size of the panels follows the display.
    GlfwHost(const Window::Options& options, std::optional<float> ui_scale);
    ~GlfwHost() override;

    std::optional<FrameInput> poll() override;
    void present() override { window_.present(); }
    [[nodiscard]] Target target() const override { return {0, window_.size()}; }

    void set_title(const std::string& title) override { window_.set_title(title); }
    [[nodiscard]] bool is_fullscreen() const override { return window_.fullscreen(); }
    void set_fullscreen(bool on) override { window_.set_fullscreen(on); }
    [[nodiscard]] bool has_vsync() const override { return window_.vsync(); }
    void set_vsync(bool on) override { window_.set_vsync(on); }
    [[nodiscard]] std::string clipboard() const override;
    void set_clipboard(const std::string& text) override;
    void set_text_cursor(bool on) override;

private:
    static void add(GLFWwindow* handle, InputEvent event);

    Window window_;
    std::optional<float> ui_scale_;
    std::vector<InputEvent> events_;
    Stopwatch since_frame_;
    GLFWcursor* text_cursor_;
    bool shows_text_cursor_ = false;
};

}  // namespace mote::app
