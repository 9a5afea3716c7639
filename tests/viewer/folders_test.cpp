#include <GL/glew.h>

#include <gmock/gmock.h>

#include <thread>

#include <mote/io/numbered_names.hpp>
#include <mote/render/canvas.hpp>
#include <mote/sources/file_source.hpp>
#include <mote/viewer/playback.hpp>
#include <mote/watch/watcher.hpp>

#include "support/files.hpp"
#include "support/pictures.hpp"
#include "support/scenes.hpp"

namespace mote::test {
namespace {

using ::testing::ElementsAre;

std::string points(float x) {
    return npy_of("(3, 3)", std::vector<float>{x, 0, 0, 1, 1, 0, 0, 1, 1});
}

std::string described(const std::vector<std::string>& stems) {
    std::string text;
    for (const NumberedName& name : read_numbered_names(stems))
        text.append(name.buffer).append("@").append(std::to_string(name.step)) += ' ';
    return text;
}

TEST(NumberedNames, AreReadAsPeopleWriteThem) {
    EXPECT_EQ(described({"pos_0012", "pos-9", "Pos 10", "pos.3", "7", "mesh"}),
              "pos@12 pos@9 Pos@10 pos@3 data@7 mesh@0 ");
    EXPECT_EQ(described({"step5_v2", "step10_v2", "5_rho", "t=6"}), "step_v2@5 step_v2@10 rho@5 t@6 ");
    EXPECT_EQ(described({"rank0_1", "rank0_2", "rank0_3", "rank1_1"}), "rank0@1 rank0@2 rank0@3 rank1@1 ");
    EXPECT_EQ(described({"p_step3_loss0.207", "p_step4_loss0.19", "p", "p_0"}),
              "p_step@3 p_step@4 p.npy@0 p@0 ");
    EXPECT_EQ(described({"p_3_20261225_120021", "p_4_20261225_120029"}), "p@3 p@4 ");
    EXPECT_EQ(described({"p_100_rank0", "p_100_rank1"}), "p_rank0@100 p_rank1@100 ");
    EXPECT_REFUSED(described({"p_0.0", "p_0.1", "p_1.0"}), Malformed, "look like fractions");
    EXPECT_REFUSED(described({"t_0.5", "t_0.25"}), Malformed, "look like fractions");
    EXPECT_REFUSED(described({"a_99999999999999999999999"}), Malformed, "too large");
}

TEST(Series, OrdersByNumberAndLeavesOutAFileCutAtAnyByte) {
    const Scratch scratch;
    for (const char* name : {"p_9.npy", "p_10.NPY", "._p_3.npy", "notes.txt"})
        std::ignore = scratch.write(name, points(1));
    const std::string whole = points(2);
    for (std::size_t bytes = 0; bytes < whole.size(); ++bytes) {
        std::ignore = scratch.write("p_11.npy", whole.substr(0, bytes));
        const Series series = Series::scan(scratch / "");
        ASSERT_THAT(series.steps(), ElementsAre(9, 10)) << bytes;
        ASSERT_THAT(series.half_written(), ElementsAre("p_11.npy"));
    }
    std::ignore = scratch.write("p_11.npy", whole);
    EXPECT_EQ(Series::scan(scratch / "").step_of({}), 11U);
    std::ignore = scratch.write("p_011.npy", whole);
    EXPECT_REFUSED(Series::scan(scratch / ""), InputError, "are both step 11");
}

class Folders : public OnEachProcessor {
protected:
    [[nodiscard]] Viewer view() const { return {machine(), read_paths({scratch / ""}), {GetParam()}}; }
    void write(const char* name, const std::string& bytes) const { std::ignore = scratch.write(name, bytes); }

    /// Waits until the playback has shown another step.
    static bool turns(Playback& playback, const Viewer& viewer) {
        const std::uint64_t version = viewer.workspace.source().version();
        for (int i = 0; i < 2000; ++i) {
            playback.update();
            if (viewer.workspace.source().version() != version) return true;
            std::this_thread::sleep_for(std::chrono::milliseconds(5));
        }
        return false;
    }
    static const LoadedStep& loaded_in(const Viewer& viewer) {
        return *dynamic_cast<const FileSource&>(viewer.workspace.source()).loaded();
    }

    Scratch scratch;
};
ON_EACH_PROCESSOR(Folders);

TEST_P(Folders, ATrajectoryOpensAtItsFirstFrameAndIsFollowedOnceItGrows) {
    const std::string frames = "2\nstep=5\nO 0 0 0\nH 1 1 1\n2\nstep=10\nO 0 0 0\nH 2 1 1\n";
    write("run.xyz", frames);
    Viewer viewer(machine(), read_paths({scratch / "run.xyz"}), {GetParam()});
    Playback playback(viewer);
    EXPECT_EQ(viewer.workspace.source().step_number(), 5U);
    write("run.xyz", frames + "3\nstep=15 time=0.5\nO 0 0 0\nH 3 1 1\nNa 1 0 0\n3\nstep=20\nO 0");
    ASSERT_TRUE(turns(playback, viewer));
    viewer.frame(0, make_canvas({64, 64}).target());
    EXPECT_EQ(viewer.workspace.source().step_number(), 15U);
    EXPECT_EQ(viewer.workspace.source().time(), 0.5);
    EXPECT_EQ(viewer.display.legends().at(0).category_names.at(11), "Na");
}

TEST_P(Folders, AreFollowedWithTheInspectorAndTheCameraAsTheyWere) {
    write("a_velocity_0.npy", points(5));
    write("positions_0.npy", points(0));
    write("junk_0.npy", "not an array at all");
    Viewer viewer = view();
    EXPECT_EQ(viewer.workspace.source().buffers().front().name, "positions");
    EXPECT_EQ(loaded_in(viewer).problems.size(), 1U);
    Playback playback(viewer);
    filter_and_colour(viewer, "y < 1");
    viewer.debugger.select(PointRef{0});
    viewer.debugger.inspector().ask(InspectorQuery{.kind = InspectorQuery::Kind::difference});
    const unsigned moves = viewer.display.camera().moves();
    const glm::dvec3 origin = viewer.display.fit().framing.origin;

    write("positions_4.npy", points(0.25F));
    ASSERT_TRUE(turns(playback, viewer));
    viewer.frame(0, make_canvas({64, 64}).target());
    EXPECT_EQ(viewer.workspace.source().step_number(), 4U);
    EXPECT_EQ(loaded_in(viewer).buffers[1].now.step, 0U);
    EXPECT_EQ(viewer.display.camera().moves(), moves);
    EXPECT_EQ(viewer.display.view().table_filter.text, "y < 1");
    EXPECT_EQ(viewer.display.fit().framing.origin, origin);
    const Selection::Value x = viewer.debugger.inspector().selection().value_or(Selection{}).values.at(0);
    EXPECT_EQ(x.before + " to " + x.now, "0 to 0.25");
    EXPECT_EQ(viewer.debugger.inspector()
                  .result()
                  .value_or(InspectorResult{})
                  .difference.value_or(Difference{})
                  .mismatches,
              1U);

    playback.step_back();
    ASSERT_TRUE(turns(playback, viewer));
    EXPECT_EQ(viewer.workspace.source().step_number(), 0U);
    write("positions_9.npy", points(1));
    for (int i = 0; i < 2000 && loaded_in(viewer).steps().back() != 9; ++i) {
        playback.update();
        std::this_thread::sleep_for(std::chrono::milliseconds(5));
    }
    EXPECT_THAT(loaded_in(viewer).steps(),
                ElementsAre(0, 4, 9));  // for searches and plots, while step 0 stays
    playback.folder()->draw({"a_velocity"});
    ASSERT_TRUE(turns(playback, viewer));
    EXPECT_EQ(viewer.workspace.source().buffers().front().name, "a_velocity");
}

TEST_P(Folders, AnotherStepIsLoadedIntoTheSameSourceAndVbo) {
    write("p_0.npy", points(0));
    write("p_1.npy", points(0.25F));
    write("p_2.npy", npy_of("(2, 3)", std::vector<float>{0, 0, 0, 1, 1, 1}));
    Viewer viewer(machine(),
                  read_series(std::make_shared<const Series>(Series::scan(scratch / "")), {.step = 0}, {}),
                  {on_gpu() ? Mode::interop : Mode::cpu});
    filter_and_colour(viewer, "", "x");
    Playback playback(viewer);
    const Source& source = viewer.workspace.source();
    const Image first = viewer.picture({64, 64});

    // OpenGL never gives a new buffer the name of one that still exists, and the old VBO would outlive the
    // making of a new one.
    const auto vbos = [] {
        std::vector<unsigned> names;
        for (unsigned name = 1; name < 4096; ++name) {
            if (glIsBuffer(name) == GL_TRUE) names.push_back(name);
        }
        return names;
    };
    const std::vector<unsigned> first_vbos = vbos();

    playback.step_forward();
    ASSERT_TRUE(turns(playback, viewer));
    EXPECT_EQ(vbos(), first_vbos);
    EXPECT_NE(viewer.picture({64, 64}).rgb, first.rgb);

    playback.seek(2);
    ASSERT_TRUE(turns(playback, viewer));
    EXPECT_EQ(&viewer.workspace.source(), &source);
    EXPECT_EQ(source.point_count(), 2U);
    EXPECT_GT(lit_pixels(viewer.picture({64, 64})), 0U);
    EXPECT_EQ(viewer.display.legends().size(), 1U);
    EXPECT_EQ(vbos(), first_vbos);
}

TEST(LoadingAStep, AFileIsReadAgainForOtherPositions) {
    const Scratch scratch;
    std::ignore = scratch.write("p_0.npy", points(5));
    const auto series = std::make_shared<const Series>(Series::scan(scratch / ""));
    const LoadedStep plain = LoadedStep::open(series, {}, nullptr, {});
    const LoadedStep turned = LoadedStep::open(series, {.position = "2,1,0"}, &plain, {});
    EXPECT_EQ(plain.buffers.front().now.table->position.at(0).offset, 0U);
    EXPECT_EQ(turned.buffers.front().now.table->position.at(0).offset, 8U);
}

TEST_P(Folders, AWatchedProgramIsFollowedUpToWhatItFinds) {
    watching::Watcher watcher({.folder = scratch / ""}, [](const std::string&) {});
    std::vector<Vec3> data{{0, 0, 0}, {1, 1, 1}, {2, 0, 1}};
    const auto step = [&] {
        watcher.take("points", detail::watched(data));
        watcher.flush();
    };
    step();
    Viewer viewer = view();
    Playback playback(viewer);
    step();
    data[2].y = NAN;
    step();
    step();
    ASSERT_TRUE(turns(playback, viewer));
    EXPECT_EQ(playback.folder()->state(), PlayState::still);
    EXPECT_EQ(viewer.debugger.inspector().selection().value_or(Selection{}).index, 2U);
    EXPECT_EQ(viewer.workspace.source().step_number(), 2U);
    EXPECT_EQ(view().debugger.stop().value_or(Stop{}).step, 2U);
}

TEST_P(Folders, EachOfTwoFindingsAtOneStepCanBeChosen) {
    watching::Watcher watcher({.folder = scratch / ""}, [](const std::string&) {});
    watcher.take("heat", detail::watched(std::vector<float>{NAN, 1, 2}));
    watcher.take("points", detail::watched(std::vector<Vec3>{{0, 0, 0}, {1, 1, 1}, {2, NAN, 1}}));
    watcher.flush();
    Viewer viewer = view();
    Playback playback(viewer);
    playback.step_back();  // there is no earlier step, but this makes it follow the folder
    const auto selected = [&] { return viewer.debugger.inspector().selection().value_or(Selection{}).index; };
    EXPECT_EQ(selected(), 0U);
    for (const auto& [which, index] : {std::pair{1U, 2U}, {0U, 0U}}) {
        playback.folder()->go_to(playback.folder()->series().findings().at(which));
        ASSERT_TRUE(turns(playback, viewer));
        EXPECT_EQ(selected(), index);
        EXPECT_EQ(viewer.workspace.source().buffers().front().name, "points");
    }
    const auto named = LoadedStep::open(loaded_in(viewer).series, {.drawn = {"points"}}).finding();
    EXPECT_EQ(named.value_or(Manifest::Finding{}).buffer, "points");
}

}  // namespace
}  // namespace mote::test
