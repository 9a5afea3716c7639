#include "remote/link_pacer.hpp"

#include <algorithm>

namespace mote::app {

std::uint32_t LinkPacer::add_sent(std::size_t bytes, double now) {
    constexpr double probe_interval = 2000;
    if (bytes == 0) next_probe_ = now + probe_interval;
    unconfirmed_.push_back({++last_number_, bytes, now});
    return last_number_;
}

void LinkPacer::confirm(std::uint32_t number, double now) {
    const auto found = std::ranges::find(unconfirmed_, number, &Sent::number);
    if (found == unconfirmed_.end()) return;
    const Sent sent = *found;
    unconfirmed_.erase(unconfirmed_.begin(), found + 1);

    // In a small update, the time for the bytes is lost among the link's irregularities.
    constexpr std::size_t least_timed_bytes = 4000;
    if (sent.bytes == 0) {
        round_trips_.push_back(now - sent.time);
        if (round_trips_.size() > 8) round_trips_.pop_front();
    } else if (sent.bytes >= least_timed_bytes) {
        // The link was free for this update after one round trip, or else once it had finished the one
        // before.
        const double taken = now - std::max(sent.time + round_trip(), last_confirmation_);
        constexpr double fading = 0.8;
        recent_bytes_ = (fading * recent_bytes_) + static_cast<double>(sent.bytes);
        recent_time_ = (fading * recent_time_) + std::max(taken, 0.1);
    }
    last_confirmation_ = now;
}

double LinkPacer::time_to_wait(double now) const {
    if (unconfirmed_.empty()) return 0;
    // However small the updates are, a link that has stalled gets only those of one round trip.
    constexpr double frame_time = 16;
    if (static_cast<double>(unconfirmed_.size()) >= std::min(3 + (round_trip() / frame_time), 16.0))
        return 1000;

    // Work out when the last confirmation should arrive. A tenth is added to each time, so that queues drain.
    double expected = last_confirmation_;
    for (const Sent& sent : unconfirmed_) {
        const double on_link = 1.1 * static_cast<double>(sent.bytes) * recent_time_ / recent_bytes_;
        expected = std::max(std::max(expected, sent.time + round_trip()) + on_link, now);
    }
    return expected - round_trip() - now;
}

std::size_t LinkPacer::byte_budget() const {
    return static_cast<std::size_t>(std::clamp(40 * recent_bytes_ / recent_time_, 10e3, 10e6));
}

double LinkPacer::round_trip() const {
    return round_trips_.empty() ? 0 : std::ranges::min(round_trips_);
}

}  // namespace mote::app
