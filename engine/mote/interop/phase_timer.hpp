#pragma once

#include <array>
#include <chrono>
#include <cstdint>
#include <optional>
#include <vector>

#include <mote/cuda/stream.hpp>
#include <mote/gl/sync.hpp>
#include <mote/memory/buffer.hpp>

namespace mote {

/// `splat` is the part of drawing that happens while mapped. It is timed apart, and reported under `draw`.
enum class Phase : std::uint8_t { map, kernel, copy, unmap, draw, splat };
inline constexpr std::array phase_names{"map", "kernel", "copy", "unmap", "draw"};

constexpr std::size_t index_of(Phase phase) {
    return static_cast<std::size_t>(phase);
}

/// Milliseconds, indexed by Phase.
using PhaseTimes = std::array<float, phase_names.size()>;

/// Times the phases of frames without ever waiting: marks go into the GPU's queues, and are read some frames
/// later. A frame that finds every slot still in flight goes untimed.
class PhaseTimer {
public:
    enum class Clock : std::uint8_t {
        none,  ///< the phase has no work
        host,
        cuda,
        gl,
        host_or_gl,  ///< whichever takes longer, for work that both have a share in
    };

    /// `shares_gpu` says that OpenGL may still be drawing the last frame on the card. Waiting for that is
    /// no cost of this frame, and is left out of its phases.
    void begin_frame(StreamRef stream, bool shares_gpu);
    void start(Phase phase, Clock clock);
    void stop(Phase phase);
    void end_frame();

    /// The oldest timed frame that the GPU has finished, once each.
    std::optional<PhaseTimes> take_finished();
    /// Forgets the frames in flight.
    void discard();

private:
    struct Interval {
        Clock clock = Clock::none;
        std::chrono::steady_clock::time_point host_start;
        float host_milliseconds = 0;
        std::vector<Event> events;  // start and stop, created at first use
        std::vector<GlTimestamp> timestamps;

        [[nodiscard]] bool uses_gl() const { return clock == Clock::gl || clock == Clock::host_or_gl; }
        [[nodiscard]] bool done() const;
        [[nodiscard]] float milliseconds() const;
    };
    struct Frame {
        std::array<Interval, phase_names.size() + 1> phases;
        bool shares_gpu = false;
        std::vector<GlTimestamp> last_draw_done;

        [[nodiscard]] PhaseTimes times() const;
    };

    Frame& current() { return frames_.at(begun_ % frames_.size()); }

    std::array<Frame, 4> frames_;
    std::size_t begun_ = 0;
    std::size_t taken_ = 0;
    bool timing_ = false;
    StreamRef stream_;
    Buffer<int> scratch_;
};

}  // namespace mote
