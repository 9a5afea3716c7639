#include "bench/slow_link.hpp"

#include <netinet/in.h>
#include <netinet/tcp.h>
#include <poll.h>

#include <array>
#include <cstring>
#include <deque>

#include <mote/core/detail/stopwatch.hpp>
#include <mote/core/error.hpp>

namespace mote::app {
namespace {

sockaddr_in loopback_at(int port) {
    return {.sin_family = AF_INET,
            .sin_port = htons(static_cast<std::uint16_t>(port)),
            .sin_addr = {htonl(INADDR_LOOPBACK)}};
}

/// One direction of the link.
struct Lane {
    struct Packet {
        std::string bytes;
        double arrival;
    };

    int from;
    int to;
    std::deque<Packet> on_the_way;
    double free_at = 0;
};

}  // namespace

SlowLink::SlowLink(int server_port, double bits_per_second, double delay_ms)
    : ms_per_byte_(8000 / bits_per_second),
      delay_ms_(delay_ms),
      listener_(socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0)) {
    sockaddr_in address = loopback_at(0);
    socklen_t size = sizeof address;
    auto* general = reinterpret_cast<sockaddr*>(&address);
    if (bind(listener_.number(), general, size) != 0 || listen(listener_.number(), 1) != 0 ||
        getsockname(listener_.number(), general, &size) != 0)
        throw Error("start the proxy", std::strerror(errno));
    port_ = ntohs(address.sin_port);
    thread_ = std::jthread([this, server_port](const std::stop_token& stop) { run(stop, server_port); });
}

void SlowLink::run(const std::stop_token& stop, int server_port) const {
    const std::stop_callback end_accepting(stop, [this] { shutdown(listener_.number(), SHUT_RDWR); });
    const watching::Descriptor client(accept4(listener_.number(), nullptr, nullptr, SOCK_CLOEXEC));
    const watching::Descriptor server(socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0));
    const sockaddr_in address = loopback_at(server_port);
    if (!client || connect(server.number(), reinterpret_cast<const sockaddr*>(&address), sizeof address) != 0)
        return;

    std::array lanes{Lane{client.number(), server.number()}, Lane{server.number(), client.number()}};
    const int on = 1;
    for (const Lane& lane : lanes) setsockopt(lane.to, IPPROTO_TCP, TCP_NODELAY, &on, sizeof on);
    const Stopwatch clock;
    while (!stop.stop_requested()) {
        std::array<pollfd, 2> sources{{{client.number(), POLLIN}, {server.number(), POLLIN}}};
        poll(sources.data(), sources.size(), 1);
        for (Lane& lane : lanes) {
            std::array<char, 1500> packet{};
            const ssize_t count = recv(lane.from, packet.data(), packet.size(), MSG_DONTWAIT);
            if (count == 0) return;
            const double now = clock.milliseconds();
            if (count > 0) {
                lane.free_at = std::max(lane.free_at, now) + (static_cast<double>(count) * ms_per_byte_);
                lane.on_the_way.push_back(
                    {{packet.data(), static_cast<std::size_t>(count)}, lane.free_at + delay_ms_});
            }
            for (auto& queue = lane.on_the_way; !queue.empty() && queue.front().arrival <= now;
                 queue.pop_front())
                send(lane.to, queue.front().bytes.data(), queue.front().bytes.size(), MSG_NOSIGNAL);
        }
    }
}

}  // namespace mote::app
