#pragma once

#include <chrono>
#include <memory>
#include <string>

#include <mote/core/error.hpp>
#include <mote/gl/extent.hpp>

struct GLFWwindow;

namespace mote {

/// A window with an OpenGL 4.5 core context, made current on this thread, which must be the main one.
class Window {
public:
    struct Options {
        std::string title = "mote";
        Extent size{1280, 720};
        bool follow_content_scale = true;  ///< if true, the window grows with the display's scale factor
        bool visible = true;
    };

    explicit Window(const Options& options, Caller caller = Caller::here());

    /// Handles pending input events. Returns false once the user has asked to close the window.
    bool poll();
    /// Swaps the front and back buffers, to show what was drawn.
    void present();

    /// Returns the framebuffer's size in pixels. On a HiDPI display this may exceed the window's size in
    /// screen units.
    [[nodiscard]] Extent size() const;
    [[nodiscard]] float content_scale() const;
    [[nodiscard]] bool fullscreen() const;
    [[nodiscard]] bool vsync() const { return vsync_; }

    void set_title(const std::string& title);
    /// Turns fullscreen on or off, on the monitor that the window is on. Wayland does not say which that is,
    /// so with several monitors the window is maximised without its frame instead.
    void set_fullscreen(bool on);
    void set_vsync(bool on);

    /// Returns the GLFW window, for reading input and for any other GLFW call.
    [[nodiscard]] GLFWwindow* handle() const { return handle_.get(); }

private:
    struct Deleter {
        void operator()(GLFWwindow* window) const noexcept;
    };
    struct Placement {
        int x = 0;
        int y = 0;
        Extent size;
    };

    std::unique_ptr<GLFWwindow, Deleter> handle_;
    Placement windowed_;
    bool vsync_ = true;
    bool is_maximised_as_fullscreen_ = false;
    bool awaits_its_size_ = false;  // it has left that state, and is still as large
    std::chrono::steady_clock::time_point next_frame_;
};

}  // namespace mote
