// Measures whole frames of water in the style `surface`, each with its twelve substeps.
#include <fmt/core.h>

#include <mote/render/canvas.hpp>

#include "bench/suites.hpp"
#include "common/headless.hpp"
#include "common/quantities.hpp"

namespace mote::app {
namespace {

double milliseconds_for_a_frame(Viewer& viewer, unsigned substeps, const Target& target) {
    constexpr int frames = 5;
    const auto round = [&] {
        const Stopwatch stopwatch;
        for (int frame = 0; frame < frames; ++frame) viewer.frame(substeps, target);
        viewer.drain();
        return stopwatch.milliseconds() / frames;
    };
    return median_times({round}, 5).front();
}

std::optional<Goal> surface_goal(std::size_t count) {
    if (count == 1'000'000) return Goal{"frames_per_s", 60};
    return count == 4'000'000 ? std::optional(Goal{"frames_per_s", 30}) : std::nullopt;
}

}  // namespace

void bench_surface(Bench& bench) {
    const Headless headless;
    const Machine& machine = headless.machine();
    bench.use(machine, Placement{Mode::cpu});
    const GlFramebuffer canvas = make_canvas(machine.device ? Extent{1920, 1080} : Extent{640, 360});
    const SceneType& type = scene_type("water");
    for (const std::size_t count :
         bench.counts(machine.device ? std::vector<std::size_t>{1'000'000, 4'000'000}
                                     : std::vector<std::size_t>{4000})) {
        for (const char* preset : {"dam-break", "waves"}) {
            Viewer viewer(machine, SceneRequest{&type, {count, 1, type.parameters_of(type.preset(preset))}},
                          {machine.best_mode(true)});
            viewer.display.settings().style = Style::surface;
            // By then the column has fallen, and the first wave has formed.
            while (viewer.workspace.source().step_number() == 0 ||
                   viewer.workspace.monitor().reading("time") < 0.5)
                time_whole_run(viewer, 200);
            const double ms = milliseconds_for_a_frame(viewer, type.substeps, canvas.target());
            bench.add(fmt::format("{} of {}", format_count(count), preset),
                      {{"ms_per_frame", ms},
                       {"frames_per_s", 1000 / ms},
                       {"drawing_ms", milliseconds_for_a_frame(viewer, 0, canvas.target())}},
                      surface_goal(count));
        }
    }
}

}  // namespace mote::app
