#pragma once

#include <array>
#include <csignal>

namespace mote::app {

/// While it lasts, Ctrl+C, SIGTERM and SIGHUP only ask the run to end, so that it can write its results. The
/// same signal again ends mote at once.
class Interrupt {
public:
    Interrupt();
    Interrupt(const Interrupt&) = delete;
    Interrupt& operator=(const Interrupt&) = delete;
    ~Interrupt();

    [[nodiscard]] static bool is_awaited();
    [[nodiscard]] static bool has_come();
    /// If one has come, dies of it now, so that a script does not take half a run for a whole one.
    static void pass_on();

private:
    static constexpr std::array signals{SIGINT, SIGTERM, SIGHUP};
    std::array<struct sigaction, signals.size()> usual_actions_{};
};

}  // namespace mote::app
