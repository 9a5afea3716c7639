#pragma once

#include <algorithm>
#include <atomic>
#include <mutex>
#include <optional>
#include <utility>
#include <vector>

#include <mote/io/manifest.hpp>
#include <mote/watch/call.hpp>

namespace mote::watching {

class Channel;

/// What the channels tell their Watcher about findings, so that it can save every other name too.
struct Findings {
    /// A finding for whose steps the other names have yet to be saved.
    struct PendingSave {
        const Channel* channel;  ///< null if nothing is to be saved, and the kept copies are only to be freed
        std::uint64_t round;
        std::uint64_t step;
        std::optional<std::uint64_t> step_before;
    };

    /// A finding that has been saved and printed, for a caller that wants more than its message.
    struct Details {
        Manifest::Finding finding;
        Label label;
        std::string sentence;
        Then then;
    };

    void add(Details details) {
        const std::scoped_lock lock(mutex_);
        details_.push_back(std::move(details));
        has_details = true;
    }

    /// Removes and returns the details so far, in the order of the calls at fault.
    std::vector<Details> take_details() {
        const std::scoped_lock lock(mutex_);
        has_details = false;
        std::ranges::sort(details_, {}, [](const Details& each) { return each.label.order; });
        return std::exchange(details_, {});
    }

    void add(const PendingSave& pending) {
        const std::scoped_lock lock(mutex_);
        pending_saves_.push_back(pending);
        has_pending_saves = has_any = true;
    }

    /// Removes and returns the findings for which the other names have not been saved, the earliest first.
    std::vector<PendingSave> take_pending_saves() {
        const std::scoped_lock lock(mutex_);
        has_pending_saves = false;
        std::ranges::sort(pending_saves_, {}, &PendingSave::round);
        return std::exchange(pending_saves_, {});
    }

    std::atomic<bool> has_pending_saves = false;
    std::atomic<bool> has_details = false;
    std::atomic<bool> has_any = false;
    std::atomic<bool> has_differed = false;  ///< only the first difference from the good run is a finding
    /// The other names have been saved for the findings up to this round.
    std::atomic<std::uint64_t> saved_round = 0;

private:
    std::mutex mutex_;
    std::vector<PendingSave> pending_saves_;
    std::vector<Details> details_;
};

}  // namespace mote::watching
