#pragma once

// The sums of one batch, spread over a warp. Only kernels include this.

#include <mote/sim/gravity/warp_walk.hpp>

namespace mote::gravity {

/// Holds a batch's bodies and their fields in registers.
///
/// A lane holds four bodies, so that each source that it reads serves four pulls. The few lanes that hold the
/// whole batch form a *team*. The warp has as many teams as fit, and they take the sources in turns. Nearly
/// all lanes are therefore busy, however few bodies the batch has.
template <bool NeedsDepth>
class BatchInWarp {
public:
    __device__ BatchInWarp(const Tree& tree, const Cell& batch)
        : team_size_((batch.count + per_lane - 1) / per_lane),
          teams_(warp_size / team_size_),
          team_(lane_index() / team_size_),
          first_(batch.first + (lane_index() % team_size_ * per_lane)) {
        MOTE_UNROLL
        for (int k = 0; k < per_lane; ++k) {
            const Index place = min_of(first_ + k, batch.first + batch.count - 1);
            bodies_[k] = with_w(xyz(tree.sorted[place]), tree.sorted_softenings[place]);
        }
    }

    /// The most sources, up to one for each lane, that keep all teams equally busy.
    [[nodiscard]] __device__ Index even_share() const { return teams_ * (warp_size / teams_); }

    __device__ void add_cells(const Quadrupole* cells, Index count) {
        MOTE_KEEP_ROLLED
        for (Index i = team_; i < count; i += teams_) {
            const Quadrupole source = cells[i];
            MOTE_UNROLL
            for (int k = 0; k < per_lane; ++k) source.pull(xyz(bodies_[k]), bodies_[k].w, fields_[k]);
        }
    }

    /// A source body in shared memory.
    struct alignas(16) Body {
        Vec4 position_and_mass;
        float half_softening_squared;
        Index place;
    };

    __device__ void add_bodies(const Body* bodies, Index count) {
        MOTE_KEEP_ROLLED
        for (Index i = team_; i < count; i += teams_) {
            const Body source = bodies[i];
            MOTE_UNROLL
            for (int k = 0; k < per_lane; ++k) {
                // A body's pull on itself is zero anyway, but its depth is not.
                const float mass = NeedsDepth && source.place == first_ + k ? 0 : source.position_and_mass.w;
                fields_[k].add_mass(xyz(source.position_and_mass) - xyz(bodies_[k]), mass,
                                    source.half_softening_squared + bodies_[k].w);
            }
        }
    }

    /// Adds up the teams' sums, and returns to each lane the field of the batch's body with the lane's
    /// number. `room` is shared memory for four fields from each lane.
    __device__ Field total(Field* room) const {
        __syncwarp();
        MOTE_UNROLL
        for (int k = 0; k < per_lane; ++k)
            room[(lane_index() * per_lane) + k] = {fields_[k].acceleration,
                                                   NeedsDepth ? fields_[k].depth : 0};
        __syncwarp();
        Field sum{};
        for (Index team = 0; team < teams_ && lane_index() < team_size_ * per_lane; ++team) {
            const Field part = room[(team * team_size_ * per_lane) + lane_index()];
            sum = {sum.acceleration + part.acceleration, sum.depth + part.depth};
        }
        __syncwarp();
        return sum;
    }

private:
    static constexpr int per_lane = 4;

    Index team_size_;
    Index teams_;
    Index team_;  // the lanes that are left over form a further one, whose sums are ignored
    Index first_;
    FixedArray<Vec4, per_lane> bodies_;  // with their halves of the squared softening
    FixedArray<Field, per_lane> fields_{};
};

}  // namespace mote::gravity
