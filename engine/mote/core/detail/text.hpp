#pragma once

#include <locale>
#include <sstream>
#include <string>

namespace mote::detail {

/// Joins its arguments into a message. It spares the installed libraries a dependency on fmt.
template <class... Parts>
std::string text(const Parts&... parts) {
    std::ostringstream out;
    out.imbue(std::locale::classic());
    (out << ... << parts);
    return out.str();
}

}  // namespace mote::detail
