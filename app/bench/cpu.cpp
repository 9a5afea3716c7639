#include <fmt/core.h>

#include <mote/render/canvas.hpp>

#include "bench/suites.hpp"
#include "common/headless.hpp"
#include "common/quantities.hpp"
#include "common/timed_run.hpp"
#include "desktop/glfw_host.hpp"
#include "window/window_loop.hpp"

namespace mote::app {
namespace {

constexpr Extent size{1280, 720};
constexpr std::uint64_t frames = 200;

/// Measures the frame rate of each scene in `cpu` mode. `time` is given the steps in a frame, and returns the
/// milliseconds that a frame takes.
void measure_scenes(Bench& bench, const Machine& machine, const char* where,
                    const std::function<double(Viewer&, unsigned)>& time) {
    bench.use(machine, Placement{Mode::cpu});
    for (const SceneType& type : scene_types()) {
        const bool is_default = &type == &scene_types().front();
        // `-n` is meant for the default scene, and would keep the others busy for hours.
        const std::size_t count = is_default ? bench.count.value_or(20'000) : 4000;
        Viewer viewer(machine, SceneRequest{&type, {count, 1, type.parameters}}, {Mode::cpu});
        const double ms = time(viewer, type.substeps);
        bench.add(fmt::format("{}{} {}", is_default ? "" : type.name + ", ", format_count(count), where),
                  {{"ms_per_frame", ms}, {"frames_per_s", 1000 / ms}, {"substeps", type.substeps}},
                  Goal{"frames_per_s", is_default ? 30.0 : 10.0});
    }
    const std::size_t count = bench.count.value_or(1'000'000);
    Viewer viewer(machine, SceneRequest::of_default(count), {Mode::cpu}, {Renderer::splat});
    const double ms = time(viewer, 1);
    bench.add(fmt::format("{} splatted {}", format_count(count), where),
              {{"ms_per_frame", ms}, {"frames_per_s", 1000 / ms}, {"substeps", 1}}, Goal{"frames_per_s", 20});
}

}  // namespace

void bench_cpu(Bench& bench) {
    if (has_display()) {
        GlfwHost window({.size = size, .follow_content_scale = false}, std::nullopt);
        window.set_vsync(false);
        measure_scenes(bench, probe_gl_only(), "in a window", [&](Viewer& viewer, unsigned substeps) {
            return run_window(window, viewer,
                              {.substeps = substeps, .steps = frames * substeps, .show_panels = false})
                .ms_per_frame;
        });
        return;
    }
    const Headless headless({.cuda = false});
    measure_scenes(bench, headless.machine(), "headless", [](Viewer& viewer, unsigned substeps) {
        const GlFramebuffer canvas = make_canvas(size);
        warm_up(viewer, canvas.target());
        const Stopwatch stopwatch;
        for (std::uint64_t i = 0; i < frames; ++i) viewer.frame(substeps, canvas.target());
        viewer.drain();
        return stopwatch.milliseconds() / frames;
    });
}

}  // namespace mote::app
