#include <random>

#include <mote/sim/galaxy/bodies.hpp>

#include "sim/exact.hpp"
#include "support/scenes.hpp"

namespace mote::test {
namespace {

using galaxy::Bodies;
using galaxy::BodyProperties;

struct Gravity {
    std::vector<Exact> accelerations;
    double potential = 0;
};

Gravity brute_force(const std::vector<Vec4>& positions, const std::vector<BodyProperties>& traits,
                    double min_softening = 0) {
    const auto squared_softening = [&](std::size_t i) {
        const double softening = std::max<double>(traits[i].softening, min_softening);
        return softening * softening;
    };
    Gravity gravity{std::vector<Exact>(positions.size(), Exact(0))};
    for (std::size_t i = 0; i < positions.size(); ++i) {
        for (std::size_t j = 0; j < i; ++j) {
            const Exact apart = exact(positions[j]) - exact(positions[i]);
            const double distance =
                std::sqrt(glm::dot(apart, apart) + ((squared_softening(i) + squared_softening(j)) / 2));
            const Exact pull = apart / (distance * distance * distance);
            gravity.accelerations[i] += pull * double{traits[j].mass};
            gravity.accelerations[j] -= pull * double{traits[i].mass};
            gravity.potential -= double{traits[i].mass} * traits[j].mass / distance;
        }
    }
    return gravity;
}

/// Returns random bodies at rest. With `alike`, the bodies in each half share one mass and softening.
Bodies random_bodies(std::size_t count, float mass_unit, float length_unit, bool alike) {
    std::mt19937 engine(static_cast<unsigned>(count));
    std::normal_distribution<float> place(0.3F * length_unit, length_unit);
    std::uniform_real_distribution<float> factor(0.1F, 2);
    Bodies bodies;
    for (std::size_t i = 0; i < count; ++i) {
        const float kind = i < count / 2 ? 1 : 1.7F;
        const float mass = (alike ? kind : factor(engine)) * mass_unit / static_cast<float>(count);
        const float softening = (alike ? kind : factor(engine)) * 0.02F * length_unit;
        bodies.add({place(engine), place(engine), place(engine)}, {}, {mass, softening}, 0);
    }
    return bodies;
}

class Galaxy : public OnEachProcessor {
protected:
    struct Outcome {
        std::vector<Exact> accelerations;
        double potential;
        std::optional<BlowUp> blow_up;
    };

    static Outcome one_step(const Bodies& bodies) {
        const auto scene = galaxy::make_scene(bodies, memory());
        const Parameters parameters =
            settings_of(scene_type("galaxy"), "discs", 0, {"softening=0"}).parameters;
        const Mapping mapping(scene->buffers_to_map());
        scene->start({mapping, parameters});
        scene->step({mapping, parameters});
        const StepStatus status = scene->status()->to_vector().front();
        Outcome outcome{{}, 0, BlowUp::in(status)};
        for (const Vec3& found : elements_of<Vec3>(scene->buffers(), "accelerations"))
            outcome.accelerations.push_back(exact(found));
        StepStatus at_rest = status;
        at_rest.measures[galaxy::kinetic] = 0;
        outcome.potential = scene->readings(at_rest).front().value;
        return outcome;
    }

    static void expect_brute_force(const Bodies& bodies) {
        const Outcome found = one_step(bodies);
        const Gravity right = brute_force(bodies.positions, bodies.traits);
        // In these units the usual time step is far too long, which is no fault of the forces.
        EXPECT_TRUE(!found.blow_up || found.blow_up->fault == Fault::kick_too_hard);
        EXPECT_LT(worst_error_over_rms(found.accelerations, right.accelerations), 1e-5);
        EXPECT_NEAR(found.potential / right.potential, 1, 1e-5);
    }

    static void expect_fault(const Bodies& bodies, Fault fault, std::uint32_t id) {
        const Outcome outcome = one_step(bodies);
        const BlowUp found = outcome.blow_up.value_or(BlowUp{});
        EXPECT_EQ(found.step, 1U);
        EXPECT_EQ(found.fault, fault);
        EXPECT_EQ(found.id, id);
        EXPECT_TRUE(std::isnan(outcome.accelerations[id].x));
    }
};
ON_EACH_PROCESSOR(Galaxy);

TEST_P(Galaxy, ForcesAgreeWithBruteForceAtAnyCount) {
    // The counts cover one to five tiles, and enough bodies for a warp's task to hold several groups.
    for (const std::size_t count :
         {2U, 3U, 33U, 255U, 257U, 701U, 1023U, 1201U, on_gpu() ? 30'011U : 2503U}) {
        for (const bool alike : {false, true}) {
            SCOPED_TRACE(testing::Message() << count << (alike ? " alike" : " mixed"));
            expect_brute_force(random_bodies(count, 1, 1, alike));
        }
    }
}

TEST_P(Galaxy, ForcesAgreeWithBruteForceInAnyUnits) {
    for (const float mass : {1e-6F, 1e6F}) {
        for (const float length : {1e-6F, 1e6F}) {
            for (const bool alike : {false, true}) {
                SCOPED_TRACE(testing::Message()
                             << "mass " << mass << ", length " << length << ", alike " << alike);
                expect_brute_force(random_bodies(1531, mass, length, alike));
            }
        }
    }
}

TEST_P(Galaxy, AStrayAndAGiantSpoilNothing) {
    Bodies bodies = random_bodies(900, 1, 1, false);
    bodies.positions[17] = {3e7F, 0, -1e6F, 0};
    bodies.traits[600].mass = 1e4F;
    expect_brute_force(bodies);
}

TEST_P(Galaxy, ASampleOfAMillionAgreesWithBruteForce) {
    if (!on_gpu()) GTEST_SKIP() << "a million bodies would keep a CPU busy for minutes";
    Bodies bodies = galaxy::colliding_discs(1'048'583, 1);
    std::ranges::fill(bodies.velocities, Vec3{});
    for (BodyProperties& own : bodies.traits) own.softening = std::max(own.softening, 0.04F);
    const Outcome outcome = one_step(bodies);
    std::vector<Exact> found;
    std::vector<Exact> right;
    for (std::size_t i = 0; i < bodies.traits.size(); i += 8191) {
        found.push_back(outcome.accelerations[i]);
        Exact& sum = right.emplace_back(0);
        for (std::size_t j = 0; j < bodies.traits.size(); ++j) {
            const Exact apart = exact(bodies.positions[j]) - exact(bodies.positions[i]);
            const double a = bodies.traits[i].softening;
            const double b = bodies.traits[j].softening;
            const double squared = glm::dot(apart, apart) + ((a * a + b * b) / 2);
            sum += apart * (bodies.traits[j].mass / (squared * std::sqrt(squared)));
        }
    }
    EXPECT_LT(worst_error_over_rms(found, right), 1e-5);
    RecordProperty("error", testing::PrintToString(worst_error_over_rms(found, right)));
}

TEST_P(Galaxy, ALoneBodyFeelsNothing) {
    Bodies bodies;
    bodies.add({}, {}, {1, 0}, 0);
    const Outcome outcome = one_step(bodies);
    EXPECT_FALSE(outcome.blow_up);
    EXPECT_EQ(outcome.accelerations.front(), Exact(0));
}

TEST_P(Galaxy, FlagsOverflowAndTermsThatAreNotFinite) {
    Bodies bodies = random_bodies(1000, 1, 1, true);
    for (BodyProperties& own : bodies.traits) own.softening = 0;
    bodies.positions[123] = {0, 0, 0, 0};
    bodies.positions[877] = {1e-9F, 0, 0, 0};
    expect_fault(bodies, Fault::force_overflow, 123);
    bodies.positions[877].x = 0;
    expect_fault(bodies, Fault::force_not_finite, 123);
    // This body spoils every force, but must still be the one that is named.
    bodies.positions[640].y = NAN;
    expect_fault(bodies, Fault::bad_position, 640);
}

TEST_P(Galaxy, AnEncounterThatTheStepCannotFollowIsABlowUp) {
    Viewer viewer = start("galaxy", "figure-eight", 3, {"time_step=0.25"});
    advance(viewer, 5000);
    EXPECT_EQ(viewer.workspace.blow_up().value_or(BlowUp{}).fault, Fault::kick_too_hard);
}

TEST_P(Galaxy, TheFigureEightReturnsAfterAPeriod) {
    Viewer viewer = start("galaxy", "figure-eight", 3);
    const std::vector<Vec4> first = particles_of(viewer);
    const auto steps = static_cast<unsigned>(
        std::lround(6.32591398 / viewer.workspace.simulation()->parameters()["time_step"]));
    advance(viewer, steps / 2);
    EXPECT_GT(glm::distance(exact(particles_of(viewer)[0]), exact(first[0])), 1);
    advance(viewer, steps / 2);
    for (std::size_t i = 0; i < 3; ++i)
        EXPECT_LT(glm::distance(exact(particles_of(viewer)[i]), exact(first[i])), 1e-3);
    EXPECT_NEAR(viewer.workspace.monitor().reading("energy"), -1.28714199, 1e-3);
}

double energy_of(const Viewer& viewer) {
    const auto traits = elements_of<BodyProperties>(viewer.workspace.source().buffers(), "masses");
    const auto velocities = elements_of<Vec3>(viewer.workspace.source().buffers(), "velocities");
    double energy =
        brute_force(particles_of(viewer), traits, viewer.workspace.simulation()->parameters()["softening"])
            .potential;
    for (std::size_t i = 0; i < traits.size(); ++i)
        energy += 0.5 * traits[i].mass * dot(velocities[i], velocities[i]);
    return energy;
}

double half_mass_radius(const Viewer& viewer) {
    std::vector<float> radii;
    for (const Vec4& point : particles_of(viewer)) radii.push_back(length(xyz(point)));
    std::ranges::sort(radii);
    return radii[radii.size() / 2];
}

TEST_P(Galaxy, APlummerSphereKeepsItsEnergyAndSize) {
    Viewer viewer = start("galaxy", "plummer", 4096, {"solver=direct"});
    ASSERT_EQ(viewer.workspace.simulation()->parameters()["time_step"], 1.0F / 32);
    ASSERT_EQ(viewer.workspace.simulation()->parameters()["softening"], 0.05F);
    const double energy = energy_of(viewer);
    const double radius = half_mass_radius(viewer);
    EXPECT_NEAR(energy, -0.25, 0.005);
    EXPECT_NEAR(radius, 0.7686, 0.01);
    for (int time = 1; time <= 10; ++time) {
        advance(viewer, 32);
        EXPECT_NEAR(half_mass_radius(viewer) / radius, 1, 0.05) << time;
        EXPECT_NEAR(viewer.workspace.monitor().reading("energy") / energy, 1, 1e-3) << time;
        EXPECT_LT(viewer.workspace.monitor().reading("momentum"), 1e-6);
    }
    EXPECT_NEAR(energy_of(viewer) / energy, 1, 1e-3);
}

TEST_P(Galaxy, TheDiscsMeetAndKeepTheirEnergy) {
    Viewer viewer = start("galaxy", "discs", 1000);
    const auto gap = [&] { return length(xyz(particles_of(viewer)[0]) - xyz(particles_of(viewer)[1])); };
    const double energy = energy_of(viewer);
    EXPECT_GT(gap(), 2);
    advance(viewer, 560);
    EXPECT_LT(gap(), 1);
    EXPECT_NEAR(energy_of(viewer) / energy, 1, 1e-3);
}

}  // namespace
}  // namespace mote::test
