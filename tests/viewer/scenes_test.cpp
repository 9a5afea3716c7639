// These tests check what every simulated scene must do, whatever its physics.
#include "support/scenes.hpp"

#include <omp.h>

#include <numeric>

#include <mote/render/canvas.hpp>
#include <mote/sim/grid/motion.hpp>

#include "support/pictures.hpp"

namespace mote::test {
namespace {

constexpr std::size_t scene_count = 701;

/// Returns the names of mote's scenes for which `has` holds.
std::vector<std::string> scenes_with(bool (*has)(const Simulation&)) {
    std::vector<std::string> names;
    for (const SceneType& type : scene_types()) {
        if (has(*type.make({10, 1, type.parameters}, host_memory()))) names.push_back(type.name);
    }
    return names;
}

#define FOR_SCENES_WITH(Suite, condition)                                                              \
    INSTANTIATE_TEST_SUITE_P(, Suite,                                                                  \
                             ::testing::ValuesIn(scenes_with(                                          \
                                 []([[maybe_unused]] const Simulation& scene) { return condition; })), \
                             [](const auto& test) { return test.param; })

class EveryScene : public MachineTest, public ::testing::WithParamInterface<std::string> {
protected:
    [[nodiscard]] static const SceneType& type() { return scene_type(GetParam()); }
    [[nodiscard]] Viewer start(const Placement& placement, std::size_t particles = scene_count,
                               std::uint32_t seed = 1) const {
        return {machine(), SceneRequest{&type(), {particles, seed, type().parameters}}, placement};
    }
    [[nodiscard]] Target target() const { return canvas_.target(); }

    /// Returns `device` mode if there is a GPU, and `cpu` mode otherwise.
    [[nodiscard]] Mode best_mode() const { return machine().device ? Mode::device : Mode::cpu; }

    /// Runs a fixed sequence of steps, with a stir and a change of parameter on the way, and returns the
    /// checksum. `between` is called before each of its six parts.
    std::string scripted_run(
        Viewer& viewer, const std::function<void(std::size_t)>& between = [](std::size_t) {}) const {
        const Appearance appearance = viewer.workspace.source().appearance();
        const Parameter changed = type().parameters.list()[1];
        for (std::size_t part = 0; part < 6; ++part) {
            between(part);
            viewer.workspace.set_mouse_force(
                {part == 2 ? Tool::stir : Tool::none, appearance.centre, {0, 0, 1}, appearance.radius});
            if (part == 4) viewer.set_parameter(changed.name, 2 * changed.value);
            viewer.frame(7, target());
        }
        return viewer.workspace.checksum();
    }

private:
    GlFramebuffer canvas_ = make_canvas({64, 36});
};
FOR_SCENES_WITH(EveryScene, true);

TEST_P(EveryScene, GivesTheSameBytesInEveryCudaModeAndThroughSwitches) {
    if (!can_use(Mode::interop)) return;
    Viewer switched = start({Mode::managed});
    const std::string checksum = scripted_run(switched, [&](std::size_t part) {
        switched.set_mode(Mode::cpu);  // there and back with no step between loses nothing
        switched.set_mode(cuda_modes.at(part));
    });
    for (const Mode mode : cuda_modes) {
        Viewer steady = start({mode});
        EXPECT_EQ(scripted_run(steady), checksum) << to_string(mode);
    }
}

TEST_P(EveryScene, GivesTheSameBytesAtAnyBlockSize) {
    if (!can_run_kernels()) return;
    Viewer usual = start({Mode::device, false});
    Viewer odd = start({Mode::device, false});
    constexpr std::array sizes{1U, 31U, 96U, 257U, 1000U, 1024U};
    EXPECT_EQ(scripted_run(odd, [&](std::size_t part) { odd.workspace.set_block_size(sizes.at(part)); }),
              scripted_run(usual));
}

TEST_P(EveryScene, GivesTheSameBytesTwiceWhenLarge) {
    if (!can_run_kernels()) return;
    Viewer first = start({Mode::device, false}, 300'007);
    Viewer second = start({Mode::interop, false}, 300'007);
    second.workspace.set_block_size(160);
    EXPECT_EQ(scripted_run(first), scripted_run(second));
}

TEST_P(EveryScene, GivesTheSameBytesOnAnyNumberOfThreadsAndAfterAReset) {
    const int threads = omp_get_max_threads();
    Viewer first = start({Mode::cpu, false});
    Viewer second = start({Mode::cpu});
    second.frame(3, target());
    second.reset();
    const std::string checksum = scripted_run(first, [](std::size_t) { omp_set_num_threads(1); });
    EXPECT_EQ(scripted_run(second, [](std::size_t) { omp_set_num_threads(3); }), checksum);
    omp_set_num_threads(threads);
    Viewer other_seed = start({Mode::cpu, false}, scene_count, 2);
    EXPECT_NE(scripted_run(other_seed), checksum);
}

/// Returns the mean square of each coordinate. As a sum over all particles, it does not depend on their
/// order.
Vec3 spread_of(const Viewer& viewer) {
    Vec3 sum{};
    for (const Vec4& p : particles_of(viewer)) sum = sum + Vec3{p.x * p.x, p.y * p.y, p.z * p.z};
    return sum * (1 / static_cast<float>(viewer.workspace.source().point_count()));
}

// With a GPU, this also shows that the kernels agree with their CPU versions.
TEST_P(EveryScene, GoesOnWhenCpuModeAndDeviceModeTakeTurns) {
    if (!can_use(Mode::device)) return;
    Viewer on_cpu = start({Mode::cpu, false});
    Viewer by_turns = start({Mode::cpu, false});
    scripted_run(on_cpu);
    scripted_run(by_turns,
                 [&](std::size_t part) { by_turns.set_mode(part % 2 == 0 ? Mode::device : Mode::cpu); });
    EXPECT_LT(length(spread_of(on_cpu) - spread_of(by_turns)), 1e-4 * length(spread_of(on_cpu)));
}

TEST_P(EveryScene, RunsAtAnyCountAndPreset) {
    Viewer viewer = start({best_mode(), false});
    for (const Preset& preset : type().presets) {
        viewer.set_preset(preset.name);
        EXPECT_EQ(viewer.workspace.simulation()->parameters().chosen(type().parameters.list().front().name),
                  preset.name);
        for (const std::size_t particles : {1U, 2U, 3U, 33U}) {
            if (!type().count_fixed_by(viewer.workspace.simulation()->parameters()))
                viewer.set_count(particles);
            viewer.reset();
            advance(viewer, 20);
            EXPECT_FALSE(viewer.workspace.blow_up()) << preset.name << ' ' << particles;
            EXPECT_EQ(viewer.workspace.source().step_number(), 20U);
        }
    }
}

class SceneWithTools : public EveryScene {};
FOR_SCENES_WITH(SceneWithTools, scene.type().has_mouse_tools);

TEST_P(SceneWithTools, TheMousePushesAttractsAndStirs) {
    const auto moved_by = [&](Tool tool) {
        Viewer viewer = start({best_mode(), false});
        Vec3 middle{};
        for (const Vec4& point : particles_of(viewer)) middle = middle + xyz(point) * (1.0F / scene_count);
        // The tool lies well to the -x side of all the particles, and is wide enough to reach them all.
        const float size = viewer.workspace.source().appearance().radius;
        viewer.workspace.set_mouse_force({tool, middle - Vec3{2 * size, 0, 0}, {0, 0, 1}, 5 * size});
        // In `flow` the mouse moves the particles at once, and ten steps would carry them around its axis.
        advance(viewer, type().follows_pointer ? 1 : 10);
        Vec3 sum{};
        for (const Vec4& point : particles_of(viewer)) sum = sum + xyz(point);
        return sum;
    };
    const Vec3 untouched = moved_by(Tool::none);
    EXPECT_GT(moved_by(Tool::push).x, untouched.x);
    EXPECT_LT(moved_by(Tool::attract).x, untouched.x);
    EXPECT_GT(moved_by(Tool::stir).y, untouched.y);
}

class SceneThatCanBlowUp : public EveryScene {};
FOR_SCENES_WITH(SceneThatCanBlowUp, scene.status() != nullptr);

TEST_P(SceneThatCanBlowUp, ABlowUpStopsAtItsVeryStepAndNamesTheParticle) {
    for (const unsigned steps_past_it : {4U, 5U}) {
        Viewer viewer = start({best_mode(), false});
        std::vector<Vec4> points = particles_of(viewer);
        points[321].y = NAN;
        overwrite(viewer, "positions", points);
        const std::uint32_t id =
            type().name == "galaxy"
                ? 321
                : elements_of<grid::Motion>(viewer.workspace.source().buffers(), "ids")[321].id;
        advance(viewer, 1 + steps_past_it);

        const BlowUp found = viewer.workspace.blow_up().value_or(BlowUp{});
        EXPECT_EQ(found.step, 1U);
        EXPECT_EQ(found.id, id);
        EXPECT_EQ(found.fault, Fault::bad_position);
        advance(viewer, 3);
        EXPECT_EQ(viewer.workspace.source().step_number(), 1U);
        EXPECT_TRUE(same_bytes(particles_of(viewer, Side::write), points));

        viewer.reset();
        Viewer fresh = start({best_mode(), false});
        EXPECT_EQ(scripted_run(viewer), scripted_run(fresh));
    }
}

TEST_P(EveryScene, RefusesEveryParameterOutOfRangeAndGivesTheRange) {
    Viewer viewer = start({Mode::cpu, false}, 10);
    for (const Parameter& parameter : type().parameters.list()) {
        for (const double value : {parameter.min - 1, parameter.max + 1, double{NAN}})
            EXPECT_REFUSED(viewer.set_parameter(parameter.name, value), InputError, "the valid range is");
        EXPECT_EQ(viewer.workspace.simulation()->parameters()[parameter.name],
                  type().parameters[parameter.name]);
    }
    if (type().max_particles == SIZE_MAX) return;  // only the memory limits it
    EXPECT_REFUSED(viewer.set_count(type().max_particles + 1), InputError, "the valid range is 1 to");
}

TEST_P(EveryScene, IsSeenFromItsFirstFrameAfterASwitchOfScene) {
    Viewer viewer(machine(), SceneRequest{&scene_types().front(), flow_with(100)},
                  {machine().best_mode(true)});
    viewer.set_scene(type());
    EXPECT_GT(lit_pixels(viewer.picture({320, 180})), 1000U);
}

class GriddedScene : public EveryScene {};
FOR_SCENES_WITH(GriddedScene, scene.point_sets().front().ids.has_value());

TEST_P(GriddedScene, ItsKeysRangesAndIdsAreTrueOfItsPositions) {
    Viewer viewer = start({best_mode(), false});
    for (const unsigned steps : {0U, 150U}) {
        advance(viewer, steps);
        const auto keys = elements_of<std::uint32_t>(viewer.workspace.source().buffers(), "grid keys");
        const auto ranges = elements_of<std::uint32_t>(viewer.workspace.source().buffers(), "grid ranges");
        EXPECT_TRUE(std::ranges::is_sorted(keys));
        EXPECT_LT(keys.front(), keys.back());
        std::vector<bool> seen(scene_count);
        const auto motions = elements_of<grid::Motion>(viewer.workspace.source().buffers(), "ids");
        for (std::size_t i = 0; i < scene_count; ++i) {
            ASSERT_TRUE(ranges.at(keys[i]) <= i && i < ranges.at(keys[i] + 1)) << i;
            seen.at(motions[i].id) = true;
        }
        EXPECT_EQ(std::ranges::count(seen, true), scene_count);
    }
}

TEST_P(GriddedScene, WildParametersBlowItUpAtOneStepHoweverFramesAreCut) {
    const auto end_of = [&](unsigned substeps) {
        Viewer viewer = start({best_mode(), false});
        const char* wild = type().name == "water" ? "courant" : "damping";
        viewer.set_parameter(wild, type().parameters.named(wild).max);
        if (type().name == "spheres") viewer.set_parameter("shear", 0.5);
        for (unsigned steps = 0; steps < 2000; steps += substeps) viewer.frame(substeps, {});
        viewer.drain();
        EXPECT_EQ(viewer.workspace.blow_up().value_or(BlowUp{}).fault, Fault::too_fast);
        return viewer.workspace.checksum();
    };
    EXPECT_EQ(end_of(1), end_of(97));
}

using FlowUnderTheMouse = OnEachProcessor;
ON_EACH_PROCESSOR(FlowUnderTheMouse);

TEST_P(FlowUnderTheMouse, OnlyParticlesWithinItsReachAreMoved) {
    Viewer calm = start("flow", "lorenz", 5000);
    Viewer pushed = start("flow", "lorenz", 5000);
    constexpr float reach = 8;
    pushed.workspace.set_mouse_force({Tool::push, {0, 0, 0}, {0, 0, 1}, reach});
    advance(calm, 1);
    advance(pushed, 1);
    const std::vector<Vec4> before = particles_of(calm);
    const std::vector<Vec4> after = particles_of(pushed);
    std::size_t moved = 0;
    for (std::size_t id = 0; id < before.size(); ++id) {
        const float from_axis = std::hypot(before[id].x, before[id].y);
        const float gain = std::hypot(after[id].x, after[id].y) - from_axis;
        ASSERT_TRUE(from_axis < 1.001F * reach ? gain > -1e-5F : gain == 0) << id;
        moved += gain > 0.1F ? 1 : 0;
    }
    EXPECT_GT(moved, 100U);
}

}  // namespace
}  // namespace mote::test
