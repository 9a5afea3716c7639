#pragma once

#include <optional>
#include <string>

namespace mote::app {

struct BenchOptions {
    std::optional<std::string> suite;
    std::optional<std::string> count;
    std::optional<std::string> seconds;
    bool json = false;
    bool csv = false;
};

std::string bench_suite_names();

void bench(const BenchOptions& options);

}  // namespace mote::app
