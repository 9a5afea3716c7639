// The tools for debugging and teaching, in the real window.
#include "support/in_window.hpp"

namespace mote::test {
namespace {

/// The card's heading is the only orange there.
bool has_selection() {
    const Image image = seen({830, 400, 200, 300});
    int orange = 0;
    for (std::size_t at = 0; at < image.rgb.size(); at += 3)
        orange += image.rgb[at] > 200 && image.rgb[at + 2] < 110 ? 1 : 0;
    return orange > 30;
}

TEST_F(InWindow, TheTableIsLiveScrollsAndJumps) {
    press("d");
    constexpr Area index_column{835, 180, 45, 500};
    constexpr Area values{900, 180, 320, 500};
    EXPECT_TRUE(eventually([&] { return lit_pixels(seen(side_area)) > 5000; }));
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
        const Image before = settled(side_area);
        click(tab, 113);
        EXPECT_TRUE(changes_from(side_area, before)) << tab;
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
        const Image diagram = settled(side_area);
        click(870 + (85 * phase), 32);
        EXPECT_TRUE(changes_from(side_area, diagram)) << phase;
        EXPECT_TRUE(title_has(phase == 0 ? "at step 0\n" : "at step 1\n"));
        EXPECT_EQ(settled(scene_area).rgb, before.rgb) << phase;
    }
    press("n");
    EXPECT_TRUE(changes_from(scene_area, before));
}

TEST_F(InWindow, TheLabButtonBringsTheLessonsIntoView) {
    click(178, 35);
    click(318, 585);  // lesson 5
    EXPECT_TRUE(title_has("galaxy, 300 particles"));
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

TEST_F(InWindow, ALessonTakesANumberWithoutAClick) {
    start_again_with({"lesson", "5", "--size", "1280x720"});
    ASSERT_TRUE(title_has("galaxy, 300 particles"));
    point_at(600, 150);
    enter("1");
    EXPECT_TRUE(title_has("paused at step 1\n"));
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

}  // namespace
}  // namespace mote::test
