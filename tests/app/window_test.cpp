// The scene, the camera and the left panel, in the real window.
#include <ranges>

#include "config/gallery.hpp"
#include "support/in_window.hpp"
#include "support/scenes.hpp"

namespace mote::test {
namespace {

TEST_F(InWindow, ShowsMovingParticlesAndPausesStepsAndResets) {
    EXPECT_TRUE(eventually([] { return lit_pixels(seen(scene_area)) > 3000; }));
    EXPECT_TRUE(changes_from(scene_area, seen(scene_area)));
    pause();
    click("Reset");
    EXPECT_TRUE(title_has("paused at step 0\n"));
    const Image first = settled(scene_area);
    click("Step");
    press("n");
    EXPECT_TRUE(title_has("paused at step 2\n"));
    EXPECT_TRUE(changes_from(scene_area, first));
    press("r");
    EXPECT_TRUE(returns_to(scene_area, first));
}

TEST_F(InWindow, OrbitsPansAndZooms) {
    const Image home = pause();
    for (const int button : {1, 3, 4}) {
        drag(button, 600, 300, 680, 340);
        EXPECT_TRUE(changes_from(scene_area, home)) << button;
        press("c");
        EXPECT_TRUE(returns_to(scene_area, home)) << button;
    }
}

TEST_F(InWindow, RenderersAndStylesSwitchLiveAndTheGalleryOpensAPreset) {
    pause();
    const auto after_click = [&](const char* label) {
        click(label);
        point_at(600, 20);
        return settled(scene_area);
    };
    const Image from_vbo = after_click("gl");
    const Image splatted = after_click("splat");
    EXPECT_NE(splatted.rgb, from_vbo.rgb);
    EXPECT_NEAR(static_cast<double>(lit_pixels(splatted)) / static_cast<double>(lit_pixels(from_vbo)), 1,
                0.02);
    EXPECT_NE(after_click("points").rgb, splatted.rgb);
    EXPECT_EQ(after_click("glow").rgb, splatted.rgb);

    click("Gallery");
    click("Three bodies");
    EXPECT_TRUE(title_has("galaxy, 3 particles"));
}

TEST_F(InWindow, ClicksSwitchToEveryModeThatWorksWithNoJump) {
    pause();
    click("gl");  // gl, which choosing a mode would bring anyway
    point_at(600, 20);

    const Image picture = settled(scene_area);
    Mode expected = machine().best_mode(true);
    for (const Mode mode : all_modes | std::views::reverse) {
        click(mote::to_string(mode));
        if (!machine().problem_with({mode})) expected = mode;
        EXPECT_TRUE(title_has(std::string(mote::to_string(expected)) + ", paused")) << mote::to_string(mode);
        point_at(600, 20);
        EXPECT_TRUE(returns_to(scene_area, picture)) << mote::to_string(mode);
    }
}

TEST_F(InWindow, TakesACountAndSurvivesOneThatDoesNotFit) {
    pause();
    click("particles");
    enter("5k");
    EXPECT_TRUE(title_has("5000 particles"));
    EXPECT_FALSE(find_widget("notice"));
    click("particles");
    enter("9e11");
    EXPECT_TRUE(shows("notice"));
    press("n");
    EXPECT_TRUE(title_has("5000 particles"));
    EXPECT_TRUE(title_has("at step 1\n"));
}

TEST_F(InWindow, ClicksAndKeysThatAreOverWithinAFrameCountInTheirOrder) {
    pause();
    const Area count = widget("particles");
    const Area doubling = widget("× 2");
    const std::string count_row = std::to_string(count.y + 5);
    within_one_frame({"mousemove", std::to_string(count.x + 5), count_row, "click", "1", "key", "9", "8", "8",
                      "BackSpace", "BackSpace", "0", "0", "Return"});
    EXPECT_TRUE(title_has(" 900 particles"));
    within_one_frame({"mousemove", std::to_string(doubling.x + 5), count_row, "click", "1", "click", "1",
                      "mousemove", "600", "20"});
    EXPECT_TRUE(title_has(" 3600 particles"));
}

TEST_F(InWindow, FieldsAndSlidersChangeTheScene) {
    pause();

    const auto first_frame_after_click = [&](const char* label) {
        const Image before = settled(scene_area);
        click(label, 0.8);
        point_at(600, 20);
        press("r");
        EXPECT_TRUE(changes_from(scene_area, before)) << label;
    };
    for (const char* label : {"aizawa", "curl", "grid", "lorenz", "speed"}) first_frame_after_click(label);
}

TEST_F(InWindow, ScenesAndPresetsAreAClickAwayAndEnergyIsPlotted) {
    pause();
    EXPECT_GT(lit_pixels(choose_scene("galaxy")), 2000U);
    constexpr Area plots{540, 630, 600, 50};
    const Image empty = settled(plots);
    press("space");
    EXPECT_TRUE(eventually([&] { return lit_pixels(seen(plots)) > lit_pixels(empty) + 300; }));
    click("figure-eight");
    EXPECT_TRUE(title_has("galaxy, 3 particles"));
    press("g");
    EXPECT_TRUE(title_has("mote: spheres"));
}

TEST_F(InWindow, AToolActsOnTheSceneAndNotOnTheCamera) {
    pause();
    static_cast<void>(choose_scene("galaxy"));
    const auto after_three_steps = [](bool holding) {
        press("r");
        point_at(700, 290);
        if (holding) xdotool({"mousedown", "1", "sleep", "0.25", "mousemove", "710", "300", "sleep", "0.25"});
        for (int step = 1; step <= 3; ++step) {
            press("n");
            EXPECT_TRUE(title_has("at step " + std::to_string(step) + "\n"));
        }
        xdotool({"mouseup", "1"});
        point_at_the_title();
        return settled(scene_area);
    };
    const Image first = settled(scene_area);
    const Image untouched = after_three_steps(false);
    click("push");
    EXPECT_NE(after_three_steps(true).rgb, untouched.rgb);
    EXPECT_EQ(after_three_steps(false).rgb, untouched.rgb);
    press("r");
    EXPECT_TRUE(returns_to(scene_area, first));
}

TEST_F(InWindow, TheBallIsDraggedWhileTheCameraStays) {
    pause();
    static_cast<void>(choose_scene("spheres"));
    constexpr Area block{700, 120, 300, 120};
    constexpr Area floor{700, 430, 300, 170};
    const Image block_before = settled(block);
    const Image floor_before = settled(floor);
    drag(1, 840, 490, 900, 530);
    point_at_the_title();
    EXPECT_TRUE(changes_from(floor, floor_before));
    EXPECT_EQ(settled(block).rgb, block_before.rgb);
}

TEST_F(InWindow, ABlowUpPausesUntilTheSceneStartsAgain) {
    pause();
    static_cast<void>(choose_scene("water"));
    click("courant", 0.95);
    press("space");
    EXPECT_TRUE(eventually([] { return !title_has("paused at step 0\n", 1); }));
    EXPECT_TRUE(title_has("paused at step"));
    const Image stopped = settled(scene_area);
    press("space");
    EXPECT_EQ(settled(scene_area).rgb, stopped.rgb);
    click("dam-break");  // the preset brings back its parameters
    EXPECT_TRUE(eventually([] { return !title_has("paused", 1); }));
}

TEST_F(InWindow, KeysHidePanelsListKeysAndSaveScreenshots) {
    const Image picture = pause();
    press("k");
    EXPECT_TRUE(changes_from(scene_area, picture));
    press("Escape");
    EXPECT_TRUE(returns_to(scene_area, picture));
    press("s");
    EXPECT_TRUE(eventually([&] { return has_saved("mote-001.png"); }));
    press("s");
    EXPECT_TRUE(eventually([&] { return has_saved("mote-002.png"); }));
    constexpr Area corner{14, 14, 150, 70};
    EXPECT_GT(lit_pixels(seen(corner)), 200U);
    press("h");
    EXPECT_TRUE(eventually([&] { return lit_pixels(seen(corner)) == 0; }));
}

TEST_F(InWindow, FollowsAResizeAndGoesFullscreen) {
    pause();
    constexpr Area beyond{1290, 100, 400, 800};
    EXPECT_EQ(lit_pixels(seen(beyond)), 0U);
    xdotool({"search", "--name", "^mote", "windowsize", "1900", "1000"});
    EXPECT_TRUE(eventually([&] { return lit_pixels(seen(beyond)) > 1000; }));
    xdotool({"search", "--name", "^mote", "windowsize", "1280", "720"});
    EXPECT_TRUE(eventually([&] { return lit_pixels(seen(beyond)) == 0; }));
    point_at(600, 20);
    constexpr Area past_the_panel{420, 20, 80, 40};
    EXPECT_EQ(lit_pixels(seen(past_the_panel)), 0U);
    press("f");
    EXPECT_TRUE(eventually([&] { return lit_pixels(seen(beyond)) > 1000; }));
    EXPECT_TRUE(
        eventually([&] { return lit_pixels(seen(past_the_panel)) > 50; }));  // it grows with the screen
    press("Escape");
    EXPECT_TRUE(eventually([&] { return lit_pixels(seen(beyond)) == 0; }));
}

TEST_F(InWindow, TheTourTakesTheKeysOfAClickerAndEndsAtThePanels) {
    start_again_with({"--tour", "--size", "1280x720", "--json"});
    const std::vector<app::GalleryItem> items = app::gallery();
    EXPECT_TRUE(shows(std::string(items[0].title)));
    EXPECT_FALSE(find_widget("Pause"));
    point_at(600, 20);
    press("Next");
    EXPECT_TRUE(shows(std::string(items[1].title)));
    press("Prior");
    press("Prior");
    EXPECT_TRUE(shows(std::string(items.back().title)));
    press("b");
    EXPECT_TRUE(eventually([] { return lit_pixels(seen({0, 0, 1280, 720})) == 0; }));
    press("b");
    EXPECT_TRUE(shows(std::string(items.back().title)));
    press("Escape");
    EXPECT_TRUE(shows("Pause"));
}

TEST_F(InWindow, AHintPointsAtTheBallUntilItHasBeenDragged) {
    start_again_with({"water", "--preset", "waves", "-n", "1500", "--size", "1280x720", "--json"});
    const Area hint = widget("Drag the ball");
    drag(1, hint.x, hint.y - 15, hint.x - 40, hint.y - 15);
    EXPECT_TRUE(eventually([&] { return !find_widget("Drag the ball"); }, 40));
}

}  // namespace
}  // namespace mote::test
