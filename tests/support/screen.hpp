#pragma once

#include <optional>

#include <mote/io/png.hpp>

namespace mote::test {

struct Area {
    int x, y, width, height;
};

/// What the X display shows there now, or nothing if there is no display.
std::optional<Image> capture(const Area& area);

}  // namespace mote::test
