#include <mote/interop/phase_timer.hpp>

#include <algorithm>

namespace mote {

bool PhaseTimer::Interval::done() const {
    if (clock == Clock::cuda) return events[1].done();
    return !uses_gl() || timestamps[1].done();
}

float PhaseTimer::Interval::milliseconds() const {
    switch (clock) {
        case Clock::host: return host_milliseconds;
        case Clock::cuda: return events[1].milliseconds_since(events[0]);
        case Clock::gl: return timestamps[1].milliseconds_since(timestamps[0]);
        case Clock::host_or_gl: return std::max(host_milliseconds, timestamps[1].milliseconds_since(timestamps[0]));
        default: return 0;
    }
}

void PhaseTimer::begin_frame(StreamRef stream) {
    stream_ = stream;
    timing_ = begun_ - taken_ < frames_.size();
    if (!timing_) return;
    for (Interval& interval : frames_.at(begun_ % frames_.size())) interval.clock = Clock::none;
}

void PhaseTimer::start(Phase phase, Clock clock) {
    if (!timing_) return;
    Interval& interval = current(phase);
    interval.clock = clock;
    if (clock == Clock::cuda) {
        interval.events.resize(2);
        interval.events[0].record(stream_);
    } else if (interval.uses_gl()) {
        interval.timestamps.resize(2);
        interval.timestamps[0].record();
    }
    interval.host_start = std::chrono::steady_clock::now();
}

void PhaseTimer::stop(Phase phase) {
    if (!timing_) return;
    Interval& interval = current(phase);
    const auto elapsed = std::chrono::steady_clock::now() - interval.host_start;
    interval.host_milliseconds = std::chrono::duration<float, std::milli>(elapsed).count();
    if (interval.clock == Clock::cuda) interval.events[1].record(stream_);
    if (interval.uses_gl()) interval.timestamps[1].record();
}

void PhaseTimer::end_frame() {
    if (timing_) ++begun_;
    timing_ = false;
}

std::optional<PhaseTimes> PhaseTimer::take_finished() {
    if (taken_ == begun_) return std::nullopt;
    const Frame& frame = frames_.at(taken_ % frames_.size());
    // The last phase first, since it is the likeliest to be unfinished.
    if (!std::all_of(frame.rbegin(), frame.rend(), [](const Interval& interval) { return interval.done(); })) return std::nullopt;
    ++taken_;
    PhaseTimes times{};
    std::ranges::transform(frame, times.begin(), &Interval::milliseconds);
    return times;
}

void PhaseTimer::discard() { taken_ = begun_; }

} // namespace mote
