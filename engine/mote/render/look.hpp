#pragma once

namespace mote {

/// What the viewer may adjust.
struct Look {
    float exposure = 0;  ///< in stops
    float sprite_size = 1;
    float bloom = 0.35F;  ///< for points of light; 0 skips its passes
    float relief = 1;     ///< for spheres: shadows in hollows, and light on slopes; 0 skips them
};

}  // namespace mote
