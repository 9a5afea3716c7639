#include "ui/shortcuts.hpp"

#include <imgui.h>

#include <utility>

namespace mote::app {
namespace {

void close_topmost(Controls& controls, int /*key_offset*/) {
    if (controls.show_keys || controls.show_gallery) {
        controls.show_keys = controls.show_gallery = false;
    } else if (controls.tour) {
        controls.tour.reset();
        controls.show_panels = true;
    } else if (controls.sweep) {
        controls.sweep.reset();
    } else {
        controls.host.set_fullscreen(false);
    }
}

/// Takes a key as part of the answer while a lesson asks for a number, and returns whether it did. Digits
/// then do not switch the mode.
bool types_prediction(Controls& controls, Key key) {
    if (!controls.lesson_run || !controls.lesson_run->awaits_number()) return false;
    std::string& typed = controls.typed_prediction;
    if (key >= key_of('0') && key <= key_of('9')) {
        typed += static_cast<char>(key);
    } else if (key == Key::backspace && !typed.empty()) {
        typed.pop_back();
    } else if (key == Key::enter && !typed.empty()) {
        controls.predict(std::exchange(typed, ""));
    } else {
        return false;
    }
    return true;
}

void switch_mode(Controls& controls, int key_offset) {
    controls.viewer.set_mode(modes.at(static_cast<std::size_t>(key_offset)).mode);
}

void toggle_vsync(Controls& controls, int /*key_offset*/) {
    controls.host.set_vsync(!controls.host.has_vsync());
    controls.notify(controls.host.has_vsync() ? "Vsync is on" : "Vsync is off");
}

void next_tool(Controls& controls, int /*key_offset*/) {
    if (controls.simulation() == nullptr || !controls.simulation()->type().has_mouse_tools) {
        controls.notify("This scene has no tools");
        return;
    }
    const std::size_t next = (static_cast<std::size_t>(controls.tool) + 1) % tool_names.size();
    controls.tool = static_cast<Tool>(next);
    controls.notify(std::string("Drag to ") + tool_names.at(next));
}

void next_scene(Controls& controls, int /*key_offset*/) {
    const std::vector<SceneType>& types = scene_types();
    const auto current = std::ranges::find(
        types, controls.simulation() != nullptr ? controls.source().title() : "", &SceneType::name);
    controls.set_scene(current == types.end() || current + 1 == types.end() ? types.front() : current[1]);
}

constexpr std::array shortcut_table{
    Shortcut{"Drag", "Orbit, move the ball, or use the tool"},
    Shortcut{"Ctrl and drag", "Orbit, whatever the tool"},
    Shortcut{"Right drag", "Pan (or Shift and drag)"},
    Shortcut{"Click", "Select a point of your data; in a scene, while the inspector is open"},
    Shortcut{"Wheel", "Zoom"},
    Shortcut{"C", "Reset the camera", key_of('C'), 1, [](Controls& c, int) { c.reset_camera(); }},
    Shortcut{"T", "Next tool: orbit, stir, push, attract", key_of('T'), 1, next_tool},
    Shortcut{"G", "Go to the next scene", key_of('G'), 1, next_scene},
    Shortcut{"P", "Show the gallery", key_of('P'), 1,
             [](Controls& c, int) { c.show_gallery = !c.show_gallery; }},
    Shortcut{"Space", "Pause or resume", key_of(' '), 1, [](Controls& c, int) { c.playback.toggle_pause(); }},
    Shortcut{"M", "Show the frame stepper", key_of('M'), 1, [](Controls& c, int) { c.toggle_stepper(); }},
    Shortcut{"N", "Take one step, or one phase in the stepper", key_of('N'), 1,
             [](Controls& c, int) { c.step_once(); }},
    Shortcut{"B", "Go back one step", key_of('B'), 1, [](Controls& c, int) { c.playback.step_back(); }},
    Shortcut{"R", "Reset the scene", key_of('R'), 1, [](Controls& c, int) { c.viewer.reset(); }},
    Shortcut{"1 to 8", "Switch the memory mode", key_of('1'), modes.size(), switch_mode},
    Shortcut{"D", "Show the inspector", key_of('D'), 1,
             [](Controls& c, int) { c.show_inspector = !c.show_inspector; }},
    Shortcut{"H", "Hide the panels", key_of('H'), 1,
             [](Controls& c, int) { c.show_panels = !c.show_panels; }},
    Shortcut{"F", "Fullscreen", key_of('F'), 1,
             [](Controls& c, int) { c.host.set_fullscreen(!c.host.is_fullscreen()); }},
    Shortcut{"V", "Vsync on or off", key_of('V'), 1, toggle_vsync},
    Shortcut{"S", "Save a screenshot", key_of('S'), 1, [](Controls& c, int) { c.save_screenshot(); }},
    Shortcut{"K", "Show this list", key_of('K'), 1, [](Controls& c, int) { c.show_keys = !c.show_keys; }},
    Shortcut{"Esc", "Close this list, the gallery, the tour or the sweep; leave fullscreen", Key::escape, 1,
             close_topmost},
    Shortcut{"Q", "Quit", key_of('Q'), 1, [](Controls& c, int) { c.quit = true; }},
};

}  // namespace

std::span<const Shortcut> shortcuts() {
    return shortcut_table;
}

void handle_key(Controls& controls, const KeyEvent& event) {
    const bool repeats = event.key == key_of('N') || event.key == key_of('B');
    const bool acts =
        event.action == KeyEvent::Action::press || (event.action == KeyEvent::Action::repeat && repeats);
    if (!acts || ImGui::GetIO().WantTextInput || types_prediction(controls, event.key) || event.is_on_keypad)
        return;
    if (event.action == KeyEvent::Action::press && controls.tour &&
        controls.tour->take_key(controls, event.key))
        return;
    const bool uses_clipboard =
        event.modifiers.control && (event.key == key_of('C') || event.key == key_of('V'));
    if (uses_clipboard) return;
    for (const Shortcut& shortcut : shortcut_table) {
        const int offset = static_cast<int>(event.key) - static_cast<int>(shortcut.first_key);
        if (offset >= 0 && offset < shortcut.key_count)
            controls.attempt([&] { shortcut.act(controls, offset); });
    }
}

}  // namespace mote::app
