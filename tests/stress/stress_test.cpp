// The stress tests are short by default. docs/building.md lists the variables that make them long.
#include <GL/glew.h>

#include <iostream>

#include <mote/render/canvas.hpp>

#include "stress/footprint.hpp"
#include "stress/random_user.hpp"
#include "support/scenes.hpp"

namespace mote::test {
namespace {

class Stress : public MachineTest {
protected:
    void SetUp() override { static_cast<void>(can_use(Mode::cpu)); }
    void TearDown() override {
        EXPECT_EQ(glGetError(), GLenum{GL_NO_ERROR});
        if (machine().device) synchronize_device();  // throws if a kernel has faulted
    }

    static std::size_t max_particles() { return number_from_environment("MOTE_STRESS_COUNT", 1500); }

    [[nodiscard]] Footprint measure(const char* when) const {
        const Footprint footprint = Footprint::measure(machine());
        std::cout << when << ": " << footprint << '\n' << std::flush;
        return footprint;
    }
};

TEST_F(Stress, RandomActionsKeepTheStateAndLeaveNothingBehind) {
    const unsigned actions = number_from_environment("MOTE_STRESS_ACTIONS", 500);
    RandomUser user(machine(), number_from_environment("MOTE_STRESS_SEED", 1), max_particles());
    Footprint halfway;
    // The baseline is taken halfway, since drivers compile and cache in the first half.
    for (unsigned action = 0; action < actions; ++action) {
        if (action == actions / 2) {
            user.tour();
            halfway = measure("halfway");
        }
        EXPECT_NO_THROW(user.act());
        ASSERT_FALSE(HasFailure()) << "action " << action << ", after " << user.recent_actions();
    }
    user.tour();
    measure("at the end").expect_no_more_than(halfway);
}

TEST_F(Stress, ALongRunWithHistoryAndAnOpenTableStaysFlat) {
    const double half = 500.0 * number_from_environment("MOTE_STRESS_SECONDS", 3);
    Viewer viewer(machine(), SceneRequest{&scene_types().front(), flow_with(max_particles())},
                  {machine().best_mode(true)});
    viewer.debugger.history().set_budget(3 * max_particles() * sizeof(Vec4));
    viewer.debugger.inspector().ask(InspectorQuery{.rows = {.count = 30}});
    const GlFramebuffer canvas =
        make_canvas(machine().draws_in_software() ? Extent{96, 64} : Extent{1280, 720});
    const auto run_half = [&](const char* then) {
        for (const Stopwatch watch; watch.milliseconds() < half;) viewer.frame(1, canvas.target());
        viewer.drain();
        return measure(then);
    };
    const Footprint halfway = run_half("halfway");
    run_half("at the end").expect_no_more_than(halfway);
    EXPECT_LE(viewer.debugger.history().bytes_used(), viewer.debugger.history().budget());
}

TEST_F(Stress, LargeCountsOnAFullCardAreRefusedAndTheSceneGoesOn) {
    if (!can_use(Mode::interop)) return;
    constexpr std::size_t many = 16'000'000;  // two sides of 244 MiB
    for (const Mode mode : {Mode::interop, Mode::device, Mode::pinned, Mode::pageable, Mode::managed}) {
        SCOPED_TRACE(to_string(mode));
        Viewer viewer(machine(), SceneRequest{&scene_types().front(), flow_with(1000)}, {mode});
        const Image picture = viewer.picture({64, 64});
        {
            const Buffer<std::byte> ballast(device_memory_use().free_bytes - (256 * mebibyte),
                                            device_memory(), uninitialized);
            EXPECT_REFUSED(viewer.set_count(many), AllocationError, "free");
            EXPECT_EQ(viewer.picture({64, 64}).rgb, picture.rgb);
            advance(viewer, 2);
            EXPECT_EQ(viewer.workspace.source().step_number(), 2U);
        }
        viewer.set_count(many);
        EXPECT_EQ(viewer.workspace.source().point_count(), many);
    }
}

}  // namespace
}  // namespace mote::test
