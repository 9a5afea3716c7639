#pragma once

// The HTTP part of the web server: it checks each request, and answers with the one page that there is.

#include "remote/access.hpp"

struct lws;

namespace mote::app {

/// Returns what the token of a connection's request allows. It is nothing if the request is from another
/// origin.
std::optional<Tabs::Role> role_of_request(lws* connection, const Tokens& tokens);

/// Answers with the page, and that only at the path "/".
void answer_with_page(lws* connection, std::string_view path);
/// Answers that the token is missing or wrong, or the origin foreign.
void answer_with_refusal(lws* connection);

}  // namespace mote::app
