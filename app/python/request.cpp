#include "python/request.hpp"

#include <poll.h>
#include <sys/socket.h>

#include <mote/core/error.hpp>
#include <mote/watch/link_protocol.hpp>

namespace mote::app {

std::optional<Request> Request::receive(const watching::Descriptor& requests) {
    Request request;
    request.socket_ = watching::receive_descriptor(requests);
    if (!request.socket_) return std::nullopt;
    std::string line;
    std::array<char, 4096> piece{};
    while (!line.ends_with('\n')) {
        const ssize_t count = read(request.socket_.number(), piece.data(), piece.size());
        if (count <= 0) break;
        line.append(piece.data(), static_cast<std::size_t>(count));
    }
    // A request that was cut short asks for nothing.
    request.members = line.ends_with('\n') ? Json::parse(line) : Json::object();
    return request;
}

bool Request::is_abandoned() const {
    pollfd state{socket_.number(), POLLRDHUP};
    return poll(&state, 1, 0) > 0;
}

void Request::answer(const Json& object) const {
    const std::string line = json_line(object) + '\n';
    append(std::as_bytes(std::span(line)));
}

void Request::append(std::span<const std::byte> bytes) const {
    watching::send_all(socket_, bytes);
}

void Request::refuse(const std::exception& failure) const {
    const auto* error = dynamic_cast<const Error*>(&failure);
    const char* kind = dynamic_cast<const InputError*>(&failure) != nullptr ? "ValueError" : "RuntimeError";
    if (dynamic_cast<const AllocationError*>(&failure) != nullptr ||
        dynamic_cast<const std::bad_alloc*>(&failure) != nullptr)
        kind = "MemoryError";
    answer({{"error", error != nullptr ? error->summary() : failure.what()}, {"kind", kind}});
}

std::filesystem::path path_from(const Json& bytes) {
    const auto letters = bytes.get<std::vector<unsigned char>>();
    return std::string(letters.begin(), letters.end());
}

}  // namespace mote::app
