#pragma once

#include <mote/memory/buffer.hpp>
#include <mote/scene/named_buffer.hpp>
#include <mote/sim/gravity/tree.hpp>

namespace mote::gravity {

/// Owns the memory of a tree. All of it is allocated at the start, so that a step never has to.
class TreeBuffers {
public:
    /// About what this takes for each body.
    static constexpr std::size_t bytes_per_body = 112;

    TreeBuffers(std::size_t count, const Memory& memory);

    /// Lists the buffers for the inspector. The first, `fields`, has a row for each body.
    [[nodiscard]] std::vector<NamedBuffer> describe();
    /// Returns the tree for some bodies, none of whose pairs has less softening than that.
    [[nodiscard]] Tree tree_for(const PointMass* bodies, float softening, float accuracy, bool needs_depth);
    [[nodiscard]] Span<std::byte> room_for_cub() { return room_.view(); }
    /// Waits for the last tree, and returns the boxes of some hundreds of its cells, which hold all bodies.
    [[nodiscard]] std::vector<Box> outlines(StreamRef stream) const;

private:
    Buffer<Field> fields_;
    Buffer<TreeSummary> summary_;
    Buffer<Key> keys_;
    Buffer<Index> order_;
    Buffer<Key> spare_keys_;
    Buffer<Index> group_of_;
    Buffer<Vec4> sorted_;
    Buffer<float> sorted_softenings_;
    Buffer<Index> boundaries_;
    Buffer<Index> other_ends_;
    Buffer<Cell> cells_;
    Buffer<Moments> moments_;
    Buffer<Box> boxes_;
    Buffer<Index> batches_;
    Buffer<Index> groups_;
    Buffer<FarField> far_fields_;
    Buffer<Box> outlines_;
    Buffer<std::byte> room_;
};

}  // namespace mote::gravity
