#include <fmt/core.h>
#include <nlohmann/json.hpp>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>

#include <cstring>

#include <mote/io/manifest.hpp>
#include <mote/watch/link_protocol.hpp>

namespace mote {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Field, name, type, offset)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Layout, fields, stride)

namespace watching::message {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Hello, protocol, gpus)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Next, from, pauses, resumes, released)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Break, conditions)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Status, is_paused, conditions, problem, is_refused)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Buffer, name, layout, step, count, shape, memory_id, memory_bytes, gpu)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Step, step, pauses, is_addition)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Sets::Set, name, fields, words)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Sets, sets)

}  // namespace watching::message

namespace watching {
namespace {

constexpr std::size_t max_message_bytes = 192 << 10;

/// The address of the socket of a recording's program. It has no length if the folder has no marker.
struct SocketAddress {
    explicit SocketAddress(const std::filesystem::path& folder) {
        struct stat marker{};
        if (stat((folder / Manifest::watch_marker).c_str(), &marker) != 0) return;
        // A name that begins with a zero byte is in Linux's abstract namespace.
        const std::string name =
            '\0' + fmt::format("mote-watch-{:x}-{:x}-{:x}.{:x}", marker.st_dev, marker.st_ino,
                               marker.st_mtim.tv_sec, marker.st_mtim.tv_nsec);
        std::memcpy(&address.sun_path, name.data(), name.size());
        length = static_cast<socklen_t>(offsetof(sockaddr_un, sun_path) + name.size());
    }
    [[nodiscard]] const sockaddr* get() const { return reinterpret_cast<const sockaddr*>(&address); }

    sockaddr_un address{.sun_family = AF_UNIX};
    socklen_t length = 0;
};

bool limit_waiting_to_send(const Descriptor& socket) {
    const timeval limit{.tv_sec = 3};
    return setsockopt(socket.number(), SOL_SOCKET, SO_SNDTIMEO, &limit, sizeof limit) == 0;
}

bool is_of_this_user(const Descriptor& socket) {
    ucred peer{};
    socklen_t length = sizeof peer;
    return getsockopt(socket.number(), SOL_SOCKET, SO_PEERCRED, &peer, &length) == 0 && peer.uid == geteuid();
}

/// A message's text, with room for one descriptor beside it.
struct Packet {
    explicit Packet(std::string contents) : text(std::move(contents)) {}
    Packet(const Packet&) = delete;
    Packet& operator=(const Packet&) = delete;
    ~Packet() = default;

    /// Takes over the descriptor that a received packet has brought, if there is one.
    Descriptor take_descriptor() {
        int number = -1;
        if (const cmsghdr* first = CMSG_FIRSTHDR(&header); first != nullptr && first->cmsg_type == SCM_RIGHTS)
            std::memcpy(&number, CMSG_DATA(first), sizeof number);
        return Descriptor(number);
    }

    std::string text;
    iovec part{text.data(), text.size()};
    alignas(cmsghdr) std::array<char, CMSG_SPACE(sizeof(int))> control{};
    msghdr header{
        .msg_iov = &part, .msg_iovlen = 1, .msg_control = control.data(), .msg_controllen = control.size()};
};

/// Reads the kind of message that has that index in `message::Any`.
template <std::size_t Index = 0>
message::Any message_from(std::size_t kind, const nlohmann::json& members) {
    using Kind = std::variant_alternative_t<Index, message::Any>;
    if constexpr (Index + 1 < std::variant_size_v<message::Any>) {
        if (kind != Index) return message_from<Index + 1>(kind, members);
    }
    if constexpr (std::is_empty_v<Kind>) {
        return Kind{};
    } else {
        return members.get<Kind>();
    }
}

}  // namespace

Descriptor listen_for_viewers(const std::filesystem::path& folder) {
    const SocketAddress address(folder);
    Descriptor listener(socket(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC | SOCK_NONBLOCK, 0));
    const bool listens = listener && address.length > 0 &&
                         bind(listener.number(), address.get(), address.length) == 0 &&
                         listen(listener.number(), 8) == 0;
    return listens ? std::move(listener) : Descriptor();
}

Descriptor accept_viewer(const Descriptor& listener) {
    Descriptor viewer(accept4(listener.number(), nullptr, nullptr, SOCK_CLOEXEC));
    return viewer && is_of_this_user(viewer) && limit_waiting_to_send(viewer) ? std::move(viewer)
                                                                              : Descriptor();
}

Descriptor connect_to_program(const std::filesystem::path& folder) {
    const SocketAddress address(folder);
    Descriptor program(socket(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0));
    const bool is_connected = program && address.length > 0 && limit_waiting_to_send(program) &&
                              connect(program.number(), address.get(), address.length) == 0;
    return is_connected && is_of_this_user(program) ? std::move(program) : Descriptor();
}

bool send_message(const Descriptor& socket, const message::Any& message, int attached) {
    nlohmann::json members = nlohmann::json::object();
    std::visit(
        [&]<class Kind>(const Kind& kind) {
            if constexpr (!std::is_empty_v<Kind>) members = kind;
        },
        message);
    members["kind"] = message.index();
    Packet packet(members.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace));
    if (attached >= 0) {
        cmsghdr* control = CMSG_FIRSTHDR(&packet.header);
        *control = {.cmsg_len = CMSG_LEN(sizeof attached), .cmsg_level = SOL_SOCKET, .cmsg_type = SCM_RIGHTS};
        std::memcpy(CMSG_DATA(control), &attached, sizeof attached);
    } else {
        packet.header.msg_controllen = 0;
    }
    return packet.text.size() <= max_message_bytes &&
           sendmsg(socket.number(), &packet.header, MSG_NOSIGNAL) >= 0;
}

std::optional<Received> receive_message(const Descriptor& socket) try {
    const auto next_size = [&] { return recv(socket.number(), nullptr, 0, MSG_PEEK | MSG_TRUNC); };
    ssize_t waiting = next_size();
    // If the other process left something unread, that is reported once, ahead of its own last messages.
    if (waiting < 0 && errno == ECONNRESET) waiting = next_size();
    if (waiting <= 0 || std::cmp_greater(waiting, max_message_bytes)) return std::nullopt;
    Packet packet(std::string(static_cast<std::size_t>(waiting), ' '));
    if (recvmsg(socket.number(), &packet.header, MSG_CMSG_CLOEXEC) != waiting) return std::nullopt;
    Received received{.attached = packet.take_descriptor()};
    const nlohmann::json members = nlohmann::json::parse(packet.text);
    received.message = message_from(members.at("kind"), members);
    return received;
} catch (const nlohmann::json::exception&) {
    return std::nullopt;
}

void send_all(const Descriptor& socket, std::span<const std::byte> bytes) {
    while (!bytes.empty()) {
        const ssize_t count =
            TEMP_FAILURE_RETRY(send(socket.number(), bytes.data(), bytes.size(), MSG_NOSIGNAL));
        if (count < 0) return;
        bytes = bytes.subspan(static_cast<std::size_t>(count));
    }
}

Descriptor receive_descriptor(const Descriptor& socket) {
    Packet packet(" ");
    return recvmsg(socket.number(), &packet.header, MSG_CMSG_CLOEXEC) == 1 ? packet.take_descriptor()
                                                                           : Descriptor();
}

}  // namespace watching
}  // namespace mote
