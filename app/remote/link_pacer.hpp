#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>

namespace mote::app {

/// Decides when a tab's next update may be sent, and how large it should be.
///
/// Waiting for each confirmation would waste a round trip, and not waiting would fill the link's queues. So
/// this estimates the round trip and the rate from the confirmations, and lets an update start just as the
/// link will have finished with those before it. All times are in milliseconds.
class LinkPacer {
public:
    /// Notes an update with that many bytes of patches, and returns its number.
    std::uint32_t add_sent(std::size_t bytes, double now);
    /// Notes that the tab has drawn an update. A number that is not awaited is ignored.
    void confirm(std::uint32_t number, double now);

    /// Returns how long to wait before asking again, or at most zero if an update may be sent.
    [[nodiscard]] double time_to_wait(double now) const;
    /// The size at which an update takes 40 ms of the link, which leaves room for some 20 in a second.
    [[nodiscard]] std::size_t byte_budget() const;
    /// Whether an update has gone unconfirmed for so long that the tab has probably gone.
    [[nodiscard]] bool has_stalled(double now) const {
        return !unconfirmed_.empty() && now - unconfirmed_.front().time > 10'000;
    }
    /// Whether an update without patches is due. Only those measure the round trip alone.
    [[nodiscard]] bool wants_probe(double now) const { return now >= next_probe_; }

private:
    struct Sent {
        std::uint32_t number;
        std::size_t bytes;
        double time;
    };

    [[nodiscard]] double round_trip() const;

    std::deque<Sent> unconfirmed_;
    std::uint32_t last_number_ = 0;
    double last_confirmation_ = 0;
    std::deque<double> round_trips_;  // of the last few probes
    double next_probe_ = 0;
    // The rate is the ratio of these sums, in which older updates fade. It starts at 10 Mbit/s.
    double recent_bytes_ = 50'000;
    double recent_time_ = 40;
};

}  // namespace mote::app
