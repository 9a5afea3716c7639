#pragma once

#include <array>
#include <csignal>

namespace mote::app {

/// Catches the signals that terminals and batch systems send, for as long as it exists. They then only ask
/// the run to end, so that it can write its results. Ctrl+C or SIGTERM again, a second or more later, ends
/// mote at once.
class Interrupt {
public:
    Interrupt();
    Interrupt(const Interrupt&) = delete;
    Interrupt& operator=(const Interrupt&) = delete;
    ~Interrupt();

    [[nodiscard]] static bool is_installed();
    [[nodiscard]] static bool was_received();
    /// Ends the process with the signal that was caught, if any, so that a script does not mistake an
    /// interrupted run for a complete one.
    static void reraise();

private:
    static constexpr std::array signals{SIGINT, SIGTERM, SIGHUP, SIGXCPU, SIGUSR1, SIGUSR2};
    std::array<struct sigaction, signals.size()> usual_actions_{};
};

}  // namespace mote::app
