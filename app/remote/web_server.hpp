#pragma once

#include <map>

#include "remote/access.hpp"

struct lws;
struct lws_context;

namespace mote::app {

/// Serves the page, and makes a tab of each WebSocket that shows a token. One thread serves all connections
/// without ever waiting for one, so none can hold up another.
class WebServer {
public:
    /// Listens at a numeric address. With the port 0, the system chooses a free one.
    WebServer(Tabs& tabs, Tokens tokens, const std::string& address, int port);
    WebServer(const WebServer&) = delete;
    WebServer& operator=(const WebServer&) = delete;
    /// Tells the tabs that mote has ended.
    ~WebServer();

    [[nodiscard]] int port() const { return port_; }

private:
    struct Socket;
    friend struct WebServerCallback;

    void serve(const std::stop_token& stop);
    // Each of these returns whether the connection stays open.
    bool open(lws* connection);
    bool receive(lws* connection, std::string_view piece);
    bool write_next(lws* connection);
    void ask_for_turns_to_write();

    Tabs& tabs_;
    Tokens tokens_;
    // After construction, only the thread uses these.
    std::map<lws*, std::unique_ptr<Socket>> sockets_;
    std::unique_ptr<lws_context, void (*)(lws_context*)> context_;
    int port_ = 0;
    std::jthread thread_;
};

}  // namespace mote::app
