#include "remote/web_server.hpp"

#include <libwebsockets.h>

#include <mote/core/error.hpp>

#include "remote/web_page.hpp"

namespace mote::app {

/// The state of one WebSocket.
struct WebServer::Socket {
    struct CloseFrame {
        lws_close_status status;
        std::string reason;
    };

    std::string incoming;  // the pieces of a message so far
    std::optional<CloseFrame> close_frame;

    std::mutex mutex;
    std::deque<std::string> outgoing;  // each with the room that libwebsockets needs in front
    bool is_overrun = false;

    std::optional<Tabs::Tab> tab;  // this is last, since its sender uses the members above

    void queue(const std::string& update) {
        const std::scoped_lock lock(mutex);
        // Only a client that confirms updates without reading them can make so many wait.
        is_overrun = is_overrun || outgoing.size() > 20;
        if (!is_overrun) outgoing.push_back(std::string(LWS_PRE, '\0') + update);
    }

    void end(lws* connection, lws_close_status status, const std::string& reason) {
        tab.reset();
        if (!close_frame) close_frame = CloseFrame{status, reason};
        lws_callback_on_writable(connection);
        lws_set_timeout(connection, PENDING_TIMEOUT_USER_OK, 1);  // in case it takes no more bytes
    }
};

/// Hands the events of libwebsockets to the server. A result other than 0 closes the connection.
struct WebServerCallback {
    static int call(lws* connection, lws_callback_reasons reason, void* /*session*/, void* data,
                    std::size_t size) try {
        auto& server = *static_cast<WebServer*>(lws_context_user(lws_get_context(connection)));
        const auto* text = static_cast<const char*>(data);
        switch (reason) {
            case LWS_CALLBACK_HTTP:
                if (role_of_request(connection, server.tokens_)) {
                    answer_with_page(connection, {text, size});
                } else {
                    answer_with_refusal(connection);
                }
                return -1;
            case LWS_CALLBACK_HTTP_CONFIRM_UPGRADE:
                if (strcasecmp(text, "websocket") == 0 && role_of_request(connection, server.tokens_))
                    return 0;
                answer_with_refusal(connection);
                return -1;
            case LWS_CALLBACK_ESTABLISHED: return server.open(connection) ? 0 : -1;
            case LWS_CALLBACK_RECEIVE: return server.receive(connection, {text, size}) ? 0 : -1;
            case LWS_CALLBACK_SERVER_WRITEABLE: return server.write_next(connection) ? 0 : -1;
            case LWS_CALLBACK_EVENT_WAIT_CANCELLED: server.ask_for_turns_to_write(); return 0;
            case LWS_CALLBACK_CLOSED:
            case LWS_CALLBACK_WSI_DESTROY: server.sockets_.erase(connection); return 0;
            default: return 0;
        }
    } catch (const std::exception&) {
        return -1;
    }
};

WebServer::WebServer(Tabs& tabs, Tokens tokens, const std::string& address, int port)
    : tabs_(tabs), tokens_(std::move(tokens)), context_(nullptr, lws_context_destroy) {
    static const std::array protocols{
        lws_protocols{.name = "mote", .callback = WebServerCallback::call, .tx_packet_size = 1 << 20},
        lws_protocols{}};
    static const lws_retry_bo_t idle_policy{.secs_since_valid_ping = limits::silent_seconds / 2,
                                            .secs_since_valid_hangup = limits::silent_seconds};
    lws_context_creation_info settings{};
    settings.iface = address.c_str();
    settings.port = port;
    settings.protocols = protocols.data();
    settings.user = this;
    settings.uid = settings.gid = static_cast<decltype(settings.gid)>(-1);  // it stays the same user's
    settings.options = LWS_SERVER_OPTION_FAIL_UPON_UNABLE_TO_BIND;
    if (address.find(':') == std::string::npos) settings.options |= LWS_SERVER_OPTION_DISABLE_IPV6;
    settings.fd_limit_per_thread = limits::connections;
    settings.timeout_secs = settings.timeout_secs_ah_idle = limits::request_seconds;
    // Browsers send the cookies of every program on this host, such as Jupyter's.
    settings.max_http_header_data2 = 32'768;
    settings.retry_and_idle_policy = &idle_policy;

    lws_set_log_level(0, nullptr);
    context_.reset(lws_create_context(&settings));
    lws_vhost* listener = context_ ? lws_get_vhost_by_name(context_.get(), "default") : nullptr;
    port_ = listener != nullptr ? lws_get_vhost_listen_port(listener) : 0;
    if (port_ <= 0)
        throw Error(fmt::format("listen on port {} of {}", port, address),
                    "the port is taken or reserved, or the address is not this machine's; --serve 0 takes a "
                    "free port");
    thread_ = std::jthread([this](const std::stop_token& stop) { serve(stop); });
}

WebServer::~WebServer() = default;

void WebServer::serve(const std::stop_token& stop) {
    const std::stop_callback wake(stop, [this] { lws_cancel_service(context_.get()); });
    while (!stop.stop_requested() && lws_service(context_.get(), 0) >= 0) {
    }
    for (const auto& [connection, socket] : sockets_)
        socket->end(connection, LWS_CLOSE_STATUS_NORMAL, "mote has ended.");
    // The library may send a close frame only in a later turn, so this waits until those sockets have gone.
    while (std::ranges::any_of(sockets_, [](const auto& each) { return !each.second->tab; }) &&
           lws_service(context_.get(), 0) >= 0) {
    }
    sockets_.clear();
}

bool WebServer::open(lws* connection) {
    const std::optional<Tabs::Role> role = role_of_request(connection, tokens_);
    if (!role) return false;
    Socket& socket = *(sockets_[connection] = std::make_unique<Socket>());
    try {
        const Json greeting =
            role == Tabs::Role::controls ? Json{{"watch_token", tokens_.for_watching}} : Json::object();
        socket.tab.emplace(tabs_, *role, greeting, [this, &socket](const std::string& update) {
            socket.queue(update);
            lws_cancel_service(context_.get());  // this alone may be called from another thread
        });
    } catch (const InputError& error) {
        socket.end(connection, LWS_CLOSE_STATUS_POLICY_VIOLATION, "mote " + error.summary() + '.');
    }
    return true;
}

bool WebServer::receive(lws* connection, std::string_view piece) {
    Socket& socket = *sockets_.at(connection);
    if (!socket.tab) return true;
    try {
        // A message that is too long is refused as soon as it announces its length.
        const std::size_t to_come = lws_remaining_packet_payload(connection);
        if (to_come > limits::message_bytes ||
            socket.incoming.size() + piece.size() + to_come > limits::message_bytes)
            throw InputError("read a message",
                             fmt::format("it has more than {} bytes", limits::message_bytes));
        socket.incoming += piece;
        if (lws_is_final_fragment(connection) != 0 && to_come == 0)
            socket.tab->receive(std::exchange(socket.incoming, {}));
    } catch (const InputError& error) {
        socket.end(connection, LWS_CLOSE_STATUS_POLICY_VIOLATION, "mote " + error.summary() + '.');
    }
    return true;
}

bool WebServer::write_next(lws* connection) {
    Socket& socket = *sockets_.at(connection);
    if (std::optional<Socket::CloseFrame> close_frame = std::exchange(socket.close_frame, std::nullopt)) {
        lws_close_reason(connection, close_frame->status,
                         reinterpret_cast<unsigned char*>(close_frame->reason.data()),
                         std::min<std::size_t>(close_frame->reason.size(), 120));
        return false;
    }
    std::unique_lock lock(socket.mutex);
    if (socket.outgoing.empty()) return true;
    std::string bytes = std::move(socket.outgoing.front());
    socket.outgoing.pop_front();
    if (!socket.outgoing.empty()) lws_callback_on_writable(connection);
    lock.unlock();
    // The library keeps what the system does not take at once, and gives no further turn until that is sent.
    return lws_write(connection, reinterpret_cast<unsigned char*>(bytes.data()) + LWS_PRE,
                     bytes.size() - LWS_PRE, LWS_WRITE_BINARY) >= 0;
}

void WebServer::ask_for_turns_to_write() {
    for (const auto& [connection, socket] : sockets_) {
        std::unique_lock lock(socket->mutex);
        const bool is_overrun = socket->is_overrun;
        if (!socket->outgoing.empty()) lws_callback_on_writable(connection);
        lock.unlock();
        if (is_overrun && socket->tab)
            socket->end(connection, LWS_CLOSE_STATUS_POLICY_VIOLATION, "The updates were not read.");
    }
}

}  // namespace mote::app
