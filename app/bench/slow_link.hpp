#pragma once

#include <thread>

#include <mote/watch/descriptor.hpp>

namespace mote::app {

/// A proxy on this machine that passes one TCP connection on as a slow network would. Its queues have no
/// limit, so a sender that does not pace itself builds up a delay.
class SlowLink {
public:
    /// The rate and the delay apply to each direction.
    SlowLink(int server_port, double bits_per_second, double delay_ms);

    [[nodiscard]] int port() const { return port_; }

private:
    void run(const std::stop_token& stop, int server_port) const;

    double ms_per_byte_;
    double delay_ms_;
    watching::Descriptor listener_;
    int port_ = 0;
    std::jthread thread_;
};

}  // namespace mote::app
