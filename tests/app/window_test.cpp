// The real window, worked with xdotool as a person would work it. It needs a 1920x1080 X display of its own,
// with no window manager, so that the window is at the origin.
#include <gmock/gmock.h>

#include <cstdlib>
#include <thread>

#include "support/machine.hpp"
#include "support/pictures.hpp"
#include "support/process.hpp"
#include "support/screen.hpp"

namespace mote::test {
namespace {

using namespace std::chrono_literals;
using std::to_string;

constexpr Area scene_area{430, 60, 390, 520};
constexpr Area dump_area{850, 120, 380, 560};

template <class Condition>
bool eventually(const Condition& condition, int attempts = 400) {
    for (int attempt = 0; attempt < attempts; ++attempt) {
        if (condition()) return true;
        std::this_thread::sleep_for(50ms);
    }
    return false;
}

Image seen(const Area& area) {
    return capture(area).value_or(Image{});
}

/// The picture there once it has stopped changing.
Image settled(const Area& area) {
    Image image;
    EXPECT_TRUE(eventually([&] {
        image = seen(area);
        std::this_thread::sleep_for(300ms);
        return image.rgb == seen(area).rgb;
    }));
    return image;
}

bool changes_from(const Area& area, const Image& before) {
    return eventually([&] { return seen(area).rgb != before.rgb; });
}
bool returns_to(const Area& area, const Image& before) {
    return eventually([&] { return seen(area).rgb == before.rgb; });
}

std::string xdotool(Words arguments) {
    arguments.insert(arguments.begin(), "xdotool");
    return Process(arguments).wait().out;
}

bool title_has(const std::string& words, int attempts = 400) {
    return eventually(
        [&] {
            return xdotool({"search", "--name", "^mote", "getwindowname"}).find(words) != std::string::npos;
        },
        attempts);
}

// ImGui looks at the mouse once a frame, so each move and press has to last longer than one.
void point_at(int x, int y) {
    xdotool({"mousemove", to_string(x), to_string(y), "sleep", "0.25"});
}

void drag(int button, int x, int y, int to_x, int to_y) {
    point_at(x, y);
    xdotool({"mousedown", to_string(button), "sleep", "0.25"});
    if (to_x != x || to_y != y) point_at(to_x, to_y);
    xdotool({"mouseup", to_string(button), "sleep", "0.25"});
}

void click(int x, int y) {
    drag(1, x, y, x, y);
}
void press(const std::string& key) {
    xdotool({"key", key});
}
void click_mode(Mode mode) {
    click(60, 140 + (20 * static_cast<int>(mode)));
}

void enter(const std::string& text) {
    xdotool({"type", text});
    xdotool({"sleep", "0.25", "keydown", "Return", "sleep", "0.25", "keyup", "Return", "sleep", "0.25"});
}

/// The card's heading is the only orange there.
bool has_selection() {
    const Image image = seen({830, 400, 200, 300});
    int orange = 0;
    for (std::size_t at = 0; at < image.rgb.size(); at += 3)
        orange += image.rgb[at] > 200 && image.rgb[at + 2] < 110 ? 1 : 0;
    return orange > 30;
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
        mote_.emplace(mote_command({"-n", "20k", "--size", "1280x720", "--json"}));
        ASSERT_TRUE(title_has("20k particles"));
    }

    void start_again_with(const Words& arguments) {
        mote_.reset();
        mote_.emplace(mote_command(arguments));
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
        if (!mote_ || HasFatalFailure()) return;
        point_at(600, 20);
        press("q");
        const Outcome outcome = mote_->wait();
        EXPECT_EQ(outcome.exit_code, 0) << outcome.err;
        EXPECT_THAT(outcome.out, ::testing::HasSubstr("checksum"));
    }

    static Image pause() {
        click(55, 67);
        EXPECT_TRUE(title_has("paused"));
        press("c");  // it has drifted
        return settled(scene_area);
    }

    /// The rows of the Scene section, which lies below the reason for any mode that is greyed out.
    [[nodiscard]] int scene_row(int row) const {
        return (machine().interop_problem ? 455 : 434) + (27 * row);
    }

    /// Paused at its first step.
    [[nodiscard]] Image choose_scene(int column, const std::string& name) const {
        click(70 + (95 * column), scene_row(0));
        EXPECT_TRUE(title_has("mote: " + name));
        point_at(600, 20);
        return settled(scene_area);
    }

    [[nodiscard]] bool has_saved(const char* name) const {
        return mote_ && std::filesystem::exists(mote_->folder() / name);
    }

private:
    std::optional<Process> mote_;
};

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
    first_frame_after_click(330, field_row + 27);  // speed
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
            EXPECT_TRUE(title_has("at step " + to_string(step) + "\n"));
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
    click(370, scene_row(8));  // courant, nearly at its end
    press("space");
    EXPECT_TRUE(eventually([] { return !title_has("paused at step 0\n", 1); }));
    EXPECT_TRUE(title_has("paused at step"));
    const Image stopped = settled(scene_area);
    press("space");
    EXPECT_EQ(settled(scene_area).rgb, stopped.rgb);
    click(180, scene_row(3));  // the preset, which brings back its parameters
    EXPECT_TRUE(eventually([] { return !title_has("paused", 1); }));
}

TEST_F(InWindow, TheTableIsLiveScrollsAndJumps) {
    press("d");
    constexpr Area index_column{835, 180, 45, 500};
    constexpr Area values{900, 180, 320, 500};
    EXPECT_TRUE(eventually([&] { return lit_pixels(seen(dump_area)) > 5000; }));
    EXPECT_TRUE(changes_from(values, seen(values)));
    pause();
    const Image read_side = settled(values);
    click(1200, 32);
    EXPECT_TRUE(changes_from(values, read_side));

    const Image top = settled(index_column);
    drag(5, 1100, 143, 1100, 143);
    EXPECT_TRUE(changes_from(index_column, top));
    drag(1, 1248, 300, 1248, 715);
    EXPECT_TRUE(changes_from(index_column, top));
    drag(1, 1248, 300, 1248, 5);
    EXPECT_TRUE(returns_to(index_column, top));
    click(930, 59);
    enter("19999");
    EXPECT_TRUE(eventually([] { return has_selection(); }));
}

TEST_F(InWindow, ABreakPausesOnItsCulpritAndHistoryGoesBack) {
    pause();
    static_cast<void>(choose_scene(2, "spheres"));
    press("d");
    click(530, 59);
    enter("vy < -1e-4");
    press("space");
    EXPECT_TRUE(title_has("paused at step 7\n"));
    EXPECT_TRUE(eventually([] { return has_selection(); }));
    press("b");
    EXPECT_TRUE(title_has("paused at step 6\n"));
    click(475, 32);  // the slider's left end
    EXPECT_TRUE(title_has("paused at step 0\n"));
    click(787, 32);
    EXPECT_TRUE(title_has("paused at step 1\n"));
    click(773, 59);
    EXPECT_TRUE(eventually([&] { return has_saved("mote-recording/manifest.json"); }));
}

TEST_F(InWindow, ADroppedFileIsPickedFilteredAndExportedAndABadOneChangesNothing) {
    const Scratch scratch;
    ASSERT_TRUE(drop_file(scratch.write("my points.csv", "x;y;z\n-1;0;0\n0;0;0\n1;0;0\n"), 600, 300));
    EXPECT_TRUE(title_has("my points.csv, 3 rows"));
    click(616, 360);
    EXPECT_TRUE(eventually([] { return has_selection(); }));
    const Image all = settled(scene_area);
    click(1000, 86);
    enter("x > 0");
    EXPECT_TRUE(changes_from(scene_area, all));
    for (const int tab : {960, 1045, 1130, 1215}) {
        const Image before = settled(dump_area);
        click(tab, 113);
        EXPECT_TRUE(changes_from(dump_area, before)) << tab;
    }
    click(1045, 251);
    EXPECT_TRUE(eventually([&] { return has_saved("rows.npy"); }));

    constexpr Area notice_area{440, 630, 360, 60};
    const Image quiet = settled(notice_area);
    ASSERT_TRUE(drop_file(scratch.write("bad.csv", "1,2,3\n4,5,6\n7\n"), 600, 300));
    EXPECT_TRUE(changes_from(notice_area, quiet));
    EXPECT_TRUE(title_has("my points.csv, 3 rows"));
}

TEST_F(InWindow, ADroppedFolderIsFollowedAndItsSliderGoesBack) {
    const Scratch scratch;
    const auto write = [&](const char* name, float x) {
        std::ignore = scratch.write(name, npy_of("(2, 3)", std::vector<float>{x, 0, 0, 1, 1, 1}));
    };
    write("p_1.npy", 0);
    ASSERT_TRUE(drop_file(scratch / "", 600, 300));
    EXPECT_TRUE(title_has("p, 2 rows, step 1\n"));
    write("p_2.npy", 0.1F);
    write("p_10.npy", 0.2F);
    EXPECT_TRUE(title_has("step 10\n"));
    click(475, 32);
    EXPECT_TRUE(title_has("step 1\n"));
    press("n");
    EXPECT_TRUE(title_has("step 2\n"));
    write("p_11.npy", 0.3F);
    click(710, 59);
    EXPECT_TRUE(title_has("step 11\n"));
}

TEST_F(InWindow, TheStepperTakesOnePhaseAtATimeAndThePictureWaitsForTheDraw) {
    pause();
    press("r");
    press("m");
    point_at(600, 20);
    const Image before = settled(scene_area);
    for (int phase = 0; phase < 4; ++phase) {
        const Image diagram = settled(dump_area);
        click(870 + (85 * phase), 32);
        EXPECT_TRUE(changes_from(dump_area, diagram)) << phase;
        EXPECT_TRUE(title_has(phase == 0 ? "at step 0\n" : "at step 1\n"));
        EXPECT_EQ(settled(scene_area).rgb, before.rgb) << phase;
    }
    press("n");
    EXPECT_TRUE(changes_from(scene_area, before));
}

TEST_F(InWindow, ALessonTakesAPredictionAndGoesOn) {
    start_again_with({"lesson", "2", "--size", "1280x720"});
    ASSERT_TRUE(title_has("flow, 20k particles"));
    constexpr Area lesson_area{500, 560, 600, 140};
    const Image asked = settled(lesson_area);
    click(1000, 688);
    EXPECT_TRUE(changes_from(lesson_area, asked));
    click(1000, 688);
    EXPECT_TRUE(title_has("galaxy, 300 particles"));
    EXPECT_EQ(quit(), 0);
}

TEST_F(InWindow, AFaultLeavesTheWindowUpAndOneClickStartsAgain) {
    if (std::getenv("MOTE_TEST_FAULTS") == nullptr)
        GTEST_SKIP() << "this makes a kernel fault, so it runs only with MOTE_TEST_FAULTS=1";
    if (!can_use(Mode::interop)) return;
    const Scratch scratch;
    const auto write = [&](const std::string& place) {
        return scratch.write("k.cu",
                             "__global__ void step(const float4* a, float4* b, size_t n, float) {\n size_t i "
                             "= blockIdx.x * blockDim.x + threadIdx.x;\n if (i < n) b[" +
                                 place + "] = a[i];\n}");
    };
    start_again_with({"--kernel", write("i"), "--size", "1280x720"});
    ASSERT_TRUE(title_has("kernel, 1M particles"));
    write("i - reinterpret_cast<size_t>(b) / 16");  // the null page
    ASSERT_TRUE(title_has("a kernel has faulted"));
    EXPECT_TRUE(eventually([] { return lit_pixels(seen(scene_area)) > 20'000; }));
    write("i");
    ASSERT_TRUE(eventually(
        [] {  // where OpenGL has hung, another window takes this one's place first
            click(110, 62);
            return title_has("kernel, 1M particles", 30);
        },
        15));
    press("space");
    EXPECT_TRUE(title_has("paused at step"));
    EXPECT_GT(lit_pixels(seen(scene_area)), 20'000U);
    EXPECT_EQ(quit(), 0);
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
