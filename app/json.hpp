#pragma once

#include <fmt/core.h>
#include <nlohmann/json.hpp>

namespace mote::app {

using Json = nlohmann::ordered_json;

/// To standard output. Names from users' files need not be UTF-8.
inline void print_object(const Json& object) {
    fmt::print("{}\n", object.dump(2, ' ', false, Json::error_handler_t::replace));
}

}  // namespace mote::app
