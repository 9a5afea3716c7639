#pragma once

namespace mote {

/// The size of a window or picture, in pixels.
struct Extent {
    int width = 0;
    int height = 0;

    friend bool operator==(const Extent&, const Extent&) = default;
};

}  // namespace mote
