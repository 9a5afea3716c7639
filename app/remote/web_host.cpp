#include "remote/web_host.hpp"

#include <sys/utsname.h>

#include <mote/core/error.hpp>

#include "common/standard_streams.hpp"

namespace mote::app {
namespace {

std::string machine_name() {
    utsname names{};
    uname(&names);
    return names.nodename;
}

/// Returns an address as URLs and ssh write it.
std::string with_brackets(const std::string& address) {
    return address.find(':') == std::string::npos ? address : '[' + address + ']';
}

}  // namespace

WebHost::WebHost(const ServeAddress& where, Extent size, std::optional<float> ui_scale)
    : RemoteHost(size, ui_scale), where_(where) {
    const auto listen = [&](int wanted) {
        where_.port = server_.emplace(tabs(), tokens_, where.address, wanted).port();
    };
    try {
        listen(where.port.value_or(ServeAddress::usual_port));
    } catch (const Error&) {
        if (where.port) throw;
        listen(0);
    }
}

std::vector<std::string> WebHost::prepare_restart() {
    tokens_.hand_on();
    return {fmt::format("--serve={}", port()), "--listen=" + where_.address};
}

void WebHost::announce() const {
    std::string text = fmt::format("mote: to see the window, open {}\n", url());
    if (where_.is_loopback()) {
        const char* user = std::getenv("USER");
        text += fmt::format("mote: from another machine, first run there: ssh -L {0}:{1}:{0} {2}{3}\n",
                            port(), with_brackets(where_.address),
                            user != nullptr ? fmt::format("{}@", user) : "", machine_name());
    } else {
        text +=
            "mote: warning: other machines can connect, and nothing is encrypted. Whoever sees the token can "
            "read "
            "and write your files through the window. Without --listen, ssh protects it.\n";
    }
    write_message(text);
}

std::string WebHost::url() const {
    return fmt::format("http://{}:{}/?token={}",
                       where_.is_every_address() ? machine_name() : with_brackets(where_.address), port(),
                       tokens_.for_control);
}

}  // namespace mote::app
