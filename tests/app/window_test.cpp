// The scene, the camera and the left panel, in the real window.
#include "support/in_window.hpp"

namespace mote::test {
namespace {

void click_mode(Mode mode) {
    click(60, 140 + (20 * static_cast<int>(mode)));
}

TEST_F(InWindow, ShowsMovingParticlesAndPausesStepsAndResets) {
    EXPECT_TRUE(eventually([] { return lit_pixels(seen(scene_area)) > 3000; }));
    EXPECT_TRUE(changes_from(scene_area, seen(scene_area)));
    pause();
    click(208, 67);
    EXPECT_TRUE(title_has("paused at step 0\n"));
    const Image first = settled(scene_area);
    click(132, 67);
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
    const auto after_click = [](int x, int y) {
        click(x, y);
        point_at(600, 20);
        return settled(scene_area);
    };
    const Image from_vbo = after_click(250, scene_row(-3));
    const Image splatted = after_click(350, scene_row(-3));
    EXPECT_NE(splatted.rgb, from_vbo.rgb);
    EXPECT_NEAR(static_cast<double>(lit_pixels(splatted)) / static_cast<double>(lit_pixels(from_vbo)), 1,
                0.02);
    EXPECT_NE(after_click(330, scene_row(-2)).rgb, splatted.rgb);
    EXPECT_EQ(after_click(180, scene_row(-2)).rgb, splatted.rgb);

    click(125, 35);
    click(250, 520);
    EXPECT_TRUE(title_has("galaxy, 3 particles"));
}

TEST_F(InWindow, ClicksSwitchToEveryModeThatWorksWithNoJump) {
    pause();
    click(250, scene_row(-3));  // gl, which choosing a mode would bring anyway
    point_at(600, 20);

    const Image picture = settled(scene_area);
    Mode expected = machine().best_mode(true);
    for (const Mode mode : {Mode::device, Mode::pinned, Mode::pageable, Mode::zero_copy, Mode::managed,
                            Mode::cpu, Mode::interop}) {
        click_mode(mode);
        if (!machine().obstacle({mode})) expected = mode;
        EXPECT_TRUE(title_has(std::string(mote::to_string(expected)) + ", paused")) << mote::to_string(mode);
        point_at(600, 20);
        EXPECT_TRUE(returns_to(scene_area, picture)) << mote::to_string(mode);
    }
}

TEST_F(InWindow, TakesACountAndSurvivesOneThatDoesNotFit) {
    pause();
    const int count_row = scene_row(1);
    click(180, count_row);
    enter("5k");
    EXPECT_TRUE(title_has("5000 particles"));
    constexpr Area notice_area{700, 660, 300, 40};
    const Image quiet = settled(notice_area);
    click(180, count_row);
    enter("9e11");
    EXPECT_TRUE(changes_from(notice_area, quiet));
    press("n");
    EXPECT_TRUE(title_has("5000 particles"));
    EXPECT_TRUE(title_has("at step 1\n"));
}

TEST_F(InWindow, ClicksAndKeysThatAreOverWithinAFrameCountInTheirOrder) {
    pause();
    const std::string count_row = std::to_string(scene_row(1));
    within_one_frame({"mousemove", "180", count_row, "click", "1", "key", "9", "8", "8", "BackSpace",
                      "BackSpace", "0", "0", "Return"});
    EXPECT_TRUE(title_has(" 900 particles"));
    within_one_frame({"mousemove", "370", count_row, "click", "1", "click", "1", "mousemove", "600", "20"});
    EXPECT_TRUE(title_has(" 3600 particles"));
}

TEST_F(InWindow, FieldsAndSlidersChangeTheScene) {
    pause();
    const int field_row = scene_row(2);
    const auto first_frame_after_click = [](int x, int y) {
        const Image before = settled(scene_area);
        click(x, y);
        point_at(600, 20);
        press("r");
        EXPECT_TRUE(changes_from(scene_area, before)) << x << ", " << y;
    };
    for (const int x : {220, 290, 360, 150}) first_frame_after_click(x, field_row);
    first_frame_after_click(270, field_row + 27);  // speed
}

TEST_F(InWindow, ScenesAndPresetsAreAClickAwayAndEnergyIsPlotted) {
    pause();
    EXPECT_GT(lit_pixels(choose_scene(1, "galaxy")), 2000U);
    constexpr Area plots{540, 630, 600, 50};
    const Image empty = settled(plots);
    press("space");
    EXPECT_TRUE(eventually([&] { return lit_pixels(seen(plots)) > lit_pixels(empty) + 300; }));
    click(350, scene_row(3));
    EXPECT_TRUE(title_has("galaxy, 3 particles"));
    press("g");
    EXPECT_TRUE(title_has("mote: spheres"));
}

TEST_F(InWindow, AToolActsOnTheSceneAndNotOnTheCamera) {
    pause();
    static_cast<void>(choose_scene(1, "galaxy"));
    const auto after_three_steps = [](bool holding) {
        press("r");
        point_at(700, 290);
        if (holding) xdotool({"mousedown", "1", "sleep", "0.25", "mousemove", "710", "300", "sleep", "0.25"});
        for (int step = 1; step <= 3; ++step) {
            press("n");
            EXPECT_TRUE(title_has("at step " + std::to_string(step) + "\n"));
        }
        xdotool({"mouseup", "1"});
        point_at(200, 30);
        return settled(scene_area);
    };
    const Image first = settled(scene_area);
    const Image untouched = after_three_steps(false);
    click(290, scene_row(2));  // push
    EXPECT_NE(after_three_steps(true).rgb, untouched.rgb);
    EXPECT_EQ(after_three_steps(false).rgb, untouched.rgb);
    press("r");
    EXPECT_TRUE(returns_to(scene_area, first));
}

TEST_F(InWindow, TheBallIsDraggedWhileTheCameraStays) {
    pause();
    static_cast<void>(choose_scene(2, "spheres"));
    constexpr Area block{700, 120, 300, 120};
    constexpr Area floor{700, 430, 300, 170};
    const Image block_before = settled(block);
    const Image floor_before = settled(floor);
    drag(1, 840, 490, 900, 530);
    point_at(200, 30);
    EXPECT_TRUE(changes_from(floor, floor_before));
    EXPECT_EQ(settled(block).rgb, block_before.rgb);
}

TEST_F(InWindow, ABlowUpPausesUntilTheSceneStartsAgain) {
    pause();
    static_cast<void>(choose_scene(3, "water"));
    click(295, scene_row(8));  // courant, nearly at its end
    press("space");
    EXPECT_TRUE(eventually([] { return !title_has("paused at step 0\n", 1); }));
    EXPECT_TRUE(title_has("paused at step"));
    const Image stopped = settled(scene_area);
    press("space");
    EXPECT_EQ(settled(scene_area).rgb, stopped.rgb);
    click(180, scene_row(3));  // the preset, which brings back its parameters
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

}  // namespace
}  // namespace mote::test
