#include "common/interrupt.hpp"

#include <atomic>
#include <cstdio>
#include <ctime>

namespace mote::app {
namespace {

std::atomic<int> received;
std::atomic<double> received_at;
bool awaited = false;

void die_of(int signal) {
    std::signal(signal, SIG_DFL);
    std::raise(signal);
}

/// Records the first signal. One request often arrives twice, since `timeout` and a closing terminal signal
/// both the process and its group. So only a repeat a second or more later ends mote at once.
void on_signal(int signal) {
    timespec clock{};
    clock_gettime(CLOCK_MONOTONIC, &clock);
    const double now = static_cast<double>(clock.tv_sec) + (static_cast<double>(clock.tv_nsec) / 1e9);
    if (double never = 0; received_at.compare_exchange_strong(never, now)) {
        received = signal;
    } else if ((signal == SIGINT || signal == SIGTERM) && now - received_at >= 1) {
        die_of(signal);
    }
}

}  // namespace

Interrupt::Interrupt() {
    awaited = true;
    struct sigaction gently{};
    gently.sa_handler = on_signal;
    gently.sa_flags = SA_RESTART;
    for (std::size_t i = 0; i < signals.size(); ++i) {
        sigaction(signals.at(i), nullptr, &usual_actions_.at(i));
        // A signal that the parent ignored stays ignored, as under nohup, except for SIGINT and SIGTERM.
        const bool is_ignored = usual_actions_.at(i).sa_handler == SIG_IGN;
        if (!is_ignored || signals.at(i) == SIGINT || signals.at(i) == SIGTERM)
            sigaction(signals.at(i), &gently, nullptr);
    }
}

Interrupt::~Interrupt() {
    awaited = false;
    for (std::size_t i = 0; i < signals.size(); ++i) sigaction(signals.at(i), &usual_actions_.at(i), nullptr);
}

bool Interrupt::is_installed() {
    return awaited;
}

bool Interrupt::was_received() {
    return received != 0;
}

void Interrupt::reraise() {
    if (!was_received()) return;
    std::fflush(nullptr);
    die_of(received);
}

}  // namespace mote::app
