// The tools for debugging and teaching, in the real window.
#include "support/in_window.hpp"

namespace mote::test {
namespace {

TEST_F(InWindow, TheTableIsLiveScrollsAndJumps) {
    press("d");

    EXPECT_TRUE(eventually([&] { return lit_pixels(seen(side_area)) > 5000; }));
    const Area rows = widget("rows");
    const Area index_column{rows.x, rows.y + 20, 45, rows.height - 40};
    const Area values{rows.x + 60, rows.y + 20, rows.width - 60, rows.height - 40};
    EXPECT_TRUE(changes_from(values, seen(values)));
    pause();
    const Image read_side = settled(values);
    click("Write side");
    EXPECT_TRUE(changes_from(values, read_side));

    const Image top = settled(index_column);
    drag(5, values.x, rows.y - 15, values.x, rows.y - 15);  // button 5 is the wheel
    const int bar = widget("scroll").x + 5;
    EXPECT_TRUE(changes_from(index_column, top));
    drag(1, bar, 300, bar, 715);
    EXPECT_TRUE(changes_from(index_column, top));
    drag(1, bar, 300, bar, 5);
    EXPECT_TRUE(returns_to(index_column, top));
    click("index");
    enter("19999");
    EXPECT_TRUE(shows("Let go"));
}

TEST_F(InWindow, ABreakPausesOnItsCulpritAndHistoryGoesBack) {
    pause();
    static_cast<void>(choose_scene("spheres"));
    press("d");
    click("break");
    enter("vy < -1e-4");
    press("space");
    EXPECT_TRUE(title_has("paused at step 7\n"));
    EXPECT_TRUE(shows("Let go"));
    press("b");
    EXPECT_TRUE(title_has("paused at step 6\n"));
    click("step", 0.01);
    EXPECT_TRUE(title_has("paused at step 0\n"));
    click("on");
    EXPECT_TRUE(title_has("paused at step 1\n"));
    click("Save");
    EXPECT_TRUE(eventually([&] { return has_saved("mote-recording/manifest.json"); }));
}

TEST_F(InWindow, ADroppedFileIsPickedFilteredAndExportedAndABadOneChangesNothing) {
    const Scratch scratch;
    ASSERT_TRUE(drop_file(scratch.write("my points.csv", "x;y;z\n-1;0;0\n0;0;0\n1;0;0\n"), 600, 300));
    EXPECT_TRUE(title_has("my points.csv, 3 rows"));
    click_at(760, 339);
    EXPECT_TRUE(shows("Let go"));
    const Image all = settled(scene_area);
    click("filter");
    enter("x > 0");
    EXPECT_TRUE(changes_from(scene_area, all));
    for (const char* tab : {"Statistics", "Diff", "Map", "Export"}) {
        const Image before = settled(side_area);
        click(tab);
        EXPECT_TRUE(changes_from(side_area, before)) << tab;
    }
    click("Write the file");
    EXPECT_TRUE(eventually([&] { return has_saved("rows.npy"); }));

    EXPECT_TRUE(shows("notice"));
    EXPECT_TRUE(eventually([&] { return !find_widget("notice"); }));
    ASSERT_TRUE(drop_file(scratch.write("bad.csv", "1,2,3\n4,5,6\n7\n"), 600, 300));
    EXPECT_TRUE(shows("notice"));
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
    click("step", 0.01);
    EXPECT_TRUE(title_has("step 1\n"));
    press("n");
    EXPECT_TRUE(title_has("step 2\n"));
    write("p_11.npy", 0.3F);
    click("Follow the newest");
    EXPECT_TRUE(title_has("step 11\n"));
}

TEST_F(InWindow, TheStepperTakesOnePhaseAtATimeAndThePictureWaitsForTheDraw) {
    pause();
    press("r");
    press("m");
    point_at(600, 20);
    const Image before = settled(scene_area);
    for (const std::string phase : {"map", "kernel", "unmap", "swap"}) {
        const Image diagram = settled(side_area);
        click("Run the next step, " + phase + " (N)");
        EXPECT_TRUE(changes_from(side_area, diagram)) << phase;
        EXPECT_TRUE(title_has(phase == "map" ? "at step 0\n" : "at step 1\n"));
        EXPECT_EQ(settled(scene_area).rgb, before.rgb) << phase;
    }
    press("n");
    EXPECT_TRUE(changes_from(scene_area, before));
}

TEST_F(InWindow, TheSolversButtonsChooseASolver) {
    start_again_with({"galaxy", "-n", "300", "--size", "1280x900"});
    click("tree");
    click("Inspect");
    ASSERT_TRUE(shows("Rows"));
    EXPECT_FALSE(find_widget("notice"));  // which a refusal would have left
    EXPECT_EQ(quit(), 0);
}

TEST_F(InWindow, TheLabButtonBringsTheLessonsIntoView) {
    click("Lab");
    EXPECT_TRUE(shows("Pause"));
    click("5. Finding a NaN");
    EXPECT_TRUE(title_has("galaxy, 300 particles"));
}

TEST_F(InWindow, ALessonTakesAPredictionAndGoesOn) {
    start_again_with({"lesson", "2", "--size", "1280x720"});
    ASSERT_TRUE(title_has("flow, 20k particles"));
    EXPECT_FALSE(find_widget("Next"));
    click("they stand still");
    click("Next");
    EXPECT_TRUE(title_has("galaxy, 300 particles"));
    click("Back");  // from an open question, to one that has its answer
    EXPECT_TRUE(title_has("flow, 20k particles"));
    EXPECT_TRUE(shows("Next"));
    EXPECT_FALSE(find_widget("they move"));
    EXPECT_EQ(quit(), 0);
}

TEST_F(InWindow, ALessonsButtonsStayOnTheScreenAtTwiceTheSize) {
    start_again_with({"lesson", "5", "--size", "1280x720", "--ui-scale", "2"});
    ASSERT_TRUE(title_has("galaxy, 300 particles"));
    const Area leave = widget("Leave");
    const Area back = widget("Back");
    EXPECT_GE(leave.x, 0);
    EXPECT_LE(leave.y + leave.height, 720);
    EXPECT_LE(back.x + back.width, widget("Rows").x);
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
        [&] {  // where OpenGL has hung, another window takes this one's place first
            click("Start again");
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
