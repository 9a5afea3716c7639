#include "remote/update.hpp"

#include <cstring>

namespace mote::app {

std::string with_length(std::string_view bytes) {
    const auto length = static_cast<std::uint32_t>(bytes.size());
    return std::string(reinterpret_cast<const char*>(&length), sizeof length).append(bytes);
}

std::string Update::to_bytes() const {
    Json whole = header;
    whole["patches"] = Json::array();
    for (const auto& [part, is_lossless, bytes] : patches) {
        whole["patches"].push_back({{"x", part.left},
                                    {"y", part.top},
                                    {"width", part.width()},
                                    {"height", part.height()},
                                    {"type", is_lossless ? "image/png" : "image/jpeg"},
                                    {"bytes", bytes.size()}});
    }
    // The title may hold a name from the user's data, which need not be UTF-8.
    std::string bytes = with_length(json_line(whole));
    for (const Patch& patch : patches) bytes += patch.bytes;
    return bytes;
}

Update Update::from_bytes(std::string_view bytes) {
    const auto take = [&](std::size_t count) {
        return std::exchange(bytes, bytes.substr(count)).substr(0, count);
    };
    std::uint32_t length = 0;
    std::memcpy(&length, take(sizeof length).data(), sizeof length);
    Update update{Json::parse(take(length))};
    for (const Json& patch : update.header["patches"]) {
        const int x = patch["x"];
        const int y = patch["y"];
        update.patches.push_back({{x, y, x + patch["width"].get<int>(), y + patch["height"].get<int>()},
                                  patch["type"] == "image/png",
                                  std::string(take(patch["bytes"]))});
    }
    return update;
}

}  // namespace mote::app
