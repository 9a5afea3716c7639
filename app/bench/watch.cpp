#include <ctime>
#include <fstream>

#include <mote/cuda/copy.hpp>
#include <mote/watch/watcher.hpp>

#include "bench/suites.hpp"
#include "bench/temporary_file.hpp"
#include "common/headless.hpp"

namespace mote::app {
namespace {

/// Times a call of `watch` while watching is off. It uses the real entry point, which nothing else in this
/// program calls.
double nanoseconds_when_off() {
    setenv("MOTE_WATCH", "off", 1);
    constexpr int calls = 1'000'000;
    const std::array<float, 4> data{};
    return median_times({[&] {
                            const Stopwatch stopwatch;
                            for (int i = 0; i < calls; ++i) watch("positions", data.data(), data.size());
                            return stopwatch.milliseconds() * 1e6 / calls;
                        }},
                        9)
        .front();
}

/// Times calls of the watcher on one device buffer, beside a plain copy of that buffer.
class Timings {
public:
    explicit Timings(std::size_t count) : data_(count, device_memory()), other_(count, device_memory()) {
        data_.fill({1.5F, -2, 3, 0.25F});
    }

    /// Returns three times in milliseconds: a call and a copy in the stream, and the call on the host.
    std::array<double, 3> of(std::uint64_t every, const WatchOptions& options) {
        const TemporaryFolder folder;
        std::string trouble;
        watching::Watcher watcher(
            {.folder = folder.path, .every = every, .memory_bytes = 8 * data_.size_bytes()},
            [&](const std::string& words) {
                if (!words.starts_with("to see")) trouble = words;
            });
        // A snapshot is taken only while the disk keeps up, so each one is allowed to finish.
        const int calls = every == 0 ? 20 : 1;
        double on_host = 0;
        const auto call = [&] {
            const Stopwatch stopwatch;
            watcher.take("data", detail::watched(data_), stream_, options);
            on_host = stopwatch.milliseconds();
        };
        const auto times = median_times(
            {[&] {
                 const double ms = in_stream(calls, call);
                 watcher.flush();
                 return ms;
             },
             [&] { return in_stream(calls, [&] { copy(other_.view(), data_.view(), stream_); }); }},
            every == 0 ? 15 : 5);
        if (!trouble.empty()) throw Error("measure watch", trouble);
        return {times[0], times[1], on_host};
    }

private:
    double in_stream(int calls, const std::function<void()>& work) {
        start_.record(stream_);
        for (int i = 0; i < calls; ++i) work();
        stop_.record(stream_);
        stop_.synchronize();
        return stop_.milliseconds_since(start_) / static_cast<float>(calls);
    }

    Buffer<Vec4> data_;
    Buffer<Vec4> other_;
    Stream stream_;
    Event start_;
    Event stop_;
};

double bytes_written() {
    std::ifstream counters("/proc/self/io");
    double bytes = NAN;
    for (std::string word; counters >> word && word != "wchar:";) {
    }
    counters >> bytes;
    return bytes;
}

/// Watches a small host buffer for many steps, with a snapshot of every hundredth. Returns the seconds of CPU
/// time that all threads took, and the bytes that they wrote.
std::array<double, 2> cost_of_a_run(std::size_t steps) {
    const TemporaryFolder folder;
    const std::vector<Vec4> data(64, {1.5F, -2, 3, 0.25F});
    const double bytes_before = bytes_written();
    const std::clock_t start = std::clock();
    watching::Watcher watcher({.folder = folder.path, .every = 100}, [](const std::string&) {});
    for (std::size_t step = 0; step < steps; ++step)
        watcher.take("data", detail::watched(data), {}, {.keep_all = true});
    watcher.flush();
    return {static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC, bytes_written() - bytes_before};
}

void measure_long_run(Bench& bench) {
    constexpr std::size_t steps = 1'000'000;
    const std::array<double, 2> tenth = cost_of_a_run(steps / 10);
    const std::array<double, 2> whole = cost_of_a_run(steps);
    bench.add("1M steps",
              {{"cpu_s", whole[0]},
               {"mb_written", whole[1] / 1e6},
               {"cpu_over_tenth", whole[0] / tenth[0]},
               {"bytes_over_tenth", whole[1] / tenth[1]}},
              Goal{"cpu_over_tenth", 12, true});
}

}  // namespace

void bench_watch(Bench& bench) {
    const Headless headless({.opengl = false});
    bench.use(headless.machine());
    bench.add("off", {{"ns_per_call", nanoseconds_when_off()}}, Goal{"ns_per_call", 100, true});
    if (const auto problem = headless.machine().problem_with({Mode::device, false})) {
        measure_long_run(bench);
        bench.skip("on the GPU", problem->cause);
        return;
    }
    Timings timings(bench.count.value_or((std::size_t{256} << 20) / sizeof(Vec4)));
    const auto add = [&](const char* name, const std::array<double, 3>& ms, Goal goal) {
        bench.add(name,
                  {{"stream_ms", ms[0]}, {"copy_ms", ms[1]}, {"ratio", ms[0] / ms[1]}, {"host_ms", ms[2]}},
                  std::move(goal));
    };
    add("NaN or infinity", timings.of(0, {}), {"ratio", 1.3, true});
    for (const char* filter : {"x > 100", "length(x, y, z) > 100"})
        add(filter, timings.of(0, {.condition = filter}), {"ratio", 1.3, true});
    add("snapshot", timings.of(1, {.condition = ""}), {"stream_ms", 1, true});
    add("snapshot and condition", timings.of(1, {}), {"stream_ms", 1, true});
    measure_long_run(bench);
    bench_live_view(bench);
}

}  // namespace mote::app
