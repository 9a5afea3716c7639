#include "remote/web_page.hpp"

#include <libwebsockets.h>

#include <mote/io/embedded.hpp>

namespace mote::app {
namespace {

std::string header_of(lws* connection, lws_token_indexes header) {
    std::string text(static_cast<std::size_t>(lws_hdr_total_length(connection, header)) + 1, '\0');
    const int length = lws_hdr_copy(connection, text.data(), static_cast<int>(text.size()), header);
    return length < 0 ? "unreadable" : text.substr(0, static_cast<std::size_t>(length));
}

/// Returns the page, with its script in place of the reference to it.
std::string whole_page() {
    constexpr std::string_view reference = R"(<script src="view.js">)";
    std::string page(embedded_file("assets/remote/page.html"));
    return page.replace(page.find(reference), reference.size(),
                        fmt::format("<script>\n{}", embedded_file("assets/remote/view.js")));
}

void answer(lws* connection, std::string_view status, std::string_view type, std::string_view body) {
    // The address holds the token, so no cache may keep it and no other site may see it. The page may load
    // nothing, and may not be put in another page's frame.
    std::string bytes =
        std::string(LWS_PRE, '\0') +
        fmt::format(
            "HTTP/1.1 {}\r\nContent-Type: {}; charset=utf-8\r\nContent-Length: {}\r\n"
            "Connection: close\r\nCache-Control: no-store\r\nReferrer-Policy: no-referrer\r\n"
            "X-Content-Type-Options: nosniff\r\n"
            "Content-Security-Policy: default-src 'none'; script-src 'unsafe-inline'; "
            "style-src 'unsafe-inline'; img-src data:; connect-src 'self'; frame-ancestors 'none'\r\n"
            "\r\n{}",
            status, type, body.size(), body);
    lws_write(connection, reinterpret_cast<unsigned char*>(bytes.data()) + LWS_PRE, bytes.size() - LWS_PRE,
              LWS_WRITE_HTTP);
}

}  // namespace

std::optional<Tabs::Role> role_of_request(lws* connection, const Tokens& tokens) {
    if (!is_own_origin(header_of(connection, WSI_TOKEN_ORIGIN), header_of(connection, WSI_TOKEN_HOST)))
        return std::nullopt;
    std::array<char, 256> room{};
    const char* token = lws_get_urlarg_by_name(connection, "token=", room.data(), room.size());
    return tokens.role_of(token != nullptr ? token : "");
}

void answer_with_page(lws* connection, std::string_view path) {
    if (path == "/") {
        answer(connection, "200 OK", "text/html", whole_page());
    } else {
        answer(connection, "404 Not Found", "text/plain", "mote serves one page, and no files.\n");
    }
}

void answer_with_refusal(lws* connection) {
    answer(connection, "403 Forbidden", "text/plain",
           "Open the whole address that mote has printed, with its token. Each run of mote has a new one.\n");
}

}  // namespace mote::app
