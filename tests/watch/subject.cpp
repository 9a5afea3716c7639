// The program that the tests watch, for behaviour that only shows from outside a process: environment
// variables, exits and fatal signals. Its argument selects a scenario.
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cfenv>
#include <cmath>
#include <csignal>
#include <iostream>
#include <thread>

#include <mote/watch/watch.hpp>

#include "watch/specimens.hpp"

namespace {

/// Watches four small buffers at full speed. Buffer "a" goes bad at step 150.
void watch_small_buffers() {
    for (std::uint64_t step = 0; step < 200; ++step) {
        std::vector<mote::test::Stamp> data = mote::test::stamps(step, mote::test::small_count);
        for (const char* name : {"b", "c", "d"}) mote::watch(name, data);
        if (step >= 150) data[77].value = NAN;
        mote::watch("a", data);
    }
}

/// Watches points and their stamps. From the step in the variable BUG_AT on, one point is out of place, but
/// only in the rank that BUG_RANK names, if that is set.
void watch_points(std::uint64_t steps, std::size_t count) {
    const auto number_in = [](const char* name, std::uint64_t otherwise) {
        const char* text = std::getenv(name);
        return text != nullptr ? std::stoull(text) : otherwise;
    };
    const std::uint64_t rank = number_in("OMPI_COMM_WORLD_RANK", number_in("RANK", 0));
    const std::uint64_t bug_at = rank == number_in("BUG_RANK", rank) ? number_in("BUG_AT", steps) : steps;
    std::vector<mote::Vec3> points(count);
    for (std::uint64_t step = 0; step < steps; ++step) {
        for (std::size_t index = 0; index < count; ++index)
            points[index] = mote::test::stamped_point(step, index);
        if (step >= bug_at) points[77].x += 1000;
        mote::watch("positions", points);
        mote::watch("stamps", mote::test::stamps(step, count));
        std::this_thread::sleep_for(std::chrono::microseconds(200));
    }
}

}  // namespace

int main(int count, char** words) try {
    const std::string scenario = count > 1 ? words[1] : "";
    if (scenario.starts_with("gpu-")) return mote::test::run_on_gpu(scenario);
    if (scenario == "live") watch_points(UINT64_MAX, mote::test::subject_count);
    if (scenario == "points") {
        watch_points(40, 1000);
        return 0;
    }
    if (scenario == "small-buffers") {
        watch_small_buffers();
        return 0;
    }
    if (scenario == "uncaught") std::thread(watch_small_buffers).join();
    if (scenario == "trapping") feenableexcept(FE_INVALID);
    if (scenario == "interrupted") {
        std::signal(SIGALRM, [](int) { std::exit(0); });  // NOLINT(bugprone-signal-handler): as programs do
        ualarm(100'000, 0);
        const std::vector<float> large(4'000'000);
        while (true) mote::watch("large", large);
    }
    if (scenario == "small-disk") {
        const rlimit limit{100'000, 100'000};
        setrlimit(RLIMIT_FSIZE, &limit);
    }
    for (std::uint64_t step = 0; step < 20 || scenario == "endless"; ++step) {
        std::vector<mote::test::Stamp> data = mote::test::stamps(step, mote::test::subject_count);
        if (step >= 13 && scenario != "endless") data[77].value = NAN;
        mote::watch("stamps", data);
        if (scenario == "fork" && step == 5) {
            if (fork() == 0) return 0;
            wait(nullptr);
        }
    }
    std::cout << "done\n";
    return 0;
} catch (const mote::WatchError& error) {
    std::cout << "caught " << error.buffer() << ' ' << error.step() << ' ' << error.index() << '\n';
    return 1;
}
