// A program to watch, for what can only be seen from outside: the environment, exits and deaths.
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cfenv>
#include <cmath>
#include <csignal>
#include <iostream>

#include <mote/watch/watch.hpp>

#include "watch/specimens.hpp"

int main(int count, char** words) try {
    const std::string scenario = count > 1 ? words[1] : "";
    if (scenario.starts_with("gpu-")) return mote::test::run_on_gpu(scenario);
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
