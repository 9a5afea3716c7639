#include <mote/gl/window.hpp>

#define GLFW_INCLUDE_NONE
#include <GLFW/glfw3.h>

#include <algorithm>
#include <span>
#include <thread>

#include <mote/gl/detail/context_link.hpp>
#include <mote/gl/detail/old_opengl.hpp>

namespace mote {
namespace {

constexpr const char* opening_a_window = "open a window with OpenGL 4.5";

std::string glfw_error() {
    const char* description = nullptr;
    glfwGetError(&description);
    return description != nullptr ? description : "GLFW gave no reason";
}

/// Throws an error that says why no window opened. It tries a hidden window with any version of OpenGL, to
/// tell an old driver from a missing one.
[[noreturn]] void throw_for_no_window(Caller caller) {
    const std::string cause = glfw_error();
    glfwDefaultWindowHints();
    glfwWindowHint(GLFW_VISIBLE, GLFW_FALSE);
    GLFWwindow* trial = glfwCreateWindow(1, 1, "", nullptr, nullptr);
    if (trial == nullptr) throw InteropError(opening_a_window, cause, caller);
    const int major = glfwGetWindowAttrib(trial, GLFW_CONTEXT_VERSION_MAJOR);
    const int minor = glfwGetWindowAttrib(trial, GLFW_CONTEXT_VERSION_MINOR);
    glfwDestroyWindow(trial);
    if (std::pair(major, minor) >= std::pair(4, 5)) throw InteropError(opening_a_window, cause, caller);
    throw detail::OldOpenGlError(opening_a_window, std::to_string(major) + '.' + std::to_string(minor),
                                 caller);
}

bool is_on_wayland() {
#ifdef GLFW_PLATFORM_WAYLAND  // since GLFW 3.4
    return glfwGetPlatform() == GLFW_PLATFORM_WAYLAND;
#else
    return false;
#endif
}

std::span<GLFWmonitor*> monitors() {
    int count = 0;
    GLFWmonitor** first = glfwGetMonitors(&count);
    return {first, static_cast<std::size_t>(count)};
}

/// Returns the refresh period of the fastest monitor, taking its rate to be at least 60 Hz.
std::chrono::nanoseconds refresh_period() {
    int hertz = 60;
    for (GLFWmonitor* monitor : monitors()) {
        if (const GLFWvidmode* mode = glfwGetVideoMode(monitor)) hertz = std::max(hertz, mode->refreshRate);
    }
    return std::chrono::nanoseconds(std::chrono::seconds(1)) / hertz;
}

/// Returns the monitor that contains a point of the desktop, such as the projector that a window was dragged
/// to. If none does, it returns the primary monitor.
GLFWmonitor* monitor_at(int x, int y) {
    for (GLFWmonitor* monitor : monitors()) {
        int left = 0;
        int top = 0;
        glfwGetMonitorPos(monitor, &left, &top);
        const GLFWvidmode* mode = glfwGetVideoMode(monitor);
        if (x >= left && y >= top && x < left + mode->width && y < top + mode->height) return monitor;
    }
    return glfwGetPrimaryMonitor();
}

}  // namespace

// GLFW is not terminated: the program may have windows of its own.
void Window::Deleter::operator()(GLFWwindow* window) const noexcept {
    GLFWwindow* previous = glfwGetCurrentContext();
    glfwMakeContextCurrent(window);
    if (glfwGetCurrentContext() == window) detail::retire_current_context();
    glfwMakeContextCurrent(previous == window ? nullptr : previous);
    glfwDestroyWindow(window);
}

Window::Window(const Options& options, Caller caller) {
    if (glfwInit() == GLFW_FALSE) throw InteropError(opening_a_window, glfw_error(), caller);
    glfwDefaultWindowHints();
    glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, 4);
    glfwWindowHint(GLFW_CONTEXT_VERSION_MINOR, 5);
    glfwWindowHint(GLFW_OPENGL_PROFILE, GLFW_OPENGL_CORE_PROFILE);
    glfwWindowHint(GLFW_SCALE_TO_MONITOR, options.follow_content_scale ? GLFW_TRUE : GLFW_FALSE);
#ifdef GLFW_SCALE_FRAMEBUFFER  // the same choice on Wayland, since GLFW 3.4
    glfwWindowHint(GLFW_SCALE_FRAMEBUFFER, options.follow_content_scale ? GLFW_TRUE : GLFW_FALSE);
#endif
    glfwWindowHint(GLFW_VISIBLE, options.visible ? GLFW_TRUE : GLFW_FALSE);
    glfwWindowHint(GLFW_AUTO_ICONIFY, GLFW_FALSE);  // stay on the projector while the speaker uses the laptop
    handle_.reset(
        glfwCreateWindow(options.size.width, options.size.height, options.title.c_str(), nullptr, nullptr));
    if (!handle_) throw_for_no_window(caller);
    glfwMakeContextCurrent(handle());
    detail::require_context("open a window", caller);
    set_vsync(true);
}

// These change the window behind the handle, so they are not const.
// NOLINTBEGIN(readability-make-member-function-const)
bool Window::poll() {
    glfwPollEvents();
    // A Wayland compositor may leave it to the window to remember its size from before it was maximised.
    if (awaits_its_size_ && glfwGetWindowAttrib(handle(), GLFW_MAXIMIZED) == GLFW_FALSE) {
        awaits_its_size_ = false;
        glfwSetWindowSize(handle(), windowed_.size.width, windowed_.size.height);
    }
    return glfwWindowShouldClose(handle()) == GLFW_FALSE;
}

void Window::present() {
    glfwSwapBuffers(handle());
    if (!vsync_ || !is_on_wayland()) return;
    next_frame_ = std::max(next_frame_ + refresh_period(), std::chrono::steady_clock::now());
    std::this_thread::sleep_until(next_frame_);
}

void Window::set_title(const std::string& title) {
    glfwSetWindowTitle(handle(), title.c_str());
}
// NOLINTEND(readability-make-member-function-const)

Extent Window::size() const {
    Extent size;
    glfwGetFramebufferSize(handle(), &size.width, &size.height);
    return size;
}

float Window::content_scale() const {
    float scale = 1;
    glfwGetWindowContentScale(handle(), &scale, nullptr);
    return scale > 0 ? scale : 1;
}

bool Window::fullscreen() const {
    return is_maximised_as_fullscreen_ || glfwGetWindowMonitor(handle()) != nullptr;
}

void Window::set_fullscreen(bool on) {
    if (on == fullscreen()) return;
    if (on ? is_on_wayland() && monitors().size() > 1 : is_maximised_as_fullscreen_) {
        if (on && !awaits_its_size_)
            glfwGetWindowSize(handle(), &windowed_.size.width, &windowed_.size.height);
        is_maximised_as_fullscreen_ = on;
        awaits_its_size_ = !on;
        glfwSetWindowAttrib(handle(), GLFW_DECORATED, on ? GLFW_FALSE : GLFW_TRUE);
        (on ? glfwMaximizeWindow : glfwRestoreWindow)(handle());
        return;
    }
    auto& [x, y, size] = windowed_;
    if (on) {
        glfwGetWindowPos(handle(), &x, &y);
        glfwGetWindowSize(handle(), &size.width, &size.height);
        GLFWmonitor* monitor = monitor_at(x + (size.width / 2), y + (size.height / 2));
        if (monitor == nullptr) return;
        const GLFWvidmode* mode = glfwGetVideoMode(monitor);
        glfwSetWindowMonitor(handle(), monitor, 0, 0, mode->width, mode->height, mode->refreshRate);
    } else {
        glfwSetWindowMonitor(handle(), nullptr, x, y, size.width, size.height, GLFW_DONT_CARE);
    }
    set_vsync(vsync_);  // some drivers reset the swap interval when the monitor changes
}

void Window::set_vsync(bool on) {
    vsync_ = on;
    // Wayland sends a covered window no refreshes, so a swap that waits for one never returns. Wayland does
    // not tear either, so there the swap interval stays 0 and `present` limits the frame rate by sleeping.
    glfwSwapInterval(on && !is_on_wayland() ? 1 : 0);
}

}  // namespace mote
