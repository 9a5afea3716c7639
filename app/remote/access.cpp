#include "remote/access.hpp"

#include <fmt/ranges.h>
#include <libwebsockets.h>
#include <unistd.h>

#include <array>
#include <cstring>

#include <mote/core/error.hpp>

namespace mote::app {
namespace {

constexpr std::size_t token_length = 32;
constexpr const char* inherited_tokens = "MOTE_INHERITED_TOKENS";

std::string new_token() {
    std::array<unsigned char, token_length / 2> bytes{};
    if (getentropy(bytes.data(), bytes.size()) != 0) throw Error("make a token", std::strerror(errno));
    return fmt::format("{:02x}", fmt::join(bytes, ""));
}

}  // namespace

Tokens Tokens::inherited_or_new() {
    const char* variable = std::getenv(inherited_tokens);
    const std::string both = variable != nullptr ? variable : "";
    unsetenv(inherited_tokens);
    if (both.size() != 2 * token_length) return {new_token(), new_token()};
    return {both.substr(0, token_length), both.substr(token_length)};
}

void Tokens::hand_on() const {
    setenv(inherited_tokens, (for_control + for_watching).c_str(), 1);
}

std::optional<Tabs::Role> Tokens::role_of(std::string_view token) const {
    if (token.size() != token_length) return std::nullopt;
    if (lws_timingsafe_bcmp(token.data(), for_control.data(), token_length) == 0) return Tabs::Role::controls;
    if (lws_timingsafe_bcmp(token.data(), for_watching.data(), token_length) == 0) return Tabs::Role::watches;
    return std::nullopt;
}

bool is_own_origin(std::string_view origin, std::string_view host) {
    // A proxy may have added TLS.
    return origin.empty() || origin == fmt::format("http://{}", host) ||
           origin == fmt::format("https://{}", host);
}

}  // namespace mote::app
