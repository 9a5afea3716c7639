#pragma once

#include <optional>
#include <string>

namespace mote::app {

/// Where `--serve` listens.
struct ServeAddress {
    /// mote takes this port if it is free, so that the same ssh command serves from run to run.
    static constexpr int usual_port = 8642;
    /// What `--serve` stands for if no port follows it.
    static constexpr const char* automatic = "auto";

    /// Parses the values of `--serve` and `--listen`.
    static ServeAddress parse(const std::string& port, const std::optional<std::string>& address);

    /// Whether only this machine can connect.
    [[nodiscard]] bool is_loopback() const { return address.starts_with("127.") || address == "::1"; }
    [[nodiscard]] bool is_every_address() const { return address == "0.0.0.0" || address == "::"; }

    std::string address = "127.0.0.1";
    std::optional<int> port;  ///< 0 is any free one. Without one, it is the usual port or else any.
};

}  // namespace mote::app
