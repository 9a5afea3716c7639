// Tests the tree against a direct sum in double precision, on the CPU and the GPU.
#include <fmt/core.h>

#include <mote/sim/galaxy/bodies.hpp>
#include <mote/sim/random.hpp>

#include "bench/tree_gravity.hpp"
#include "support/bytes.hpp"
#include "support/scenes.hpp"

namespace mote::test {
namespace {

using gravity::PointMass;
using PointMasses = std::vector<PointMass>;

/// The parameter says whether the GPU does the work.
class Tree : public MachineTest, public ::testing::WithParamInterface<bool> {
protected:
    void SetUp() override { static_cast<void>(!GetParam() || can_run_kernels()); }
    static Memory memory() { return GetParam() ? device_memory() : host_memory(); }
    static std::size_t many() { return GetParam() ? 300'000 : 30'000; }
    static float default_accuracy() { return scene_type("galaxy").parameters["accuracy"]; }

    static app::TreeGravity::Errors errors_for(PointMasses bodies, float accuracy = default_accuracy()) {
        app::TreeGravity gravity(std::move(bodies), memory());
        gravity.solve(accuracy);
        return gravity.errors();
    }

    /// Returns bodies of unequal masses in a box with those half sides, without softening.
    static PointMasses box_of(std::size_t count, Vec3 half_sides = {1, 1, 1}) {
        PointMasses bodies(count);
        Random random(3, 3);
        for (PointMass& body : bodies) {
            body = {{half_sides.x * random.centred(), half_sides.y * random.centred(),
                     half_sides.z * random.centred()},
                    (0.1F + random.uniform()) / static_cast<float>(count),
                    0};
        }
        return bodies;
    }

    static PointMasses point_masses(const galaxy::Bodies& bodies, float softening) {
        PointMasses converted;
        for (std::size_t id = 0; id < bodies.positions.size(); ++id) {
            const float own = std::max(softening, bodies.traits[id].softening);
            converted.push_back({xyz(bodies.positions[id]), bodies.traits[id].mass, own * own / 2});
        }
        return converted;
    }

    [[nodiscard]] Viewer start(const char* preset, std::size_t count,
                               const std::vector<std::string>& assignments) const {
        const SceneType& type = scene_type("galaxy");
        return {machine(),
                SceneRequest{&type, settings_of(type, preset, count, assignments)},
                {GetParam() ? Mode::device : Mode::cpu, false}};
    }
    static double reading(const Viewer& viewer, std::string_view name) {
        const Simulation& simulation = *viewer.workspace.simulation();
        const std::vector<Reading> all = simulation.readings(simulation.status()->to_vector().front());
        return all[detail::find_name("reading", name, all, &Reading::name)].value;
    }
};
INSTANTIATE_TEST_SUITE_P(, Tree, ::testing::Bool(),
                         [](const auto& test) { return test.param ? "gpu" : "cpu"; });

TEST_P(Tree, AgreesWithTheDirectSumOnEveryKindOfSystem) {
    std::map<std::string, PointMasses> systems{
        {"cube", box_of(many())},
        {"sheet", box_of(many(), {1, 1, 1e-4F})},
        {"Plummer sphere", point_masses(galaxy::plummer_sphere(many(), 1, 0), 0)},
        {"discs", point_masses(galaxy::colliding_discs(many(), 1), 0.04F)},
        {"halos", point_masses(galaxy::merging_spirals(many(), 1, 0.05F), 0.05F)}};
    PointMasses& coincident = systems["coincident"] = box_of(many());
    for (std::size_t id = 0; id < many(); ++id)
        coincident[id] = {systems["cube"][id % 3 == 0 ? 0 : id / 50].position, coincident[id].mass, 1e-4F};
    (systems["outlier"] = box_of(many())).front().position = {3e7F, -1e6F, 2e5F};

    for (const auto& [name, bodies] : systems) {
        const auto [median, percentile_99, most] = errors_for(bodies);
        std::cout << fmt::format("{}: median {:.1e}, 99th percentile {:.1e}, most {:.1e}\n", name, median,
                                 percentile_99, most);
        EXPECT_LT(median, 2e-3) << name;
        EXPECT_LT(percentile_99, 3e-2) << name;
        EXPECT_LT(most, 0.5) << name;
    }
}

TEST_P(Tree, TheErrorFollowsTheAccuracy) {
    for (const float accuracy : {1e-5F, 1e-4F, 1e-2F}) {
        const double median = errors_for(box_of(many()), accuracy).median;
        EXPECT_LT(median, 5 * accuracy);
        EXPECT_GT(median, accuracy / 30);
    }
}

TEST_P(Tree, TakesAnyCountAndBodiesWithoutMass) {
    for (const std::size_t count : {1U, 2U, 16U, 17U, 33U, 512U, 513U, 1025U})
        EXPECT_LT(errors_for(box_of(count), 1e-5F).most, 2e-3) << count;
    PointMasses tracers = box_of(5000);
    for (std::size_t id = 3; id < tracers.size(); ++id) tracers[id].mass = 0;
    EXPECT_LT(errors_for(tracers).percentile_99, 1e-2);
}

TEST_P(Tree, IsStillRightWhenItsLeavesOrGroupsDoNotFit) {
    const PointMasses bodies = point_masses(galaxy::plummer_sphere(many(), 1, 0), 0);
    for (const bool lacks_leaves : {true, false}) {
        app::TreeGravity gravity(bodies, memory());
        (lacks_leaves ? gravity.most_leaves : gravity.most_groups) =
            lacks_leaves ? static_cast<gravity::Index>(many() / 15) : 3;
        gravity.solve(default_accuracy());
        EXPECT_LT(gravity.errors().percentile_99, 1e-2) << lacks_leaves;
    }
}

TEST_P(Tree, GivesTheSameBytesInEveryRunAndAtAnyBlockSize) {
    app::TreeGravity gravity(point_masses(galaxy::merging_spirals(many(), 1, 0.05F), 0.05F), memory());
    gravity.solve(1e-3F, true);
    const std::vector<gravity::Field> first = gravity.fields();
    for (const unsigned block_size : {1U, 33U, 1024U}) {
        gravity.solve(1e-3F, true, block_size);
        EXPECT_TRUE(same_bytes(gravity.fields(), first)) << block_size;
    }
}

TEST_P(Tree, APlummerSphereKeepsItsEnergyOverTenTimeUnits) {
    Viewer viewer = start("plummer", GetParam() ? 1'000'000 : 4000, {"solver=tree"});
    advance(viewer, 1);
    const double first = reading(viewer, "energy");
    EXPECT_NEAR(first, -0.25, 0.02);
    double most_drift = 0;
    for (int stretch = 0; stretch < 10; ++stretch) {
        advance(viewer, 32);
        most_drift = std::max(most_drift, std::abs((reading(viewer, "energy") / first) - 1));
        EXPECT_GT(reading(viewer, "force_error"), 0);
        EXPECT_LT(reading(viewer, "force_error"), 3e-3);
    }
    std::cout << "the energy drifts by " << most_drift << '\n';
    EXPECT_LT(most_drift, 1e-3);
}

TEST_P(Tree, MeasuresTheEnergyThatTheDirectSumDoes) {
    Viewer direct = start("discs", 5000, {"solver=direct"});
    Viewer tree = start("discs", 5000, {"solver=tree", "cells=on"});
    advance(direct, 1);
    advance(tree, 1);
    EXPECT_NEAR(reading(tree, "energy") / reading(direct, "energy"), 1, 5e-4);
    EXPECT_REFUSED(reading(direct, "force_error"), InputError, "force_error");
    EXPECT_GT(tree.workspace.source().outlines(tree.workspace.stream()).size(), 256U);
}

TEST_P(Tree, ASpiralGalaxyStartsInEquilibrium) {
    const std::size_t count = GetParam() ? 500'000 : 20'000;
    const auto scene = galaxy::make_scene(galaxy::lone_spiral(count, 1, 0.05F), memory(), "tree");
    const SceneType& type = scene_type("galaxy");
    const Parameters parameters = type.parameters_of(type.preset("halos"));
    const Mapping mapping(scene->buffers_to_map());
    StepContext context{mapping, parameters};
    // Returns the median distance of the stars from the centre and from the plane, and that of the halo.
    const auto sizes = [&] {
        std::array<std::vector<float>, 3> lengths;
        const std::vector<Vec4> points = scene->particles().to_vector(Side::read);
        for (std::size_t id = 0; id < count; ++id) {
            const bool is_star = id < galaxy::star_count(count);
            lengths[is_star ? 0 : 2].push_back(length(xyz(points[id])));
            if (is_star) lengths[1].push_back(std::abs(points[id].z));
        }
        for (std::vector<float>& each : lengths) std::ranges::sort(each);
        return std::array{lengths[0][lengths[0].size() / 2], lengths[1][lengths[1].size() / 2],
                          lengths[2][lengths[2].size() / 2]};
    };
    scene->start(context);
    const auto before = sizes();
    const auto expect_sizes_at = [&](std::uint64_t step, const std::array<float, 3>& tolerances) {
        for (; context.step < step; ++context.step) {
            scene->step(context);
            scene->count_step();
            scene->swap();
        }
        const auto after = sizes();
        for (std::size_t i = 0; i < after.size(); ++i)
            EXPECT_NEAR(after.at(i) / before.at(i), 1, tolerances.at(i)) << "size " << i << ", step " << step;
    };
    // A galaxy out of balance would swell or shrink within the first half turn of its inner disc.
    for (const unsigned step : {50U, 100U, 150U}) expect_sizes_at(step, {0.03F, 0.2F, 0.025F});
    // After that the spiral arms grow. They carry angular momentum outward, and the inner disc contracts.
    expect_sizes_at(300, {0.1F, 0.25F, 0.04F});
}

}  // namespace
}  // namespace mote::test
