#include <mote/cuda/copy.hpp>

#include "bench/suites.hpp"
#include "common/headless.hpp"
#include "common/timed_run.hpp"

namespace mote::app {
namespace {

/// Times the inspector's passes. Each is timed on the host, until its result has arrived.
void measure_passes(Bench& bench, const MappedState& mapped) {
    const Elements particles = mapped.elements(0);
    const std::size_t bytes = particles.count * particles.layout.stride;
    const auto time = [&](const auto& work) {
        const Stopwatch stopwatch;
        work();
        mapped.stream.synchronize();
        return stopwatch.milliseconds();
    };
    const auto copy = [&] {
        mapped.copy(mapped.address(*mapped.source.point_sets().front().drawn, Side::write), particles.data,
                    bytes, true);
    };
    const auto record = [&](const std::string& name, const auto& work) {
        const auto times = median_times({[&] { return time(work); }, [&] { return time(copy); }}, 15);
        const double megabytes = static_cast<double>(bytes) / 1e6;
        bench.add(name,
                  {{"ms", times[0]},
                   {"read_gb_per_s", megabytes / times[0]},
                   {"copy_gb_per_s", 2 * megabytes / times[1]},
                   {"share_of_copy", times[1] / times[0] / 2}},
                  Goal{"share_of_copy", 0.8});
    };
    record("statistics", [&] { statistics_of(mapped.runner, particles); });
    for (const char* condition :
         {"isnan(x)", "isnan(*)", "w >= 1e6 && index < 4096", "length(x, y, z) > 5000"}) {
        Breakpoints breakpoints;
        breakpoints.set_condition(condition, mapped);
        record(std::string("break on ") + condition,
               [&] { std::ignore = breakpoints.test_condition(mapped); });
    }
}

}  // namespace

void bench_inspect(Bench& bench) {
    const Headless headless({.opengl = false});
    bench.use(headless.machine(), Placement{Mode::device, false});
    const std::size_t count = bench.count.value_or(100'000'000);
    Viewer viewer(headless.machine(), SceneRequest::of_default(count), {Mode::device, false});

    // Wait for each frame, as a window does, so that every frame fetches its rows.
    const auto frames_with = [&](const std::optional<InspectorQuery>& query) {
        return [&] {
            constexpr int frames = 50;
            viewer.debugger.inspector().ask(query);
            double total = 0;
            for (int i = 0; i < frames; ++i) total += time_steps(viewer, 1, {});
            return total / frames;
        };
    };
    const std::optional open_table = InspectorQuery{.rows = {0, Side::read, count / 2, 50}};
    const std::optional<InspectorQuery> closed_table;
    const auto times = median_times({frames_with(open_table), frames_with(closed_table)}, 7);
    bench.add("open table",
              {{"ms_per_frame", times[0]}, {"closed_ms", times[1]}, {"added_ms", times[0] - times[1]}},
              Goal{"added_ms", 0.2, true});
    viewer.workspace.with_mapped_state([&](const MappedState& mapped) { measure_passes(bench, mapped); });
}

}  // namespace mote::app
