#pragma once

#include <array>
#include <functional>
#include <string>

#include <mote/gl/window.hpp>

#include "timed_run.hpp"

namespace mote::app {

/// Indexed by Tool.
inline constexpr std::array tool_names{"orbit", "stir", "push", "attract"};

/// A line for the user, which fades after a while.
struct Notice {
    std::string text;
    bool is_refusal = false;
    Stopwatch age;
};

/// What keys and panels act on.
struct Controls {
    Visualizer& visualizer;
    Window& window;

    unsigned substeps = 1;
    Tool tool = Tool::none;
    bool paused = false;
    unsigned steps_requested = 0;
    bool quit = false;
    bool show_panels = true;
    bool show_dump = false;
    bool show_keys = false;
    Notice notice;
    bool stopped_by_blow_up = false;

    void notify(std::string text) { notice = {std::move(text), false, {}}; }
    /// Runs a command. If it is refused, the notice says why and the scene goes on as it was.
    void attempt(const std::function<void()>& command);

    void set_scene(const SceneType& type);
    void step_once();
    /// The steps that the coming frame should take. A blow-up pauses, and the reset after it resumes.
    unsigned take_steps();
    void save_screenshot();
};

}  // namespace mote::app
