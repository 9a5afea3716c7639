#pragma once

#include <functional>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include <mote/interop/probe.hpp>
#include <mote/sim/scene.hpp>

#include "common/timed_run.hpp"

namespace mote::app {

/// A goal is the bound that one figure should reach. A missed goal is reported, but is not an error.
struct Goal {
    std::string figure;
    double bound = 0;
    bool is_ceiling = false;
};

/// Holds the figures that one case of a suite measured, and its goal if it has one.
struct BenchRow {
    std::string name;
    std::vector<std::pair<std::string, double>> figures;
    std::optional<Goal> goal;
    std::string skipped;  ///< Why the case could not be measured, if it was skipped.

    [[nodiscard]] bool goal_met() const;
};

/// Holds one run of a benchmark suite: its options, the hardware that it ran on, and its rows of results.
struct Bench {
    Bench(std::string suite_name, std::optional<std::size_t> count_given)
        : suite(std::move(suite_name)), count(count_given) {}

    /// Records the names of the GPU and the OpenGL renderer. Throws if the placement `needed` cannot work
    /// there.
    void use(const Machine& machine, const std::optional<Placement>& needed = {});
    void add(std::string name, std::vector<std::pair<std::string, double>> figures,
             std::optional<Goal> goal = {});
    void skip(std::string name, std::string reason);
    /// Returns the particle counts to measure: the one that the user gave, or else `usual`.
    [[nodiscard]] std::vector<std::size_t> counts(const std::vector<std::size_t>& usual) const {
        return count ? std::vector{*count} : usual;
    }

    std::string suite;
    std::optional<std::size_t> count;
    std::optional<double> seconds;  ///< How long the user wants `serve` to measure its slow link.
    std::string gpu;
    std::string opengl;
    std::vector<BenchRow> rows;
};

/// Calls each measurement for several rounds, after one warm-up round, and returns the median of each. They
/// alternate, and the order is reversed in every other round, so that neither a drift nor a periodic cost in
/// the driver favours one.
std::vector<double> median_times(const std::vector<std::function<double()>>& measurements, int rounds);

/// Takes `steps` steps with nothing drawn, and returns the milliseconds for each. A blow-up throws, because
/// halted steps would look like fast ones.
double time_whole_run(Viewer& viewer, std::uint64_t steps);

void print_table(const Bench& bench);
void print_json(const std::vector<Bench>& benches);
void print_csv(const std::vector<Bench>& benches);

}  // namespace mote::app
