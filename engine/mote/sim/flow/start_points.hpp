#pragma once

#include <string>
#include <vector>

#include <mote/core/vector.hpp>
#include <mote/io/npy.hpp>

namespace mote::flow {

struct StartPoints {
    std::vector<Vec4> points;
    Vec3 low{};  ///< their bounds
    Vec3 high{};
    std::string remark;  ///< says so if they were moved
};

/// Reads an N×3 or N×4 array; a fourth column gives way to the speed. Points keep their coordinates, unless
/// any lies so far out that the fields would throw it away: then all are centred and scaled to fit.
StartPoints read_start_points(const NpyArray& array);

}  // namespace mote::flow
