#pragma once

// Finds where two runs of a watched program part, from their logs of calls.

#include <mote/io/series.hpp>

namespace mote {

struct FirstDifferenceRequest {
    /// With a tolerance, calls whose checksums differ still agree if their summaries do.
    double absolute = 0;
    double relative = 0;
    std::optional<std::string> buffer;  ///< The only buffer to compare.
    std::uint64_t first_step = 0;
};

struct FirstDifference {
    struct Found {
        std::uint64_t step = 0;
        std::string buffer;
        std::string reason;             ///< Such as "the mean of x is 1 and 2".
        bool is_step_repeated = false;  ///< If so, a snapshot of that step may be from another of its calls.
    };
    std::optional<Found> found;
    std::size_t calls_compared = 0;
    std::vector<std::string> notes;  ///< They say what only one of the runs has.
};

/// Whether a series has a recording with a log of calls.
bool has_call_logs(const Series& series);

/// Returns the first call that differs. Among ranks, that is the one with the lowest step.
FirstDifference first_difference(const Series& a, const Series& b,
                                 const FirstDifferenceRequest& request = {});

}  // namespace mote
