#include "desktop/controls.hpp"

#include <fmt/core.h>

#include <cctype>
#include <filesystem>
#include <utility>

namespace mote::app {

void Controls::attempt(const std::function<void()>& command) {
    try {
        command();
    } catch (const Error& error) {
        if (error.sticky()) throw;
        notice = {error.summary(), true, {}};
        fmt::print(stderr, "mote: {}\n", notice.text);
        notice.text.front() = static_cast<char>(std::toupper(notice.text.front()));
    } catch (const std::bad_alloc&) {
        notice = {"Cannot do that: out of host memory", true, {}};
    }
}

void Controls::set_scene(const SceneType& type) {
    visualizer.set_scene(type);
    substeps = type.substeps;
}

void Controls::step_once() {
    paused = true;
    ++steps_requested;
}

unsigned Controls::take_steps() {
    if (const auto& blow_up = visualizer.blow_up()) {
        if (!std::exchange(stopped_by_blow_up, true)) fmt::print(stderr, "mote: {}.\n", blow_up->sentence());
        notice = {
            fmt::format(
                "Paused, because {}. The dump's read side has that step, and its write side the one before. "
                "Reset starts again.",
                blow_up->sentence()),
            true,
            {}};
        paused = true;
        steps_requested = 0;
    } else if (std::exchange(stopped_by_blow_up, false)) {
        notice = {};
        paused = false;
    }
    if (steps_requested > 0) return std::exchange(steps_requested, 0);
    return paused ? 0 : substeps;
}

void Controls::save_screenshot() {
    attempt([&] {
        std::filesystem::path path;
        std::error_code unreadable;  // writing will then fail, and say why
        for (int number = 1; path.empty() || std::filesystem::exists(path, unreadable); ++number) {
            path = fmt::format("mote-{:03}.png", number);
        }
        write_png(path, visualizer.picture(window.size()));
        notify("Saved " + std::filesystem::absolute(path).string());
    });
}

}  // namespace mote::app
