#include <mote/gl/window.hpp>

#define GLFW_INCLUDE_NONE
#include <GLFW/glfw3.h>

#include <span>

#include <mote/gl/detail/context_link.hpp>

namespace mote {
namespace {

[[noreturn]] void throw_glfw_error(Caller caller) {
    const char* description = nullptr;
    glfwGetError(&description);
    throw InteropError("open a window with OpenGL 4.5",
                       description != nullptr ? description : "GLFW gave no reason", caller);
}

/// The monitor that holds a point of the desktop, such as the projector that a window was dragged to.
GLFWmonitor* monitor_at(int x, int y) {
    int count = 0;
    GLFWmonitor** monitors = glfwGetMonitors(&count);
    for (GLFWmonitor* monitor : std::span(monitors, static_cast<std::size_t>(count))) {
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
    if (glfwInit() == GLFW_FALSE) throw_glfw_error(caller);
    glfwDefaultWindowHints();
    glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, 4);
    glfwWindowHint(GLFW_CONTEXT_VERSION_MINOR, 5);
    glfwWindowHint(GLFW_OPENGL_PROFILE, GLFW_OPENGL_CORE_PROFILE);
    glfwWindowHint(GLFW_SCALE_TO_MONITOR, options.follow_content_scale ? GLFW_TRUE : GLFW_FALSE);
    glfwWindowHint(GLFW_VISIBLE, options.visible ? GLFW_TRUE : GLFW_FALSE);
    glfwWindowHint(GLFW_AUTO_ICONIFY, GLFW_FALSE);  // stay on the projector while the speaker uses the laptop
    handle_.reset(
        glfwCreateWindow(options.size.width, options.size.height, options.title.c_str(), nullptr, nullptr));
    if (!handle_) throw_glfw_error(caller);
    glfwMakeContextCurrent(handle());
    detail::require_context("open a window", caller);
    set_vsync(true);
}

// These change the window behind the handle, so they are not const.
// NOLINTBEGIN(readability-make-member-function-const)
bool Window::poll() {
    glfwPollEvents();
    return glfwWindowShouldClose(handle()) == GLFW_FALSE;
}

void Window::present() {
    glfwSwapBuffers(handle());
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
    return glfwGetWindowMonitor(handle()) != nullptr;
}

void Window::set_fullscreen(bool on) {
    if (on == fullscreen()) return;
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
    set_vsync(vsync_);  // some drivers forget it here
}

void Window::set_vsync(bool on) {
    vsync_ = on;
    glfwSwapInterval(on ? 1 : 0);
}

}  // namespace mote
