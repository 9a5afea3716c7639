#include "bench/suites.hpp"
#include "desktop/desktop.hpp"
#include "headless.hpp"
#include "quantities.hpp"
#include "timed_run.hpp"

namespace mote::app {

void bench_cpu(Bench& bench) {
    constexpr Extent size{1280, 720};
    constexpr std::uint64_t frames = 200;
    const SceneSettings settings = flow_settings(bench.count.value_or(20'000));
    const auto record = [&](const char* where, double ms_per_frame) {
        bench.add(format_count(settings.count) + where,
                  {{"ms_per_frame", ms_per_frame}, {"frames_per_s", 1000 / ms_per_frame}},
                  Goal{"frames_per_s", 30});
    };

    if (has_display()) {
        Window window({.size = size, .follow_content_scale = false});
        window.set_vsync(false);
        Visualizer visualizer(probe_gl_only(), scene_types().front(), settings, {Mode::cpu});
        bench.use(visualizer.machine());
        record(" in a window",
               run_desktop(window, visualizer, {.steps = frames, .show_panels = false}).ms_per_frame);
    } else {
        const Headless headless({.cuda = false});
        bench.use(headless.machine(), Placement{Mode::cpu});
        Visualizer visualizer(headless.machine(), scene_types().front(), settings, {Mode::cpu});
        const GlFramebuffer canvas = make_canvas(size);
        warm_up(visualizer, canvas.target());
        record(" headless", time_frames(visualizer, frames, canvas.target()));
    }
}

}  // namespace mote::app
