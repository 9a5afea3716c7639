#include "desktop/glfw_host.hpp"

#define GLFW_INCLUDE_NONE
#include <GLFW/glfw3.h>

#include <algorithm>
#include <array>
#include <utility>

namespace mote::app {
namespace {

constexpr std::array<std::pair<int, Key>, 15> named_keys{{
    {GLFW_KEY_ESCAPE, Key::escape},
    {GLFW_KEY_ENTER, Key::enter},
    {GLFW_KEY_KP_ENTER, Key::enter},
    {GLFW_KEY_TAB, Key::tab},
    {GLFW_KEY_BACKSPACE, Key::backspace},
    {GLFW_KEY_INSERT, Key::insert},
    {GLFW_KEY_DELETE, Key::forward_delete},
    {GLFW_KEY_LEFT, Key::left},
    {GLFW_KEY_RIGHT, Key::right},
    {GLFW_KEY_UP, Key::up},
    {GLFW_KEY_DOWN, Key::down},
    {GLFW_KEY_PAGE_UP, Key::page_up},
    {GLFW_KEY_PAGE_DOWN, Key::page_down},
    {GLFW_KEY_HOME, Key::home},
    {GLFW_KEY_END, Key::end},
}};

Key translate_key(int key, int scancode) {
    // GLFW numbers keys by their place on a US keyboard, but letters should follow the user's layout.
    const char* label = key == GLFW_KEY_UNKNOWN ? nullptr : glfwGetKeyName(key, scancode);
    if (label != nullptr && *label >= 'a' && *label <= 'z')
        return key_of(static_cast<char>(*label - 'a' + 'A'));
    if (key >= GLFW_KEY_SPACE && key <= GLFW_KEY_GRAVE_ACCENT) return key_of(static_cast<char>(key));
    if (key >= GLFW_KEY_KP_0 && key <= GLFW_KEY_KP_9)
        return key_of(static_cast<char>(key - GLFW_KEY_KP_0 + '0'));
    const auto* named = std::ranges::find(named_keys, key, &std::pair<int, Key>::first);
    return named == named_keys.end() ? Key::other : named->second;
}

// Under X11, the modifiers that GLFW passes to a callback are those from before the event.
Modifiers modifiers_now(GLFWwindow* handle) {
    const auto is_down = [&](int left, int right) {
        return glfwGetKey(handle, left) == GLFW_PRESS || glfwGetKey(handle, right) == GLFW_PRESS;
    };
    return {is_down(GLFW_KEY_LEFT_CONTROL, GLFW_KEY_RIGHT_CONTROL),
            is_down(GLFW_KEY_LEFT_SHIFT, GLFW_KEY_RIGHT_SHIFT),
            is_down(GLFW_KEY_LEFT_ALT, GLFW_KEY_RIGHT_ALT)};
}

KeyEvent::Action translate_action(int action) {
    if (action == GLFW_REPEAT) return KeyEvent::Action::repeat;
    return action == GLFW_PRESS ? KeyEvent::Action::press : KeyEvent::Action::release;
}

PointerEvent pointer_now(GLFWwindow* handle, bool is_inside) {
    double x = 0;
    double y = 0;
    glfwGetCursorPos(handle, &x, &y);
    return {static_cast<float>(x), static_cast<float>(y), !is_inside};
}

}  // namespace

GlfwHost::GlfwHost(const Window::Options& options, std::optional<float> ui_scale)
    : window_(options), ui_scale_(ui_scale), text_cursor_(glfwCreateStandardCursor(GLFW_IBEAM_CURSOR)) {
    GLFWwindow* own = window_.handle();
    glfwSetWindowUserPointer(own, this);
    events_.emplace_back(pointer_now(own, glfwGetWindowAttrib(own, GLFW_HOVERED) != 0));
    glfwSetKeyCallback(own, [](GLFWwindow* handle, int key, int scancode, int action, int /*modifiers*/) {
        add(handle, KeyEvent{translate_key(key, scancode), translate_action(action), modifiers_now(handle),
                             key >= GLFW_KEY_KP_0 && key <= GLFW_KEY_KP_EQUAL});
    });
    glfwSetCharCallback(own,
                        [](GLFWwindow* handle, unsigned character) { add(handle, TextEvent{character}); });
    glfwSetCursorPosCallback(own, [](GLFWwindow* handle, double x, double y) {
        add(handle, PointerEvent{static_cast<float>(x), static_cast<float>(y)});
    });
    glfwSetCursorEnterCallback(
        own, [](GLFWwindow* handle, int entered) { add(handle, pointer_now(handle, entered != 0)); });
    glfwSetMouseButtonCallback(own, [](GLFWwindow* handle, int button, int action, int /*modifiers*/) {
        if (button <= GLFW_MOUSE_BUTTON_MIDDLE)
            add(handle, ButtonEvent{static_cast<ButtonEvent::Button>(button), action == GLFW_PRESS});
    });
    glfwSetScrollCallback(own, [](GLFWwindow* handle, double x, double y) {
        add(handle, WheelEvent{static_cast<float>(x), static_cast<float>(y)});
    });
    glfwSetDropCallback(own, [](GLFWwindow* handle, int count, const char** paths) {
        add(handle, DropEvent{{paths, paths + count}});
    });
}

GlfwHost::~GlfwHost() {
    glfwSetWindowUserPointer(window_.handle(), nullptr);
    glfwDestroyCursor(text_cursor_);
}

void GlfwHost::add(GLFWwindow* handle, InputEvent event) {
    if (auto* host = static_cast<GlfwHost*>(glfwGetWindowUserPointer(handle)))
        host->events_.push_back(std::move(event));
}

std::optional<FrameInput> GlfwHost::poll() {
    if (!window_.poll()) return std::nullopt;
    Extent size;
    glfwGetWindowSize(window_.handle(), &size.width, &size.height);
    const Extent pixels = window_.size();
    if (std::min({size.width, size.height, pixels.width, pixels.height}) <= 0) return FrameInput{};
    // ImGui works in the window's own units, which under Wayland are scaled already.
    const float display_scale =
        window_.content_scale() * static_cast<float>(size.height) / static_cast<float>(pixels.height);
    return FrameInput{std::exchange(events_, {}),
                      {0, pixels},
                      size,
                      ui_scale_.value_or(automatic_ui_scale(display_scale, size.height)),
                      static_cast<float>(std::exchange(since_frame_, {}).milliseconds() / 1000)};
}

std::string GlfwHost::clipboard() const {
    const char* text = glfwGetClipboardString(window_.handle());
    return text != nullptr ? text : "";
}

void GlfwHost::set_clipboard(const std::string& text) {
    glfwSetClipboardString(window_.handle(), text.c_str());
}

void GlfwHost::set_text_cursor(bool on) {
    if (std::exchange(shows_text_cursor_, on) != on)
        glfwSetCursor(window_.handle(), on ? text_cursor_ : nullptr);
}

}  // namespace mote::app
