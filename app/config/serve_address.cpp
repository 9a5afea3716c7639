#include "config/serve_address.hpp"

#include <arpa/inet.h>
#include <fmt/core.h>

#include <mote/core/error.hpp>

#include "common/quantities.hpp"

namespace mote::app {

ServeAddress ServeAddress::parse(const std::string& port, const std::optional<std::string>& address) {
    ServeAddress parsed;
    if (port != automatic) parsed.port = static_cast<int>(parse_whole("the port", port, 0, 65'535));
    if (!address || address == "localhost") return parsed;
    in6_addr bytes{};
    if (inet_pton(AF_INET, address->c_str(), &bytes) != 1 &&
        inet_pton(AF_INET6, address->c_str(), &bytes) != 1)
        throw InputError(fmt::format("listen at '{}'", *address),
                         "give one of this machine's addresses in numbers, or 0.0.0.0 for all of them");
    parsed.address = *address;
    return parsed;
}

}  // namespace mote::app
