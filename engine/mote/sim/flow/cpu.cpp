// The flow scene's start and step on the CPU, in parallel over tiles of particles.
#include <array>

#include <mote/core/detail/parallel_for.hpp>
#include <mote/sim/flow/steppers.hpp>

namespace mote::flow {
namespace {

constexpr std::size_t tile = 256;  // particles in a tile, which fits the first-level cache

/// A tile of particles as a structure of arrays, which lets the compiler vectorise the loops over it.
struct Tile {
    std::array<float, tile> x, y, z, speed;

    void set(std::size_t i, const Vec4& particle) {
        x[i] = particle.x;
        y[i] = particle.y;
        z[i] = particle.z;
        speed[i] = particle.w;
    }
    [[nodiscard]] Vec3 position(std::size_t i) const { return {x[i], y[i], z[i]}; }
};

/// Computes the first state of `count` particles, whose ids start at `first`.
template <class Field>
MOTE_SIMD_CLONES void start_tile(const Field field, const StepConstants constants, Vec4* particles,
                                 std::size_t first, std::size_t count) {
    Tile work{};
    std::array<float, tile> strides{};
    for (std::size_t i = 0; i < count; ++i) {
        const Age age = age_of(first + i, constants);
        work.set(i, with_w(birth_position(field, first + i, age, constants), 0));
        strides[i] = warm_up_stride(age, constants);
    }
    for (int step = 0; step < constants.warm_up_steps; ++step) {
        for (std::size_t i = 0; i < tile; ++i) work.set(i, advance(field, work.position(i), strides[i]));
    }
    for (std::size_t i = 0; i < count; ++i) particles[i] = with_w(work.position(i), work.speed[i]);
}

/// Steps `count` particles, whose ids start at `first`. Rebirths are rare, so a SIMD loop advances every
/// particle, and a scalar loop then redoes the few that are reborn.
template <class Field>
MOTE_SIMD_CLONES void step_tile(const Field field, const StepConstants constants,
                                const Vec4* __restrict before, Vec4* __restrict after, std::size_t first,
                                std::size_t count) {
    int rebirths = 0;
    for (std::size_t i = 0; i < count; ++i) {
        const Vec4 next = advance(field, xyz(before[i]), constants.time_step);
        after[i].x = next.x;
        after[i].y = next.y;
        after[i].z = next.z;
        after[i].w = next.w;
        rebirths += static_cast<int>(needs_rebirth(before[i], age_of(first + i, constants), constants));
    }
    for (std::size_t i = 0; rebirths > 0; ++i) {
        if (!needs_rebirth(before[i], age_of(first + i, constants), constants)) continue;
        after[i] = step_particle(field, before[i], first + i, constants);
        --rebirths;
    }
}

}  // namespace

void start_on_cpu(const AnyField& field, const StepConstants& constants, Span<Vec4> particles) {
    std::visit(
        [&](const auto& chosen) {
            detail::parallel_for(particles.size(), tile, [&](std::size_t begin, std::size_t end) {
                start_tile(chosen, constants, &particles[begin], begin, end - begin);
            });
        },
        field);
}

void step_on_cpu(const AnyField& field, const StepConstants& constants, Span<const Vec4> before,
                 Span<Vec4> after) {
    std::visit(
        [&](const auto& chosen) {
            detail::parallel_for(before.size(), tile, [&](std::size_t begin, std::size_t end) {
                step_tile(chosen, constants, &before[begin], &after[begin], begin, end - begin);
            });
        },
        field);
}

void move_by_mouse_on_cpu(const MouseForce& force, Span<Vec4> particles) {
    detail::parallel_for(particles.size(), tile, [&](std::size_t begin, std::size_t end) {
        for (std::size_t id = begin; id < end; ++id) particles[id] = moved_by_mouse(force, particles[id]);
    });
}

}  // namespace mote::flow
