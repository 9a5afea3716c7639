#pragma once

#include "cli/files.hpp"

namespace mote::app {

/// Works out which buffers and steps `mote diff` compares, and what it reports about the others.
struct DiffPairs {
    /// One buffer at one step.
    struct Side {
        const Series::Track* track = nullptr;
        std::uint64_t step = 0;

        [[nodiscard]] const Series::Entry& entry() const { return track->entries.at(step); }
    };
    struct Pair {
        Side a, b;
    };

    /// The pairs point into `a` and `b`.
    DiffPairs(const OpenedData& a, const OpenedData& b, const DiffOptions& options);
    /// Pairs one buffer at one step, or nothing unless both have saved it.
    DiffPairs(const Series& a, const Series& b, const std::string& buffer, std::uint64_t step);
    DiffPairs() = default;

    std::vector<Pair> pairs;
    bool names_buffers = false;            ///< False if each side has one buffer, whose name says nothing.
    bool is_frame_by_frame = false;        ///< True if the pairs may be of several steps.
    std::vector<std::string> differences;  ///< Has a sentence for each buffer or frame that one side lacks.
    std::vector<std::string> notes;
};

}  // namespace mote::app
