// Measures tree gravity: one evaluation on the case of Ryoanji's demo, and whole steps of the preset `halos`.
#include <fmt/core.h>

#include <mote/render/canvas.hpp>
#include <mote/sim/random.hpp>

#include "bench/suites.hpp"
#include "bench/tree_gravity.hpp"
#include "common/headless.hpp"
#include "common/quantities.hpp"

namespace mote::app {
namespace {

/// Returns a uniform cube of side 6, whose masses are uniform from 0 to 1 / count. The softening is the
/// radius that holds 12.5 bodies.
std::vector<gravity::PointMass> uniform_cube(std::size_t count) {
    const auto per_body = 1 / static_cast<float>(count);
    const float softening = 3 * std::cbrt(100 * per_body / 4.19F);
    std::vector<gravity::PointMass> bodies(count);
    for (std::size_t id = 0; id < count; ++id) {
        Random random(1, static_cast<std::uint32_t>(id));
        bodies[id] = {Vec3{random.centred(), random.centred(), random.centred()} * 3,
                      random.uniform() * per_body, softening * softening / 2};
    }
    return bodies;
}

double milliseconds_to_solve(TreeGravity& gravity, float accuracy) {
    const auto once = [&] {
        const Stopwatch stopwatch;
        gravity.solve(accuracy);
        return stopwatch.milliseconds();
    };
    return median_times({once}, 7).front();
}

void measure_cube(Bench& bench, const Memory& memory, std::size_t count, float accuracy,
                  std::optional<double> most_ms) {
    TreeGravity gravity(uniform_cube(count), memory);
    const double ms = milliseconds_to_solve(gravity, accuracy);
    const TreeGravity::Errors errors = gravity.errors();
    bench.add(fmt::format("{} in a cube, accuracy {}", format_count(count), accuracy),
              {{"ms", ms},
               {"median_error_ppm", errors.median * 1e6},
               {"p99_error_ppm", errors.percentile_99 * 1e6}},
              most_ms ? std::optional(Goal{"ms", *most_ms, true}) : std::nullopt);
}

void measure_scaling(Bench& bench) {
    std::array<double, 2> times{};
    for (std::size_t i = 0; i < times.size(); ++i) {
        TreeGravity gravity(uniform_cube(i == 0 ? 4'000'000 : 40'000'000), device_memory());
        times.at(i) = milliseconds_to_solve(gravity, 1e-3F);
    }
    bench.add("4M and 40M in a cube",
              {{"small_ms", times[0]}, {"large_ms", times[1]}, {"ratio", times[1] / times[0]}},
              Goal{"ratio", 13, true});
}

void measure_halos(Bench& bench, const Machine& machine, std::size_t count, const Placement& placement,
                   std::optional<double> least_rate) try {
    const SceneType& type = scene_type("galaxy");
    Viewer viewer(machine, SceneRequest{&type, {count, 1, type.parameters_of(type.preset("halos"))}},
                  placement, {Renderer::splat});
    const std::optional<GlFramebuffer> canvas =
        placement.drawn ? std::optional(make_canvas({1920, 1080})) : std::nullopt;
    const Target target = canvas ? canvas->target() : Target{};
    time_steps(viewer, 2, target);
    const double ms = time_steps(viewer, 16, target);  // two of these also measure the energy and the error
    bench.add(fmt::format("{} of halos in {}, {}", format_count(count), to_string(placement.mode),
                          placement.drawn ? "drawn" : "not drawn"),
              {{"ms_per_step", ms}, {"steps_per_s", 1000 / ms}},
              least_rate ? std::optional(Goal{"steps_per_s", *least_rate}) : std::nullopt);
} catch (const AllocationError& error) {
    bench.skip(format_count(count) + " of halos", error.summary());
}

}  // namespace

void bench_tree(Bench& bench) {
    const Headless headless;
    const Machine& machine = headless.machine();
    bench.use(machine);
    const Placement drawn{machine.best_mode(true), machine.gl.has_value()};
    if (bench.count) {
        measure_cube(bench, machine.device ? device_memory() : host_memory(), *bench.count, 1e-3F, {});
        measure_halos(bench, machine, *bench.count, drawn, {});
        return;
    }
    if (machine.device) {
        // These give errors no larger than Ryoanji's at an opening angle of 0.6. The goals are half of its
        // times.
        measure_cube(bench, device_memory(), 1 << 20, 4e-4F, 3.8);
        measure_cube(bench, device_memory(), 1 << 24, 5e-4F, 47);
        measure_scaling(bench);
        measure_halos(bench, machine, 10'000'000, drawn, 30);
        measure_halos(bench, machine, 100'000'000, {Mode::device, false}, 2);
    }
    measure_halos(bench, machine, 100'000, {Mode::cpu, false}, 8);
}

}  // namespace mote::app
