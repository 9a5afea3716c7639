#include "ui/input_queue.hpp"

#include <imgui.h>

#include <algorithm>

namespace mote::app {
namespace {

/// The keys that ImGui's text fields use.
constexpr std::array<std::pair<Key, int>, 20> imgui_keys{{
    {Key::escape, ImGuiKey_Escape},  {Key::enter, ImGuiKey_Enter},
    {Key::tab, ImGuiKey_Tab},        {Key::backspace, ImGuiKey_Backspace},
    {Key::insert, ImGuiKey_Insert},  {Key::forward_delete, ImGuiKey_Delete},
    {Key::left, ImGuiKey_LeftArrow}, {Key::right, ImGuiKey_RightArrow},
    {Key::up, ImGuiKey_UpArrow},     {Key::down, ImGuiKey_DownArrow},
    {Key::page_up, ImGuiKey_PageUp}, {Key::page_down, ImGuiKey_PageDown},
    {Key::home, ImGuiKey_Home},      {Key::end, ImGuiKey_End},
    {key_of('A'), ImGuiKey_A},       {key_of('C'), ImGuiKey_C},
    {key_of('V'), ImGuiKey_V},       {key_of('X'), ImGuiKey_X},
    {key_of('Y'), ImGuiKey_Y},       {key_of('Z'), ImGuiKey_Z},
}};

// Older versions of ImGui, which Debian 12 and Ubuntu 22.04 have, take their input as fields.
#if IMGUI_VERSION_NUM < 18700
void set_key(int key, bool is_down) {
    ImGui::GetIO().KeyMap[key] = key;
    ImGui::GetIO().KeysDown[key] = is_down;
}

void set_modifiers(const Modifiers& modifiers) {
    ImGuiIO& io = ImGui::GetIO();
    io.KeyCtrl = modifiers.control;
    io.KeyShift = modifiers.shift;
    io.KeyAlt = modifiers.alt;
}

void set_pointer(ImVec2 position, const std::array<bool, 3>& buttons) {
    ImGui::GetIO().MousePos = position;
    std::ranges::copy(buttons, ImGui::GetIO().MouseDown);
}

void turn_wheel(const WheelEvent& event) {
    ImGui::GetIO().MouseWheelH += event.x;
    ImGui::GetIO().MouseWheel += event.y;
}
#else
#if IMGUI_VERSION_NUM < 18900
constexpr std::array modifier_keys{ImGuiKey_ModCtrl, ImGuiKey_ModShift, ImGuiKey_ModAlt};
#else
constexpr std::array modifier_keys{ImGuiMod_Ctrl, ImGuiMod_Shift, ImGuiMod_Alt};
#endif

void set_key(int key, bool is_down) {
    ImGui::GetIO().AddKeyEvent(static_cast<ImGuiKey>(key), is_down);
}

void set_modifiers(const Modifiers& modifiers) {
    set_key(modifier_keys[0], modifiers.control);
    set_key(modifier_keys[1], modifiers.shift);
    set_key(modifier_keys[2], modifiers.alt);
}

void set_pointer(ImVec2 position, const std::array<bool, 3>& buttons) {
    ImGuiIO& io = ImGui::GetIO();
    io.ConfigInputTrickleEventQueue = false;  // the InputQueue has spread the events over frames already
    io.AddMousePosEvent(position.x, position.y);
    for (std::size_t i = 0; i < buttons.size(); ++i)
        io.AddMouseButtonEvent(static_cast<int>(i), buttons.at(i));
}

void turn_wheel(const WheelEvent& event) {
    ImGui::GetIO().AddMouseWheelEvent(event.x, event.y);
}
#endif

bool is_text(const InputEvent& event) {
    return std::holds_alternative<TextEvent>(event);
}

bool holds_control(const InputEvent& event) {
    const auto* key = std::get_if<KeyEvent>(&event);
    return key != nullptr && key->modifiers.control;
}

}  // namespace

std::vector<InputEvent> InputQueue::feed_imgui() {
    std::vector<InputEvent> handed_over;
    for (bool frame_is_full = false; !frame_is_full && !events_.empty(); events_.pop_front()) {
        // ImGui drops the text of a frame in which Ctrl is down, so Ctrl waits for the next one.
        if (holds_control(events_.front()) && std::ranges::any_of(handed_over, is_text)) break;
        frame_is_full =
            std::visit([this](const auto& event) { return this->hand_over(event); }, events_.front());
        handed_over.push_back(std::move(events_.front()));
    }
    set_pointer(pointer_.has_left ? ImVec2{-FLT_MAX, -FLT_MAX} : ImVec2{pointer_.x, pointer_.y}, buttons_);
    return handed_over;
}

bool InputQueue::hand_over(const KeyEvent& event) {
    if (event.action == KeyEvent::Action::repeat) return false;  // ImGui repeats a held key by itself
    set_modifiers(event.modifiers);
    for (const auto& [key, imgui_key] : imgui_keys) {
        if (key == event.key) set_key(imgui_key, event.action == KeyEvent::Action::press);
    }
    const bool types_text = event.key >= key_of(' ') && !event.modifiers.control;
    return !types_text;
}

bool InputQueue::hand_over(const TextEvent& event) {
    ImGui::GetIO().AddInputCharacter(event.character);
    return false;
}

bool InputQueue::hand_over(const PointerEvent& event) {
    const bool is_dragging = std::ranges::count(buttons_, true) > 0;  // a drag goes on outside the window
    if (!event.has_left || !is_dragging) pointer_ = event;
    return false;
}

bool InputQueue::hand_over(const ButtonEvent& event) {
    buttons_.at(static_cast<std::size_t>(event.button)) = event.is_down;
    return true;
}

bool InputQueue::hand_over(const WheelEvent& event) {
    turn_wheel(event);
    return false;
}

}  // namespace mote::app
