#pragma once

// The real window, worked with xdotool as a person would work it. It needs a 1920x1080 X display of its own,
// with no window manager, so that the window is at the origin.
#include <gmock/gmock.h>

#include <cstdlib>
#include <fstream>
#include <iostream>
#include <thread>

#include "support/machine.hpp"
#include "support/pictures.hpp"
#include "support/process.hpp"
#include "support/screen.hpp"

namespace mote::test {

inline constexpr Area scene_area{430, 60, 390, 520};
inline constexpr Area side_area{850, 120, 380, 560};

template <class Condition>
bool eventually(const Condition& condition, int attempts = 400) {
    for (int attempt = 0; attempt < attempts; ++attempt) {
        if (condition()) return true;
        std::this_thread::sleep_for(std::chrono::milliseconds(50));
    }
    return false;
}

inline Image seen(const Area& area) {
    return capture(area).value_or(Image{});
}

/// The picture there once it has stopped changing.
inline Image settled(const Area& area) {
    Image image;
    EXPECT_TRUE(eventually([&] {
        image = seen(area);
        std::this_thread::sleep_for(std::chrono::milliseconds(300));
        return image.rgb == seen(area).rgb;
    }));
    return image;
}

inline bool changes_from(const Area& area, const Image& before) {
    return eventually([&] { return seen(area).rgb != before.rgb; });
}
inline bool returns_to(const Area& area, const Image& before) {
    return eventually([&] { return seen(area).rgb == before.rgb; });
}

inline std::string xdotool(Words arguments) {
    arguments.insert(arguments.begin(), "xdotool");
    return Process(arguments).wait().out;
}

inline bool title_has(const std::string& words, int attempts = 400) {
    return eventually(
        [&] {
            return xdotool({"search", "--name", "^mote", "getwindowname"}).find(words) != std::string::npos;
        },
        attempts);
}

// Hovering and dragging take a frame to be seen, so each move and press lasts longer than one.
inline void point_at(int x, int y) {
    xdotool({"mousemove", std::to_string(x), std::to_string(y), "sleep", "0.25"});
}

/// Rests the pointer on the panel's title, which has no tooltip that could cover the scene, in any font.
inline void point_at_the_title() {
    point_at(40, 30);
}

inline void drag(int button, int x, int y, int to_x, int to_y) {
    point_at(x, y);
    xdotool({"mousedown", std::to_string(button), "sleep", "0.25"});
    if (to_x != x || to_y != y) point_at(to_x, to_y);
    xdotool({"mouseup", std::to_string(button), "sleep", "0.25"});
}

/// Clicks in the scene. Widgets are clicked by their labels.
inline void click_at(int x, int y) {
    drag(1, x, y, x, y);
}
inline void press(const std::string& key) {
    xdotool({"key", key});
}

inline void enter(const std::string& text) {
    xdotool({"type", text});
    xdotool({"sleep", "0.25", "keydown", "Return", "sleep", "0.25", "keyup", "Return", "sleep", "0.25"});
}

class InWindow : public MachineTest {
protected:
    void SetUp() override {
        if (std::getenv("MOTE_TEST_DISPLAY") == nullptr) {
            GTEST_SKIP()
                << "this moves the mouse, so it runs only with MOTE_TEST_DISPLAY=1 on a display of its own";
        }
        ASSERT_TRUE(capture({0, 0, 1920, 1080})) << "there is no X display";
        point_at(1270, 715);
        start_again_with({"-n", "20k", "--size", "1280x720", "--json"});
        ASSERT_TRUE(title_has("20k particles"));
    }

    void start_again_with(const Words& arguments) {
        mote_.reset();
        Words command = mote_command(arguments);
        command.insert(command.begin(), {"env", "MOTE_TEST_WIDGETS=widgets"});
        mote_.emplace(command);
    }

    /// Returns where the widget with that label is now, if it is on the screen.
    [[nodiscard]] std::optional<Area> find_widget(const std::string& label) const {
        std::ifstream list(mote_ ? mote_->folder() / "widgets" : "");
        Area area{};
        for (std::string found;
             list >> area.x >> area.y >> area.width >> area.height && std::getline(list, found);) {
            if (found == ' ' + label) return area;
        }
        return std::nullopt;
    }

    [[nodiscard]] bool shows(const std::string& label) const {
        return eventually([&] { return find_widget(label).has_value(); });
    }

    /// Waits until a widget is there and has stopped moving, and returns its place.
    [[nodiscard]] Area widget(const std::string& label) const {
        std::optional<Area> area;
        EXPECT_TRUE(eventually([&] {
            area = find_widget(label);
            if (area) std::this_thread::sleep_for(std::chrono::milliseconds(200));
            return area && area == find_widget(label);
        })) << "there is no widget '"
            << label << "'";
        return area.value_or(Area{600, 20, 0, 0});
    }

    /// Clicks a widget, at that share of its width.
    void click(const std::string& label, double share = 0.5) const {
        const Area area = widget(label);
        click_at(area.x + static_cast<int>(share * area.width), area.y + (area.height / 2));
    }

    /// As on a frame so slow that all of this is over before the next.
    void within_one_frame(const Words& xdotool_arguments) const {
        if (mote_) mote_->stall([&] { xdotool(xdotool_arguments); });
    }

    /// For a command that prints no report.
    int quit() {
        point_at(600, 20);
        press("q");
        const int code = mote_ ? mote_->wait().exit_code : -1;
        mote_.reset();
        return code;
    }

    void TearDown() override {
        if (mote_ && HasFailure()) std::cout << "mote printed:\n" << read_file(mote_->folder() / "err");
        if (!mote_ || HasFatalFailure()) return;
        point_at(600, 20);
        press("q");
        const Outcome outcome = mote_->wait();
        EXPECT_EQ(outcome.exit_code, 0) << outcome.err;
        EXPECT_THAT(outcome.out, ::testing::HasSubstr("checksum"));
    }

    // NOLINTNEXTLINE(modernize-use-nodiscard): most tests need no picture
    Image pause() const {
        click("Pause");
        EXPECT_TRUE(title_has("paused"));
        press("c");  // it has drifted
        return settled(scene_area);
    }

    /// Switches to a scene, and returns its first picture. The run must be paused.
    [[nodiscard]] Image choose_scene(const std::string& name) const {
        click(name);
        EXPECT_TRUE(title_has("mote: " + name));
        point_at(600, 20);
        return settled(scene_area);
    }

    /// Returns the path of a file in the folder that the window saves into.
    [[nodiscard]] std::filesystem::path saved(const char* name) const {
        return mote_ ? mote_->folder() / name : "";
    }
    [[nodiscard]] bool has_saved(const char* name) const { return std::filesystem::exists(saved(name)); }

private:
    std::optional<Process> mote_;
};

}  // namespace mote::test
