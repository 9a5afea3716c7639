#pragma once

// Runs the tree on any bodies, and checks it. The benchmark and the tests both use this.

#include <mote/cuda/stream.hpp>
#include <mote/sim/gravity/buffers.hpp>

namespace mote::app {

/// Holds some bodies and their tree, on the host or on the GPU.
class TreeGravity {
public:
    /// The errors of a sample's accelerations, each as a share of its own.
    struct Errors {
        double median = 0;
        double percentile_99 = 0;
        double most = 0;
    };

    TreeGravity(std::vector<gravity::PointMass> bodies, const Memory& memory);

    /// Builds the tree, works out every body's field, and waits for that.
    void solve(float accuracy, bool needs_depth = false, unsigned block_size = 256);
    [[nodiscard]] std::vector<gravity::Field> fields();
    /// Compares the last result with a direct sum in double precision, for 4096 evenly spaced bodies from the
    /// first.
    [[nodiscard]] Errors errors();

    // Tests lower these, to take the paths for a tree that outgrows its buffers.
    gravity::Index most_leaves = gravity::no_cell;
    gravity::Index most_groups = gravity::no_cell;

private:
    std::vector<gravity::PointMass> on_host_;
    float least_softening_;
    Buffer<gravity::PointMass> bodies_;
    gravity::TreeBuffers buffers_;
};

}  // namespace mote::app
