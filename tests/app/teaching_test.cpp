#include <gmock/gmock.h>

#include <mote/render/canvas.hpp>

#include "support/pictures.hpp"
#include "support/scenes.hpp"
#include "teaching/lesson_run.hpp"
#include "teaching/planted_faults.hpp"
#include "teaching/stepper_trace.hpp"

namespace mote::test {
namespace {

using app::FrameStepper;
using app::plant_fault;
using app::side_state;
using ::testing::HasSubstr;
using ::testing::StartsWith;

constexpr Extent stepper_size{160, 100};

class Teaching : public MachineTest, public ::testing::WithParamInterface<Mode> {
protected:
    void SetUp() override { static_cast<void>(can_use(GetParam())); }

    [[nodiscard]] Viewer flow() const {
        return {machine(), SceneRequest{&scene_types().front(), flow_with(1000)}, {GetParam()}};
    }
    [[nodiscard]] Viewer with(PlantedFault fault) const {
        return {machine(), SceneRequest::of_planted(fault), {GetParam()}};
    }

    static std::string calls_in(const FrameStepper& stepper, FramePhase phase) {
        std::string all;
        for (const auto& call : stepper.phases()[static_cast<std::size_t>(phase)].calls)
            all.append(call.text) += '\n';
        return all;
    }
};
INSTANTIATE_TEST_SUITE_P(, Teaching, ::testing::Values(Mode::cpu, Mode::interop),
                         [](const auto& test) { return to_string(test.param); });

TEST_P(Teaching, FivePhasesAreOneFrameAndTheBuffersReallyChangeHands) {
    Viewer stepped = flow();
    FrameStepper stepper(stepped);
    const void* first_read = side_state(stepped, Side::read).identity;
    const GlFramebuffer canvas = make_canvas(stepper_size);
    for (std::size_t phase = 0; phase < 5; ++phase) {
        stepper.run_phase(3, stepper_size);
        EXPECT_EQ(side_state(stepped, Side::read).is_mapped, phase < 2);
        EXPECT_EQ(side_state(stepped, Side::read).identity == first_read,
                  phase == 0 || phase == 1 || phase == 2);
        stepper.show_still(canvas.target());
        EXPECT_GT(lit_pixels(read_pixels(canvas.target())), 100U);
    }
    const bool on_gpu = GetParam() == Mode::interop;
    EXPECT_THAT(calls_in(stepper, FramePhase::map),
                StartsWith(on_gpu ? "cudaGraphicsMapResources(2 resources" : "glMapNamedBufferRange(VBO"));
    EXPECT_THAT(calls_in(stepper, FramePhase::kernel),
                ::testing::ContainsRegex("flow_step, 4 blocks, 256 threads|omp parallel for .1000 elements"));
    EXPECT_THAT(calls_in(stepper, FramePhase::unmap), HasSubstr("Unmap"));
    EXPECT_EQ(calls_in(stepper, FramePhase::swap), "");
    EXPECT_THAT(calls_in(stepper, FramePhase::draw), HasSubstr(" 1000) from VBO"));

    Viewer whole = flow();
    advance(whole, 3);
    EXPECT_EQ(stepped.workspace.checksum(), whole.workspace.checksum());
}

TEST_P(Teaching, ACommandInTheMiddleOfAFrameFinishesItFirst) {
    const std::vector<std::function<void(Viewer&)>> commands{
        [](Viewer& v) { v.set_mode(Mode::cpu); },
        [](Viewer& v) { v.set_renderer(Renderer::splat); },
        [](Viewer& v) { v.set_count(50); },
        [](Viewer& v) { v.reset(); },
        [](Viewer& v) { v.debugger.select(PointRef{3}); },
        [](Viewer& v) { filter_and_colour(v, "x > 0"); },
        [](Viewer& v) { v.debugger.set_checking(true); },
        [](Viewer& v) { std::ignore = v.picture({9, 9}); }};
    Viewer viewer = flow();
    FrameStepper stepper(viewer);
    for (const auto& command : commands) {
        for (int phases = 1; phases < 5; ++phases) {
            for (int i = 0; i < phases; ++i) stepper.run_phase(1, stepper_size);
            command(viewer);
            EXPECT_FALSE(stepper.is_open());
        }
    }
}

TEST_P(Teaching, AForgottenSwapFreezesTheReadSide) {
    Viewer viewer = with(PlantedFault::forgotten_swap);
    const float first = particles_of(viewer)[5].x;
    viewer.debugger.inspector().ask(InspectorQuery{.rows = {.first = 5, .count = 1}});
    advance(viewer, 7);
    const InspectorResult shown = viewer.debugger.inspector().result().value_or(InspectorResult{});
    ASSERT_EQ(shown.rows.size(), sizeof(Vec4));
    EXPECT_EQ(reinterpret_cast<const Vec4*>(shown.rows.data())->x, first);
    EXPECT_EQ(particles_of(viewer)[5].x, first);
    EXPECT_NE(particles_of(viewer, Side::write)[5].x, first);
    plant_fault(viewer, {});
    advance(viewer, 1);
    EXPECT_NE(particles_of(viewer)[5].x, first);
}

TEST_P(Teaching, AnUpdateInPlaceLosesMomentum) {
    Viewer viewer = with(PlantedFault::update_in_place);
    advance(viewer, 30);
    EXPECT_GT(viewer.workspace.monitor().reading("momentum"), 1e-4);
    EXPECT_REFUSED(viewer.set_count(5000), InputError, "the limit is 1000");
    plant_fault(viewer, {});
    advance(viewer, 30);
    EXPECT_LT(viewer.workspace.monitor().reading("momentum"), 1e-6);
}

TEST_P(Teaching, AShortGridLeavesItsTailUnwritten) {
    Viewer viewer = with(PlantedFault::short_grid);
    viewer.debugger.set_checking(true);
    advance(viewer, 1);
    const Stop stop = viewer.debugger.stop().value_or(Stop{});
    EXPECT_EQ(stop.sentence(), "step 1 never wrote element 9984 of particles, nor 115 more");
}

TEST_P(Teaching, MisusesGetTheLibrarysOwnErrorsAndTheFrameGoesOn) {
    for (const auto& [fault, words] : {std::pair{PlantedFault::view_past_unmap, "its Mapping has ended"},
                                       {PlantedFault::draw_while_mapped, "it is still mapped"}}) {
        Viewer viewer = with(fault);
        FrameStepper stepper(viewer);
        stepper.run_frame(2, {});
        EXPECT_THAT(stepper.refusal(), HasSubstr(words));
        EXPECT_EQ(viewer.workspace.source().step_number(), 2U);
        std::string calls;
        for (std::size_t phase = 0; phase < frame_phase_names.size(); ++phase) {
            stepper.run_phase(1, {64, 64});
            const auto phases = stepper.phases();
            for (const auto& call : phases.back().calls) calls += call.text + '\n';
        }
        EXPECT_THAT(calls, HasSubstr("refused: " + stepper.refusal()));
        plant_fault(viewer, {});
        stepper.run_frame(1, {});
        EXPECT_EQ(stepper.refusal(), "");
    }
}

TEST_P(Teaching, AZeroDistanceBlowsUpInThatPair) {
    Viewer viewer = with(PlantedFault::zero_distance);
    advance(viewer, 5);
    const BlowUp blow_up = viewer.workspace.blow_up().value_or(BlowUp{});
    EXPECT_EQ(std::tuple(blow_up.step, blow_up.id, blow_up.fault),
              std::tuple(1U, 42U, Fault::force_not_finite));
}

TEST_P(Teaching, ALessonAsksAboutItsOwnSceneWhateverTheStudentHasTried) {
    Viewer viewer = flow();
    std::optional<app::KernelFile> no_file;
    FrameStepper stepper(viewer);
    app::LessonContext context{viewer, stepper, no_file};
    app::LessonRun lesson_run(app::lessons().at(1), machine());
    for (const char* result : {"they stand still", "it is kept", "it drifts"}) {
        ASSERT_TRUE(lesson_run.turn_page(context));
        viewer.open(SceneRequest{&scene_type("water"), settings_of(scene_type("water"), "still", 500), {}});
        lesson_run.predict(context, result);
    }
    EXPECT_THAT(lesson_run.summary(), HasSubstr("3 of 3"));
}

TEST_P(Teaching, ATraceShowsTheWriteAndTheSwapAndLeavesTheRunAsItWas) {
    using enum app::InteropStep;
    Viewer viewer = flow();
    FrameStepper stepper(viewer);
    const std::vector<app::StepperView> views = app::StepperTrace::record(viewer, stepper).views;
    const bool registers = GetParam() == Mode::interop;
    ASSERT_EQ(views.size(), registers ? 12U : 10U);
    if (registers) {
        EXPECT_THAT(views.front().record_of(register_buffers)->work.calls.at(1).text,
                    StartsWith("cudaGraphicsGLRegisterBuffer"));
        EXPECT_THAT(views.back().record_of(unregister_buffers)->work.calls.at(1).text,
                    StartsWith("cudaGraphicsUnregisterResource"));
        EXPECT_EQ(views.back().next, register_buffers);
        EXPECT_EQ(views[5].log.size(), 6U);
        EXPECT_EQ(views[6].log.size(), 1U);
    }
    const auto frame = std::span(views).subspan(registers ? 1 : 0);
    const std::size_t read = frame[0].buffers[0].is_read_side ? 0 : 1;
    const auto xs = [&](std::size_t phase, std::size_t place) {
        return frame[phase].buffers.at(place).first_xs;
    };
    EXPECT_EQ(xs(1, read), xs(0, read));
    EXPECT_NE(xs(1, 1 - read), xs(0, 1 - read));
    EXPECT_EQ(xs(3, 1 - read), xs(1, 1 - read));
    EXPECT_TRUE(frame[3].buffers.at(1 - read).is_read_side);

    advance(viewer, 1);  // which registers the VBOs again
    Viewer whole = flow();
    advance(whole, 4);
    EXPECT_EQ(viewer.workspace.checksum(), whole.workspace.checksum());
}

TEST(StepperText, EachStepHasItsLinesOfTheRawProgramAndItsRecordedCalls) {
    constexpr std::array raw_calls{"cudaGraphicsGLRegisterBuffer",
                                   "cudaGraphicsMapResources",
                                   "step<<<",
                                   "cudaGraphicsUnmapResources",
                                   "std::swap",
                                   "draw_points",
                                   "cudaGraphicsUnregisterResource"};
    const app::StepperView& last = app::StepperTrace::built_in().views.back();
    const app::StepperView& first_frame = app::StepperTrace::built_in().views.at(5);
    for (std::size_t i = 0; i < raw_calls.size(); ++i) {
        const auto step = static_cast<app::InteropStep>(i);
        EXPECT_THAT(app::raw_lines_of(step).at(0), StartsWith(raw_calls.at(i)));
        const app::StepRecord* record = (i == 0 ? first_frame : last).record_of(step);
        ASSERT_NE(record, nullptr) << i;
        if (std::string_view(raw_calls.at(i)).starts_with("cuda")) {
            EXPECT_THAT(record->work.calls.at(0).text, StartsWith(raw_calls.at(i)));
        }
    }
}

TEST_P(Teaching, TakingAZeroDistanceAwayBringsTheSofteningBack) {
    Viewer viewer = with(PlantedFault::zero_distance);
    plant_fault(viewer, std::nullopt);
    EXPECT_FLOAT_EQ(viewer.workspace.simulation()->parameters()["softening"], 0.05F);
    advance(viewer, 200);
    EXPECT_FALSE(viewer.workspace.blow_up());
}

}  // namespace
}  // namespace mote::test
