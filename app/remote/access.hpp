#pragma once

// Decides who may connect to the web server.

#include <optional>
#include <string>
#include <string_view>

#include "remote/tabs.hpp"

namespace mote::app {

/// The two secrets that a link may hold, each of 128 random bits in hexadecimal.
struct Tokens {
    std::string for_control;
    std::string for_watching;

    /// Makes new ones, unless the process before this one has handed its own on.
    static Tokens inherited_or_new();
    /// Leaves them for the process that replaces this one, so that open tabs find it. They go through the
    /// environment, which unlike the arguments no other user can read.
    void hand_on() const;

    /// Returns what a token allows, if anything. The time that it takes does not depend on how much is right.
    [[nodiscard]] std::optional<Tabs::Role> role_of(std::string_view token) const;
};

/// Whether a request comes from mote's own page, given its Origin and Host headers. A browser always names
/// the origin of a WebSocket, so a request without one is not from another site's page.
bool is_own_origin(std::string_view origin, std::string_view host);

}  // namespace mote::app
