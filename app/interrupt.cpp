#include "interrupt.hpp"

#include <atomic>
#include <cstdio>

namespace mote::app {
namespace {

std::atomic<int> received;
bool awaited = false;

}  // namespace

Interrupt::Interrupt() {
    awaited = true;
    struct sigaction gently{};
    gently.sa_handler = [](int signal) { received = signal; };
    gently.sa_flags = static_cast<int>(SA_RESETHAND | SA_RESTART);
    for (std::size_t i = 0; i < signals.size(); ++i) {
        sigaction(signals.at(i), nullptr, &usual_actions_.at(i));
        const bool is_under_nohup = signals.at(i) == SIGHUP && usual_actions_.at(i).sa_handler == SIG_IGN;
        if (!is_under_nohup) sigaction(signals.at(i), &gently, nullptr);
    }
}

Interrupt::~Interrupt() {
    awaited = false;
    for (std::size_t i = 0; i < signals.size(); ++i) sigaction(signals.at(i), &usual_actions_.at(i), nullptr);
}

bool Interrupt::is_awaited() {
    return awaited;
}

bool Interrupt::has_come() {
    return received != 0;
}

void Interrupt::pass_on() {
    if (!has_come()) return;
    std::fflush(nullptr);
    std::raise(received);  // its handler was reset when it came
}

}  // namespace mote::app
