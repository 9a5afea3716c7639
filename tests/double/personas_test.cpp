// These tests run the real probe and frame loop on machines that the CUDA double imitates.
#include <gmock/gmock.h>

#include <mote/cuda/check.hpp>
#include <mote/render/canvas.hpp>

#include "double/state.hpp"
#include "support/machine.hpp"
#include "support/pictures.hpp"
#include "support/scenes.hpp"

namespace mote::test {
namespace {

using fake::Persona;
using fake::state;
using ::testing::AllOf;
using ::testing::HasSubstr;

class OnMachine : public ::testing::Test {
protected:
    const Machine& become(Persona persona) {
        state().persona = persona;
        return headless_.emplace().machine();
    }

    static std::string advice(const Machine& machine) {
        const Problem problem = machine.problem_with({Mode::interop}).value_or(Problem{});
        return problem.cause + ". " + problem.remedy;
    }

    /// Checks that every mode on offer draws, and that interop is never tried again if it failed the probe.
    static void expect_to_run_in(const Machine& machine, Mode automatic) {
        ASSERT_EQ(machine.best_mode(true), automatic);
        const int attempts = state().interop_attempts;
        Viewer viewer(machine, SceneRequest{&scene_types().front(), flow_with(2000)}, {automatic});
        const GlFramebuffer canvas = make_canvas({96, 64});
        for (const ModeInfo& mode : modes) {
            if (const auto problem = machine.problem_with({mode.mode})) {
                EXPECT_REFUSED(viewer.set_mode(mode.mode), Error, problem->cause + ". " + problem->remedy);
                continue;
            }
            viewer.set_mode(mode.mode);
            for (const Renderer renderer : {Renderer::splat, Renderer::gl}) {
                viewer.set_renderer(renderer);
                app::time_steps(viewer, 3, canvas.target());
                EXPECT_GT(lit_pixels(read_pixels(canvas.target())), 200U) << mode.name;
            }
        }
        EXPECT_EQ(state().interop_attempts == attempts, automatic != Mode::interop);
    }

private:
    std::optional<app::Headless> headless_;
};

TEST_F(OnMachine, Wsl) {
    const Machine& machine = become(Persona::wsl);
    EXPECT_THAT(advice(machine), HasSubstr("WSL2 has no OpenGL interop"));
    expect_to_run_in(machine, Mode::pinned);
}

TEST_F(OnMachine, HybridLaptop) {
    const Machine& machine = become(Persona::hybrid_laptop);
    EXPECT_THAT(advice(machine), AllOf(HasSubstr("Intel"), HasSubstr("Pretend RTX"),
                                       HasSubstr("__NV_PRIME_RENDER_OFFLOAD=1")));
    expect_to_run_in(machine, Mode::pinned);
}

TEST_F(OnMachine, Container) {
    const Machine& machine = become(Persona::container);
    EXPECT_THAT(advice(machine), AllOf(HasSubstr("llvmpipe"), HasSubstr("libGLX_nvidia")));
    expect_to_run_in(machine, Mode::pinned);
}

TEST_F(OnMachine, OldDriver) {
    const Machine& machine = become(Persona::old_driver);
    EXPECT_THAT(advice(machine), AllOf(HasSubstr("supports CUDA 11.4"), HasSubstr("Update the driver")));
    expect_to_run_in(machine, Mode::cpu);
}

TEST_F(OnMachine, TwoCardsUseTheOneThatOpenGlRunsOn) {
    const Machine& machine = become(Persona::two_cards);
    EXPECT_EQ(machine.device.value_or(Device{}).name, "Pretend T400");
    expect_to_run_in(machine, Mode::interop);
}

TEST_F(OnMachine, AnotherCardsMemoryIsNeitherFilledNorSilentlyMoved) {
    become(Persona::two_cards);
    Buffer<int> buffer(std::vector<int>{1}, device_memory());
    select_device(0);
    EXPECT_REFUSED(buffer.fill(2), InputError, "it is on device 1");
    EXPECT_REFUSED(buffer.resize(2), InputError, "it is on device 1");
    EXPECT_EQ(buffer.to_vector(), std::vector{1});
}

TEST_F(OnMachine, WritesThatVanishWithoutAnErrorAreCaught) {
    const Machine& machine = become(Persona::lost_writes);
    EXPECT_THAT(advice(machine), HasSubstr("other values came back"));
    expect_to_run_in(machine, Mode::pinned);
}

TEST_F(OnMachine, TheAddressOfAVboIsAskedForAtEveryMap) {
    PingPong<int> pair(4, memory_for({become(Persona::desktop).best_mode(true)}));
    const int* before = Mapping({pair}).read(pair).data();
    EXPECT_NE(Mapping({pair}).read(pair).data(), before);
}

void kernel() {}

TEST(StickyErrors, AreMarkedAndNameTheirKernelOnRequest) {
    Buffer<int> buffer(1, device_memory());
    synchronize_launches(true);
    launch({"innocent", 1}, kernel);
    state().kernel_fault = cudaErrorIllegalAddress;
    EXPECT_REFUSED(launch({"guilty", 1}, kernel), LaunchError, "kernel 'guilty'");
    synchronize_launches(false);
    try {
        buffer.upload(std::vector{1});
        FAIL();
    } catch (const CopyError& error) {
        EXPECT_TRUE(error.sticky());
        EXPECT_EQ(error.code(), cudaErrorIllegalAddress);
        EXPECT_EQ(error.earlier_code(), 0);
        EXPECT_THAT(error.what(), HasSubstr("MOTE_SYNC_LAUNCHES=1"));
    }
}

}  // namespace
}  // namespace mote::test
