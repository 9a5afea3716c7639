#include "bench/tree_gravity.hpp"

#include <algorithm>
#include <array>

#include <mote/core/detail/parallel_for.hpp>
#include <mote/sim/gravity/solvers.hpp>

namespace mote::app {
namespace {

using gravity::PointMass;

/// Returns the errors of eight accelerations, which fill the SIMD lanes.
MOTE_SIMD_CLONES std::array<double, 8> errors_of(const std::vector<PointMass>& bodies,
                                                 const std::vector<gravity::Field>& fields,
                                                 const std::array<std::size_t, 8>& ids) {
    using Lanes = std::array<double, 8>;
    std::array<Lanes, 4> own{};
    std::array<Lanes, 3> sum{};
    for (std::size_t k = 0; k < ids.size(); ++k) {
        const PointMass& body = bodies[ids[k]];
        own[0][k] = body.position.x;
        own[1][k] = body.position.y;
        own[2][k] = body.position.z;
        own[3][k] = body.half_softening_squared + 1e-30;  // this makes a body's pull on itself zero
    }
    for (const PointMass& source : bodies) {
#pragma omp simd
        for (std::size_t k = 0; k < 8; ++k) {
            const double x = source.position.x - own[0][k];
            const double y = source.position.y - own[1][k];
            const double z = source.position.z - own[2][k];
            const double squared = (x * x) + (y * y) + (z * z) + own[3][k] + source.half_softening_squared;
            const double strength = source.mass / (squared * std::sqrt(squared));
            sum[0][k] += x * strength;
            sum[1][k] += y * strength;
            sum[2][k] += z * strength;
        }
    }
    Lanes errors{};
    for (std::size_t k = 0; k < ids.size(); ++k) {
        const Vec3 found = fields[ids[k]].acceleration;
        const double error = std::hypot(found.x - sum[0][k], found.y - sum[1][k], found.z - sum[2][k]);
        errors[k] = error == 0 ? 0 : min_of(error / std::hypot(sum[0][k], sum[1][k], sum[2][k]), HUGE_VAL);
    }
    return errors;
}

}  // namespace

TreeGravity::TreeGravity(std::vector<PointMass> bodies, const Memory& memory)
    : on_host_(std::move(bodies)),
      least_softening_(std::sqrt(
          2 * std::ranges::min(on_host_, {}, &PointMass::half_softening_squared).half_softening_squared)),
      bodies_(on_host_, memory),
      buffers_(on_host_.size(), memory) {}

void TreeGravity::solve(float accuracy, bool needs_depth, unsigned block_size) {
    gravity::Tree tree = buffers_.tree_for(bodies_.view().data(), least_softening_, accuracy, needs_depth);
    tree.most_leaves = std::min(tree.most_leaves, most_leaves);
    tree.most_groups = std::min(tree.most_groups, most_groups);
    if (bodies_.memory().uses_cuda()) {
        gravity::solve_on_gpu(tree, buffers_.room_for_cub(), {}, block_size);
        StreamRef().synchronize();
    } else {
        gravity::solve_on_cpu(tree);
    }
}

std::vector<gravity::Field> TreeGravity::fields() {
    std::vector<gravity::Field> all(on_host_.size());
    buffers_.describe().front().buffer->download_elements(Side::read, all.data(), 0, all.size());
    return all;
}

TreeGravity::Errors TreeGravity::errors() {
    const std::vector<gravity::Field> found = fields();
    std::vector<double> errors(4096);
    detail::parallel_for(errors.size(), 8, [&](std::size_t first, std::size_t /*end*/) {
        std::array<std::size_t, 8> ids{};
        for (std::size_t k = 0; k < ids.size(); ++k) ids[k] = (first + k) * on_host_.size() / errors.size();
        std::ranges::copy(errors_of(on_host_, found, ids),
                          errors.begin() + static_cast<std::ptrdiff_t>(first));
    });
    std::ranges::sort(errors);
    return {errors[errors.size() / 2], errors[errors.size() * 99 / 100], errors.back()};
}

}  // namespace mote::app
