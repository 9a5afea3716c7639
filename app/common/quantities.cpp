#include "common/quantities.hpp"

#include <fmt/core.h>

#include <mote/core/error.hpp>
#include <mote/render/view_settings.hpp>
#include <mote/sim/parameters.hpp>

namespace mote::app {

float parse_trails(std::string_view text) {
    return static_cast<float>(Parameter::number("trails", 0, 0, max_trail_half_life, "").parse(text));
}

Extent parse_extent(std::string_view text) {
    constexpr std::uint64_t longest_side = 16384;  // OpenGL 4.5 guarantees this size
    const std::size_t cross = text.find_first_of("xX");
    if (cross == std::string_view::npos)
        throw InputError(fmt::format("use '{}' as a size", text), "write it as 1920x1080");
    return {static_cast<int>(parse_whole("the width", text.substr(0, cross), 1, longest_side)),
            static_cast<int>(parse_whole("the height", text.substr(cross + 1), 1, longest_side))};
}

}  // namespace mote::app
