#pragma once

#include <string>
#include <vector>

#include <mote/cuda/texture.hpp>
#include <mote/io/table.hpp>
#include <mote/sim/flow/fields.hpp>

namespace mote::flow {

/// Velocities on a lattice of cubic cells, kept on the host and, once asked for, in a 3D texture.
class VelocityGrid {
public:
    /// The flow around a vortex line tied in a trefoil knot, which is far too dear to sum for every particle.
    static VelocityGrid vortex_knot();

    /// An array of shape (NX, NY, NZ, 3), indexed [x, y, z, component]. A fourth component is ignored.
    static VelocityGrid read(const Table& table);

    void upload();
    [[nodiscard]] Sampled field() const;
    [[nodiscard]] const std::string& remark() const { return remark_; }

private:
    VelocityGrid(Size3D size, std::vector<Vec4> velocities)
        : size_(size), velocities_(std::move(velocities)) {}

    Size3D size_;
    std::vector<Vec4> velocities_;  // x fastest
    Texture<Vec4> texture_;
    std::string remark_;
};

}  // namespace mote::flow
