#pragma once

#include "config/serve_address.hpp"
#include "remote/remote_host.hpp"
#include "remote/web_server.hpp"

namespace mote::app {

/// Shows the window on a web page, for `--serve`.
class WebHost final : public RemoteHost {
public:
    WebHost(const ServeAddress& where, Extent size, std::optional<float> ui_scale);

    /// Prints the URL, and how to reach it from another machine.
    void announce() const override;
    [[nodiscard]] std::vector<std::string> prepare_restart() override;

    /// The address of the page, with the token that gives control.
    [[nodiscard]] std::string url() const;
    [[nodiscard]] int port() const { return where_.port.value_or(0); }
    [[nodiscard]] const Tokens& tokens() const { return tokens_; }

private:
    ServeAddress where_;
    Tokens tokens_ = Tokens::inherited_or_new();
    std::optional<WebServer> server_;
};

}  // namespace mote::app
