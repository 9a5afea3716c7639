#include <algorithm>

#include <mote/sim/galaxy/bodies.hpp>
#include <mote/sim/random.hpp>

#include "bench/suites.hpp"
#include "common/headless.hpp"
#include "common/quantities.hpp"
#include "common/timed_run.hpp"

namespace mote::app {
namespace {

constexpr std::size_t headline_count = 1'048'576;

void record(Bench& bench, const std::string& name, std::size_t count, double ms, std::optional<Goal> goal) {
    const auto bodies = static_cast<double>(count);
    bench.add(name, {{"ms_per_step", ms}, {"g_interactions_per_s", bodies * bodies / ms / 1e6}},
              std::move(goal));
}

/// Times gravity on bodies that all differ in mass and softening, so that the pair kernel can never take its
/// shorter path.
double time_unlike_bodies(std::size_t count, std::uint64_t steps) {
    galaxy::Bodies bodies = galaxy::colliding_discs(count, 1);
    Random random(1, 1);
    for (galaxy::BodyProperties& own : bodies.traits)
        own = {own.mass * (0.5F + random.uniform()), own.softening + 0.04F + (0.02F * random.uniform())};
    const auto scene = galaxy::make_scene(std::move(bodies), device_memory());
    const Stream stream;
    const Mapping mapping(scene->buffers_to_map(), stream);
    StepContext context{mapping, scene_type("galaxy").parameters};
    scene->start(context);
    const Stopwatch stopwatch;
    for (; context.step < steps; ++context.step) {
        scene->step(context);
        scene->count_step();
        scene->swap();
    }
    stream.synchronize();
    return stopwatch.milliseconds() / static_cast<double>(steps);
}

}  // namespace

void bench_galaxy(Bench& bench) {
    if (bench.count > 4'200'000)
        throw InputError("measure galaxy", "it would take many minutes; the valid range is 1 to 4.2M");
    const Headless headless({.opengl = false});
    bench.use(headless.machine(), Placement{Mode::device, false});
    for (const std::size_t count : bench.counts({16'384, 135'168, headline_count})) {
        // The step count is a multiple of eight, since one step in eight also adds up the energy.
        const std::uint64_t steps = 8 * std::clamp<std::uint64_t>(200'000'000'000 / count / count, 1, 128);
        const SceneType& type = scene_type("galaxy");
        Parameters parameters = type.parameters;
        parameters.assign("solver=direct");
        Viewer viewer(headless.machine(), SceneRequest{&type, {count, 1, parameters}}, {Mode::device, false});
        time_whole_run(viewer, 2);  // loads the kernels
        record(bench, format_count(count), count, time_whole_run(viewer, steps),
               count == headline_count ? std::optional(Goal{"g_interactions_per_s", 3000}) : std::nullopt);
        record(bench, format_count(count) + ", no two alike", count, time_unlike_bodies(count, steps), {});
    }
}

}  // namespace mote::app
