#pragma once

#include <fmt/core.h>
#include <nlohmann/json.hpp>

namespace mote::app {

using Json = nlohmann::ordered_json;

/// Formats a JSON object as mote prints it. Invalid UTF-8 is replaced, since names from users' files may
/// contain it.
inline std::string json_text(const Json& object) {
    return object.dump(2, ' ', false, Json::error_handler_t::replace) + '\n';
}

/// Formats a JSON value in the same way, but on one line and without a line end.
inline std::string json_line(const Json& value) {
    return value.dump(-1, ' ', false, Json::error_handler_t::replace);
}

inline void print_object(const Json& object) {
    fmt::print("{}", json_text(object));
}

}  // namespace mote::app
