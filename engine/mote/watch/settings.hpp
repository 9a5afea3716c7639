#pragma once

// Reads the watcher's settings from the environment.

#include <filesystem>
#include <functional>

#include <mote/watch/condition.hpp>
#include <mote/watch/watch.hpp>

namespace mote::watching {

/// The place of a process in a job that mpirun, Slurm or torchrun has started.
struct Rank {
    std::uint64_t number = 0;
    std::uint64_t size = 0;
    std::string job;  ///< the same in all ranks of a job; empty if the launcher gives no name

    /// Returns nothing if the process is alone.
    static std::optional<Rank> from_environment();
    [[nodiscard]] std::string folder_name() const { return "rank-" + std::to_string(number); }
};

/// The values of the MOTE_WATCH environment variables.
struct Settings {
    bool is_on = true;
    std::filesystem::path folder;  ///< empty for a new temporary one
    std::uint64_t every = 1;       ///< the number of calls for each snapshot; 0 for no snapshots
    std::size_t disk_bytes = std::size_t{2} << 30;
    std::size_t memory_bytes = std::size_t{2} << 30;
    ConditionList conditions;
    std::optional<Then> then;
    std::optional<bool> blocking;
    std::optional<bool> keep_all;
    /// The first and the last of the steps that are saved in any case.
    std::optional<std::pair<std::uint64_t, std::uint64_t>> wanted_steps;
    std::filesystem::path against;  ///< the recording of a good run, or empty
    bool waits_for_a_viewer = false;
    std::optional<Rank> rank;
    /// True if calls return during a pause, and their caller waits. Python does, so that Ctrl+C reaches it.
    bool leaves_pauses_to_the_caller = false;

    /// Reads the variables. An invalid value is reported through `warn`, and its setting keeps the default.
    static Settings from_environment(const std::function<void(const std::string&)>& warn);

    /// Returns a call's options, overridden by the variables that are set.
    [[nodiscard]] WatchOptions applied_to(std::string_view name, WatchOptions options) const;
    [[nodiscard]] bool wants(std::uint64_t step) const {
        return wanted_steps && step >= wanted_steps->first && step <= wanted_steps->second;
    }
};

}  // namespace mote::watching
