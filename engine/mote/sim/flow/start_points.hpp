#pragma once

#include <string>
#include <vector>

#include <mote/core/vector.hpp>
#include <mote/io/table.hpp>

namespace mote::flow {

struct StartPoints {
    std::vector<Vec4> points;
    Vec3 low{};  ///< their bounds
    Vec3 high{};
    std::string remark;  ///< says so if they were moved
};

/// Takes a table's positions. Points keep their coordinates, unless
/// any lies so far out that the fields would throw it away: then all are centred and scaled to fit.
StartPoints read_start_points(const Table& table);

}  // namespace mote::flow
