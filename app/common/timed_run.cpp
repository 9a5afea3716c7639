#include "common/timed_run.hpp"

#include <algorithm>

#include "common/interrupt.hpp"

namespace mote::app {

void warm_up(Viewer& viewer, const Target& target) {
    viewer.frame(0, target);
    static_cast<void>(viewer.kernels());  // CUDA loads a kernel when it is first asked about
    viewer.drain();
}

bool must_end(const Viewer& viewer) {
    return viewer.workspace.blow_up() || viewer.debugger.stop() || Interrupt::was_received();
}

double time_frames(Viewer& viewer, std::uint64_t frames, const std::function<void()>& run_frame) {
    if (frames == 0) return 0;
    const Stopwatch stopwatch;
    std::uint64_t done = 0;
    // A signal has to wait for all the work that is queued. If one is expected, queue only about a tenth of a
    // second at a time.
    std::uint64_t batch = Interrupt::is_installed() ? 1 : frames;
    do {
        const Stopwatch of_batch;
        for (const std::uint64_t end = std::min(done + batch, frames); done < end && !must_end(viewer);
             ++done)
            run_frame();
        viewer.drain();
        if (of_batch.milliseconds() < 100) batch *= 2;
    } while (done < frames && !must_end(viewer));
    return stopwatch.milliseconds() / static_cast<double>(std::max<std::uint64_t>(done, 1));
}

double time_steps(Viewer& viewer, std::uint64_t steps, const Target& target) {
    return time_frames(viewer, steps, [&] { viewer.frame(1, target); });
}

}  // namespace mote::app
