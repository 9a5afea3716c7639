#include <GL/glew.h>

#include <algorithm>

#include <mote/render/canvas.hpp>

#include "support/machine.hpp"
#include "support/pictures.hpp"
#include "support/scenes.hpp"
#include "support/tables.hpp"

namespace mote::test {
namespace {

class InMode : public MachineTest, public ::testing::WithParamInterface<Mode> {
protected:
    void SetUp() override { static_cast<void>(can_use(GetParam())); }
    void TearDown() override { EXPECT_EQ(glGetError(), GLenum{GL_NO_ERROR}); }

    [[nodiscard]] Viewer start(const SceneSettings& settings = flow_with(3000)) const {
        return {machine(), SceneRequest{&scene_types().front(), settings}, {GetParam()}};
    }
    [[nodiscard]] Target target() const { return canvas_.target(); }

    std::vector<Vec4> fetch(Viewer& viewer, const Rows& rows, unsigned steps) const {
        viewer.debugger.inspector().ask(InspectorQuery{.rows = rows});
        viewer.frame(steps, target());
        viewer.drain();
        const std::vector<std::byte> bytes =
            viewer.debugger.inspector().result().value_or(InspectorResult{}).rows;
        std::vector<Vec4> fetched(bytes.size() / sizeof(Vec4));
        std::ranges::copy(bytes, reinterpret_cast<std::byte*>(fetched.data()));
        return fetched;
    }

private:
    GlFramebuffer canvas_ = make_canvas({160, 120});
};

TEST_P(InMode, SubstepsAndPausesDoNotChangeTheOutcome) {
    Viewer one_by_one = start();
    app::time_steps(one_by_one, 9, target());
    Viewer in_bursts = start();
    for (const unsigned steps : {4U, 0U, 3U, 2U, 0U}) in_bursts.frame(steps, target());
    EXPECT_EQ(in_bursts.workspace.source().step_number(), 9U);
    EXPECT_EQ(in_bursts.workspace.checksum(), one_by_one.workspace.checksum());
    EXPECT_EQ(in_bursts.picture({160, 120}).rgb, one_by_one.picture({160, 120}).rgb);
}

TEST_P(InMode, ResetReturnsToTheFirstFrame) {
    Viewer viewer = start();
    const std::string first = viewer.workspace.checksum();
    const Image picture = viewer.picture({160, 120});
    EXPECT_GT(lit_pixels(picture), 500U);
    viewer.frame(5, target());
    EXPECT_NE(viewer.workspace.checksum(), first);
    EXPECT_NE(viewer.picture({160, 120}).rgb, picture.rgb);
    viewer.reset();
    EXPECT_EQ(viewer.workspace.checksum(), first);
    EXPECT_EQ(viewer.picture({160, 120}).rgb, picture.rgb);
}

TEST_P(InMode, ACountThatDoesNotFitIsRefusedAndTheRunGoesOn) {
    Viewer untouched = start();
    untouched.frame(4, target());
    Viewer viewer = start();
    viewer.frame(2, target());
    EXPECT_REFUSED(viewer.set_count(900'000'000'000), AllocationError, "only");
    viewer.frame(2, target());
    EXPECT_EQ(viewer.workspace.checksum(), untouched.workspace.checksum());
    viewer.set_count(10);
    EXPECT_EQ(particles_of(viewer).size(), 10U);
}

TEST_P(InMode, TheDumpFetchesJustTheRowsAskedForFromEitherSide) {
    Viewer viewer = start();
    for (const Side side : {Side::read, Side::write}) {
        for (const unsigned steps : {1U, 0U, 2U}) {
            const std::vector<Vec4> fetched = fetch(viewer, {0, side, 1234, 20}, steps);
            const std::vector<Vec4> all = particles_of(viewer, side);
            EXPECT_TRUE(same_bytes(fetched, std::vector(all.begin() + 1234, all.begin() + 1254))) << steps;
        }
    }
    EXPECT_EQ(fetch(viewer, {0, Side::read, 2995, 20}, 1).size(), 5U);
    viewer.set_count(10);
    EXPECT_TRUE(fetch(viewer, {0, Side::read, 2995, 20}, 1).empty());
}

TEST_P(InMode, TimesThePhasesThatItHas) {
    Viewer viewer = start();
    app::time_steps(viewer, 10, target());
    const PhaseTimes times = viewer.timings().series_mean();
    EXPECT_GT(times[index_of(Phase::kernel)], 0);
    EXPECT_GT(times[index_of(Phase::draw)], 0);
    EXPECT_EQ(times[index_of(Phase::copy)] > 0,
              !shares_vbos_with_cuda(GetParam()) && GetParam() != Mode::cpu);
    EXPECT_EQ(viewer.timings().last_in(GetParam()).value_or(ModeFigures{}).count, 3000U);
}

TEST_P(InMode, ParametersChangeLive) {
    Viewer untouched = start();
    Viewer viewer = start();
    EXPECT_REFUSED(viewer.set_parameter("rho", -1), InputError, "valid range");
    viewer.set_parameter("rho", 40);
    untouched.frame(1, target());
    viewer.frame(1, target());
    EXPECT_NE(viewer.workspace.checksum(), untouched.workspace.checksum());
}

TEST_P(InMode, StartsFromAFile) {
    const Scratch scratch;
    SceneSettings settings = flow_with(0);
    settings.from = std::make_shared<Table>(
        read_table(scratch.write("two.npy", npy_of("(2, 3)", std::vector<float>{1, 1, 0, 0, 0, 3}))));
    const std::vector<Vec4> particles = particles_of(start(settings));
    EXPECT_TRUE(same_bytes(particles, {{1, 1, 0, std::sqrt(730.0F)}, {0, 0, 3, 8}}));
}

INSTANTIATE_TEST_SUITE_P(, InMode, ::testing::ValuesIn(all_modes), [](const auto& test) {
    std::string name = to_string(test.param);
    std::ranges::replace(name, '-', '_');
    return name;
});

using Switching = MachineTest;

TEST_F(Switching, ToAModeThatCannotWorkIsRefusedWithItsReason) {
    Machine without_cuda = machine();
    without_cuda.device.reset();
    without_cuda.cuda_problem = Problem{"the card is unplugged", "Plug it in."};
    Viewer viewer(without_cuda, SceneRequest{&scene_types().front(), flow_with(100)}, {Mode::cpu});
    const std::string before = viewer.workspace.checksum();
    EXPECT_REFUSED(viewer.set_mode(Mode::managed), Error,
                   "cannot use mode managed: the card is unplugged. Plug it in.");
    EXPECT_EQ(viewer.workspace.placement().mode, Mode::cpu);
    EXPECT_EQ(viewer.workspace.checksum(), before);
}

}  // namespace
}  // namespace mote::test
