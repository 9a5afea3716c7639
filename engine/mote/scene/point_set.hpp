#pragma once

#include <algorithm>
#include <optional>
#include <string>
#include <vector>

#include <mote/core/vector.hpp>
#include <mote/io/table.hpp>
#include <mote/memory/ping_pong.hpp>

namespace mote {

/// Fields that hold red, green and blue. A channel's share of full brightness is `offset + factor * value`.
struct ColourFields {
    Components channels;
    double offset = 0;
    double factor = 1;
    std::size_t buffer = 0;  ///< The place in `PointSet::buffers` of the buffer that has them.
};

/// A group of points that is drawn, and the buffers of a Source that belong to it. Buffers are given by their
/// index in `Source::buffers`.
///
/// The renderers take one float4 for each point: a position, and a value to colour it by. If the first buffer
/// is such a one, a source sets `drawn`, and its points are drawn with no copy. Any other source names the
/// fields that hold the positions, and the display makes the float4 copy.
struct PointSet {
    /// The field that identifies a point from step to step, however the rows are sorted.
    struct IdField {
        std::size_t buffer = 0;
        std::size_t field = 0;
    };

    std::string name;
    /// The buffers that hold a value for each point. The first of them has the positions.
    std::vector<std::size_t> buffers;
    std::optional<IdField> ids;  ///< Without one, a point's id is its row.
    PingPong<Vec4>* drawn = nullptr;
    Components position;     ///< Two or three fields of any types. With `drawn`, Source fills this in.
    ColourFields colour;     ///< The points' own colours, if they have any.
    std::size_t count = 0;   ///< The number of points. Source fills this in.
    bool is_present = true;  ///< False at a step before its first, when its buffers hold later values.
    /// The field that holds each point's difference from another run, if the two are being compared.
    std::string difference_field;

    [[nodiscard]] bool has_buffer(std::size_t buffer) const {
        return std::ranges::find(buffers, buffer) != buffers.end();
    }
};

/// One point of a Source: its row, and the index of its set.
struct PointRef {
    std::size_t index = 0;
    std::size_t set = 0;
};

}  // namespace mote
