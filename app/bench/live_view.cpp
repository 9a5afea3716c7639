// Measures the viewing of another process's GPU buffer, and what that costs the process.
#include <fmt/core.h>
#include <spawn.h>
#include <sys/prctl.h>
#include <sys/wait.h>

#include <csignal>

#include <mote/cuda/copy.hpp>
#include <mote/render/canvas.hpp>
#include <mote/sim/random.hpp>
#include <mote/sources/file_source.hpp>
#include <mote/viewer/playback.hpp>
#include <mote/watch/watcher.hpp>

#include "bench/suites.hpp"
#include "bench/temporary_file.hpp"
#include "common/headless.hpp"

namespace mote::app {
namespace {

/// The watched program's step, which keeps the GPU's memory busy for about 10 ms.
class BusyStep {
public:
    explicit BusyStep(std::size_t count) : points(count, device_memory()), other_(count, device_memory()) {
        std::vector<Vec4> cube(count);
        Random random(1, 1);
        for (Vec4& point : cube)
            point = {random.centred(), random.centred(), random.centred(), random.uniform()};
        points.upload(cube);
        copies_ = std::clamp(static_cast<int>(std::lround(10 / milliseconds_of(20))), 1, 2000);
    }

    void take() {
        for (int i = 0; i < copies_; ++i) copy(other_.view(), points.view(), stream);
    }
    double milliseconds_of(int steps) {
        const Stopwatch stopwatch;
        for (int i = 0; i < steps; ++i) take();
        stream.synchronize();
        return stopwatch.milliseconds() / steps;
    }

    Buffer<Vec4> points;
    Stream stream;

private:
    Buffer<Vec4> other_;
    int copies_ = 1;
};

/// Another process of mote, which is killed when this is destroyed.
class WatchedProcess {
public:
    WatchedProcess(const std::filesystem::path& folder, std::size_t count) {
        std::array<std::string, 5> words{"mote", "bench", watched_program_suite, "-n", std::to_string(count)};
        std::array<char*, 6> arguments{};
        std::ranges::transform(words, arguments.begin(), [](std::string& word) { return word.data(); });
        setenv("MOTE_WATCH_DIR", folder.c_str(), 1);
        unsetenv("MOTE_WATCH");
        const int code = posix_spawn(&id_, "/proc/self/exe", nullptr, nullptr, arguments.data(), environ);
        unsetenv("MOTE_WATCH_DIR");
        if (code != 0) throw Error("start the program to watch", std::strerror(code));
    }
    WatchedProcess(const WatchedProcess&) = delete;
    WatchedProcess& operator=(const WatchedProcess&) = delete;
    ~WatchedProcess() {
        kill(id_, SIGKILL);
        waitpid(id_, nullptr, 0);
    }

private:
    pid_t id_ = 0;
};

std::uint64_t last_logged_step(const std::filesystem::path& folder) {
    if (!CallLog::is_in(folder)) return 0;
    const CallLog log(folder);
    return log.calls().empty() ? 0 : log.calls().begin()->second.back().step;
}

/// Returns the milliseconds that the watched program takes for a step while `meanwhile` is called for 5
/// seconds.
double step_ms_during(const std::filesystem::path& folder, const std::function<void()>& meanwhile) {
    const std::uint64_t first = last_logged_step(folder);
    const Stopwatch stopwatch;
    while (stopwatch.milliseconds() < 5000) meanwhile();
    return stopwatch.milliseconds() / static_cast<double>(last_logged_step(folder) - first);
}

void measure_live_view(Bench& bench, const Machine& machine, std::size_t count) {
    const double alone_ms = BusyStep(count).milliseconds_of(100);
    const TemporaryFolder folder;
    const WatchedProcess process(folder.path, count);
    const auto rest = [] { std::this_thread::sleep_for(std::chrono::milliseconds(20)); };
    for (const Stopwatch waited; last_logged_step(folder.path) < 10; rest()) {
        if (waited.milliseconds() > 60'000)
            throw Error("measure the live view", "the program to watch did not start");
    }
    const double watched_ms = step_ms_during(folder.path, rest);

    const GlFramebuffer canvas = make_canvas({1920, 1080});
    Viewer viewer(machine, read_paths({folder.path}), {machine.best_mode(true)}, {.mode_was_named = false});
    Playback playback(viewer);
    double frames = 0;
    double new_steps = 0;
    double frames_from_gpu = 0;
    auto due = std::chrono::steady_clock::now();
    const auto show_frame = [&] {
        const auto& source = dynamic_cast<const FileSource&>(viewer.workspace.source());
        const std::uint64_t step = source.step_number();
        playback.update();
        viewer.display.camera().orbit(0.01F, 0);
        viewer.frame(0, canvas.target());
        viewer.drain();
        ++frames;
        new_steps += source.step_number() != step ? 1 : 0;
        frames_from_gpu += source.origin() == FileSource::Origin::gpu ? 1 : 0;
        // The frames keep to the pace of a 60 Hz screen.
        std::this_thread::sleep_until(due += std::chrono::microseconds(16'600));
    };
    for (int i = 0; i < 60; ++i) show_frame();
    frames = new_steps = frames_from_gpu = 0;
    due = std::chrono::steady_clock::now();
    const Stopwatch stopwatch;
    const double viewed_ms = step_ms_during(folder.path, show_frame);
    const double seconds = stopwatch.milliseconds() / 1000;

    const std::string name = format_count(count) + " points live";
    bench.add(name,
              {{"frames_per_s", frames / seconds},
               {"new_steps_per_s", new_steps / seconds},
               {"share_on_gpu", frames_from_gpu / frames}},
              Goal{"frames_per_s", 60});
    bench.add(name + ", the program",
              {{"step_ms", alone_ms},
               {"watched_ms", watched_ms},
               {"viewed_ms", viewed_ms},
               {"ratio", viewed_ms / alone_ms}},
              Goal{"ratio", 1.25, true});
}

}  // namespace

void run_watched_program(std::size_t count) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);  // it ends with the benchmark, however that ends
    const auto ignore = [](const std::string&) {};
    watching::Watcher watcher({.folder = watching::Settings::from_environment(ignore).folder, .every = 0},
                              ignore);
    BusyStep step(count);
    for (const Stopwatch age; age.milliseconds() < 120'000;) {
        step.take();
        watcher.take("positions", detail::watched(step.points), step.stream);
    }
}

void bench_live_view(Bench& bench) try {
    const Headless headless;
    bench.use(headless.machine(), Placement{Mode::device});
    measure_live_view(bench, headless.machine(), bench.count.value_or(100'000'000));
} catch (const Error& error) {
    bench.skip("live", error.summary());
}

}  // namespace mote::app
