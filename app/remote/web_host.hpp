#pragma once

#include "config/serve_address.hpp"
#include "remote/remote_host.hpp"
#include "remote/web_server.hpp"

namespace mote::app {

/// Shows the window on a web page, for `--serve`.
class WebHost final : public RemoteHost {
public:
    WebHost(const ServeAddress& where, Extent size, std::optional<float> ui_scale);

    /// The first call prints the instructions. It comes once all else has worked.
    std::optional<FrameInput> poll() override;
    [[nodiscard]] std::vector<std::string> prepare_restart() override;

    /// Prints the URL and how to reach it from another machine, unless it has done so already.
    void announce();
    /// The address of the page, with the token that gives control.
    [[nodiscard]] std::string url() const;

private:
    ServeAddress where_;
    Tokens tokens_ = Tokens::inherited_or_new();
    std::optional<WebServer> server_;
    bool is_announced_ = false;
};

}  // namespace mote::app
