// Measures `--serve`: the real window with its panels, and a client on other threads of this process.
#include <fmt/core.h>

#include <future>
#include <random>

#include "bench/resident_memory.hpp"
#include "bench/slow_link.hpp"
#include "bench/suites.hpp"
#include "bench/timed_tab.hpp"
#include "common/quantities.hpp"
#include "remote/web_host.hpp"
#include "ui/controls.hpp"
#include "window/window_loop.hpp"

namespace mote::app {
namespace {

constexpr Extent served_size{1920, 1080};

/// The figures of a stretch of time.
struct Stretch {
    double frames_per_second = 0;
    double megabits_per_second = 0;
    std::vector<double> delays;  ///< From each input to its frame, in milliseconds and in order of time.
};

double quantile_of(std::vector<double> values, double share) {
    std::ranges::sort(values);
    return values.at(static_cast<std::size_t>(share * static_cast<double>(values.size() - 1)));
}

/// Turns the wheel to and fro, at random moments so that they do not keep step with the frames.
Stretch zoom_for(TimedTab& tab, double seconds) {
    std::minstd_rand random(1);  // NOLINT(bugprone-random-generator-seed): each run should be alike
    const TimedTab::Totals before = tab.totals();
    const Stopwatch stopwatch;
    std::vector<double> delays;
    for (double notches = 0.2; stopwatch.milliseconds() < 1000 * seconds; notches = -notches) {
        std::this_thread::sleep_for(std::chrono::microseconds(random() % 100'000));
        delays.push_back(tab.time_answer_to({{"type", "wheel"}, {"x", 0}, {"y", notches}}));
    }
    const double taken = stopwatch.milliseconds() / 1000;
    const TimedTab::Totals after = tab.totals();
    return {(after.frames - before.frames) / taken, (after.bytes - before.bytes) * 8e-6 / taken, delays};
}

void add_stretch(Bench& bench, const std::string& name, const Stretch& stretch, double least_frames,
                 double most_ms) {
    bench.add(name,
              {{"frames_per_s", stretch.frames_per_second}, {"Mbit_per_s", stretch.megabits_per_second}},
              Goal{"frames_per_s", least_frames});
    bench.add(name + ", input to frame",
              {{"median_ms", quantile_of(stretch.delays, 0.5)},
               {"p95_ms", quantile_of(stretch.delays, 0.95)},
               {"most_ms", quantile_of(stretch.delays, 1)}},
              Goal{"p95_ms", most_ms, true});
}

void measure_links(Bench& bench, const WebHost& host, const std::string& count) {
    const double seconds = bench.seconds.value_or(20);
    const auto settle = [&](TimedTab& tab) {
        tab.time_answer_to({{"type", "pointer"}, {"x", 0.6}, {"y", 0.5}});
        zoom_for(tab, std::min(seconds, 3.0));
    };
    {
        TimedTab tab(host.port(), host.tokens().for_control, served_size);
        settle(tab);
        add_stretch(bench, count + " over loopback", zoom_for(tab, std::min(seconds, 10.0)), 60, 50);
    }
    const SlowLink link(host.port(), 10e6, 50);
    TimedTab tab(link.port(), host.tokens().for_control, served_size);
    settle(tab);
    // Memory that is free, and that the allocator merely keeps, should not count.
    const auto resident_mib = [] { return malloc_trim(0), status_bytes("VmRSS:") / (1 << 20); };
    const double memory_before = resident_mib();
    const Stretch slow = zoom_for(tab, seconds);
    const std::string name = count + " over 10 Mbit/s";
    add_stretch(bench, name, slow, 15, 250);
    const auto fifth = std::max<std::ptrdiff_t>(std::ssize(slow.delays) / 5, 1);
    bench.add(fmt::format("{}, first and last fifth of {:g} s", name, seconds),
              {{"first_ms", quantile_of({slow.delays.begin(), slow.delays.begin() + fifth}, 0.5)},
               {"last_ms", quantile_of({slow.delays.end() - fifth, slow.delays.end()}, 0.5)},
               {"memory_growth_MiB", resident_mib() - memory_before}});
}

}  // namespace

void bench_serve(Bench& bench) {
    WebHost host({.port = 0}, served_size, std::nullopt);
    const Machine machine = probe_machine();
    bench.use(machine);
    const std::size_t count = bench.count.value_or(machine.device ? 100'000'000 : 200'000);
    Viewer viewer(machine, SceneRequest::of_default(count), {machine.best_mode(true)},
                  {.mode_was_named = false});
    std::future<void> client =
        std::async(std::launch::async, [&] { measure_links(bench, host, format_count(count)); });
    run_window(host, viewer, {.before_frame = [&](Controls& controls) {
                   controls.quit = client.wait_for(std::chrono::seconds(0)) == std::future_status::ready;
               }});
    client.get();
}

}  // namespace mote::app
