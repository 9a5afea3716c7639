#include <numbers>

#include <mote/sim/water/model.hpp>
#include <mote/sim/water/tank.hpp>

#include "sim/exact.hpp"
#include "support/scenes.hpp"

namespace mote::test {
namespace {

using water::Density;
using water::Motion;

void run_until(Viewer& viewer, double seconds) {
    do {
        advance(viewer, 2);
    } while (viewer.workspace.monitor().reading("time") < seconds && !viewer.workspace.blow_up());
    EXPECT_FALSE(viewer.workspace.blow_up());
}

struct Particle {
    Exact position;
    Exact velocity;
    double excess;
};

/// Returns the particles together with their mirror images in every wall, edge and corner, stored in full.
std::vector<Particle> with_images(std::vector<Particle> all, const Bounds& tank, double reach,
                                  double excess_per_depth) {
    for (int axis = 0; axis < 3; ++axis) {
        const std::size_t originals = all.size();
        for (std::size_t i = 0; i < originals; ++i) {
            for (const double wall : {exact(tank.low)[axis], exact(tank.high)[axis]}) {
                Particle image = all[i];
                if (std::abs(image.position[axis] - wall) > reach) continue;
                image.position[axis] = 2 * wall - image.position[axis];
                image.velocity[axis] *= -1;
                image.excess += excess_per_depth * (all[i].position.y - image.position.y);
                all.push_back(image);
            }
        }
    }
    return all;
}

class Water : public OnEachProcessor {
protected:
    /// Returns the pressure divided by rho g depth, averaged over each fifth of the depth except the top one.
    static std::vector<double> pressure_ratios(const Viewer& viewer) {
        const std::vector<Vec4> points = particles_of(viewer);
        const auto densities = elements_of<Density>(viewer.workspace.source().buffers(), "densities");
        const double sound = viewer.workspace.simulation()->parameters()["sound"];
        double surface = 0;
        for (const Vec4& point : points) surface += 2.0 * point.y / static_cast<double>(points.size());
        std::vector<double> found(4);
        std::vector<double> right(4);
        for (std::size_t i = 0; i < points.size(); ++i) {
            const auto band = static_cast<std::size_t>(5 * points[i].y / surface);
            if (band >= 4) continue;
            found[band] += densities[i].excess * sound * sound;
            right[band] +=
                1000.0 * viewer.workspace.simulation()->parameters()["gravity"] * (surface - points[i].y);
        }
        std::ranges::transform(found, right, found.begin(), std::divides());
        return found;
    }
};
ON_EACH_PROCESSOR(Water);

TEST_P(Water, RatesAgreeWithBruteForceOverStoredImages) {
    const SceneSettings settings = settings_of(scene_type("water"), "dam-break", 1501);
    const water::Tank tank(settings);
    Viewer viewer = start("water", "dam-break", settings.count);
    run_until(viewer, 1.1);  // by then the water has hit the far wall
    advance(viewer, 1);

    const auto points = elements_of<Vec4>(viewer.workspace.source().buffers(), "grid points");
    const auto before = elements_of<Motion>(viewer.workspace.source().buffers(), "sorted velocities");
    const auto after = elements_of<Motion>(viewer.workspace.source().buffers(), "velocities");
    const auto densities = elements_of<Density>(viewer.workspace.source().buffers(), "densities");
    std::vector<Particle> particles;
    particles.reserve(before.size());
    for (std::size_t i = 0; i < before.size(); ++i)
        particles.push_back({exact(points[i]), exact(before[i].velocity), points[i].w});

    const Parameters& p = viewer.workspace.simulation()->parameters();
    const double c = p["sound"];
    const double support = 2.3 * tank.spacing;
    const double h = support / 2;
    const double slope = 1000 * p["gravity"] / (c * c);
    const double dt = viewer.workspace.monitor().reading("time_step");
    const std::vector<Particle> all = with_images(particles, tank.box, support, slope);
    std::vector<Exact> found_accelerations;
    std::vector<Exact> found_rates;
    std::vector<Exact> accelerations(particles.size(), Exact(0, -p["gravity"], 0));
    std::vector<Exact> rates(particles.size(), Exact(0));
    for (std::size_t i = 0; i < particles.size(); ++i) {
        const Particle& own = particles[i];
        for (const Particle& other : all) {
            const Exact d = other.position - own.position;
            if (glm::length(d) >= support) continue;
            const double softened = glm::dot(d, d) + (1e-4 * h * h);
            const double q = glm::dot(d, d) / std::sqrt(softened) / support;
            const double f = std::pow(tank.spacing, 3) * 210 / (std::numbers::pi * std::pow(support, 5)) *
                             std::pow(1 - q, 3);
            const double parting = glm::dot(other.velocity - own.velocity, d);
            const double pressures = c * c * (std::max(own.excess, 0.0) + std::max(other.excess, 0.0));
            accelerations[i] += d * f * (p["viscosity"] * c * h * parting / softened - pressures / 1000);
            rates[i].x +=
                f * (2 * p["diffusion"] * h * c * (other.excess - own.excess + slope * d.y) - 1000 * parting);
        }
        found_accelerations.push_back((exact(after[i].velocity) - own.velocity) / dt);
        found_rates.emplace_back(densities[i].change / dt, 0, 0);
    }
    // The tolerance is looser than for gravity, since these come from the difference of two rounded
    // velocities.
    EXPECT_LT(worst_error_over_rms(found_accelerations, accelerations), 1e-4);
    EXPECT_LT(worst_error_over_rms(found_rates, rates), 1e-4);
}

TEST_P(Water, TheDamBreakFrontFollowsMartinAndMoyce) {
    constexpr double shift = 0.2;  // the gate in the experiment took time to lift
    Viewer viewer = start("water", "dam-break", on_gpu() ? 200'000 : 4000);
    for (const auto& [time, front] : {std::pair{1.0, 1.32}, {2.0, 2.35}, {3.0, 3.70}}) {
        run_until(viewer, (time - shift) / std::sqrt(2 * 9.81));
        EXPECT_NEAR(viewer.workspace.monitor().reading("front") / front, 1, 0.15) << "T = " << time;
        EXPECT_NEAR(viewer.workspace.monitor().reading("front"),
                    std::ranges::max(particles_of(viewer), {}, &Vec4::x).x, 0.06);
        RecordProperty("T" + std::to_string(static_cast<int>(time)),
                       std::to_string(viewer.workspace.monitor().reading("front")));
    }
}

TEST_P(Water, AtRestItsPressureIsHydrostatic) {
    Viewer viewer = start("water", "still", on_gpu() ? 100'000 : 4000);
    run_until(viewer, 3);
    for (const double ratio : pressure_ratios(viewer)) EXPECT_NEAR(ratio, 1, 0.05);
    EXPECT_LT(viewer.workspace.monitor().reading("top_speed"), 0.15);

    // The water starts hydrostatic, so check that it also settles to that state under another gravity.
    viewer.set_parameter("gravity", 16);
    viewer.set_parameter("viscosity", 1);
    run_until(viewer, 6);
    for (const double ratio : pressure_ratios(viewer)) EXPECT_NEAR(ratio, 1, 0.05);
}

TEST_P(Water, TheAutomaticStepIsStableAtTheEndsOfEveryRange) {
    const std::vector<std::vector<std::string>> extremes{
        {"sound=30", "gravity=25", "viscosity=0.01", "diffusion=0.05"},
        {"sound=30", "gravity=25", "viscosity=1", "diffusion=0.3"},
        {"sound=300", "viscosity=0.01", "diffusion=0.05"},
        {"gravity=0"}};
    for (const auto& assignments : extremes) {
        SCOPED_TRACE(testing::PrintToString(assignments));
        Viewer viewer = start("water", "dam-break", on_gpu() ? 20'000 : 500, assignments);
        run_until(viewer, 1.5);
        EXPECT_LT(viewer.workspace.monitor().reading("top_speed"), 25);
    }
}

TEST_P(Water, AFinerOrStifferFluidTakesShorterSteps) {
    const auto first_step = [&](std::size_t count, const std::string& sound) {
        Viewer viewer = start("water", "dam-break", count, {"sound=" + sound});
        advance(viewer, 1);
        return viewer.workspace.monitor().reading("time_step");
    };
    EXPECT_NEAR(first_step(3200, "50") / first_step(3200, "100"), 2, 1e-3);
    EXPECT_NEAR(first_step(3200, "50") / first_step(25'600, "50"), 2, 1e-3);
}

TEST_P(Water, AMovingWallMakesWavesAndNoWaterPassesItOrTheBall) {
    Viewer viewer = start("water", "waves", 4000);
    const auto highest = [&] { return std::ranges::max(particles_of(viewer), {}, &Vec4::y).y; };
    const float at_rest = highest();
    run_until(viewer, 0.95);  // the wall has ended its first stroke
    EXPECT_GT(highest(), 1.15F * at_rest);

    const Appearance appearance = viewer.workspace.simulation()->appearance();
    const SphereStyle style = appearance.sphere_style.value_or(SphereStyle{});
    const float wall = style.moving_wall.value_or(0);
    EXPECT_GT(wall, 0.5F);
    EXPECT_GT(style.ball.radius, 0.4F);
    const auto is_misplaced = [&](const Vec4& point) {
        return point.x < wall - 1e-4F || length(xyz(point) - style.ball.centre) < 0.95F * style.ball.radius;
    };
    EXPECT_EQ(std::ranges::count_if(particles_of(viewer), is_misplaced), 0);
}

}  // namespace
}  // namespace mote::test
