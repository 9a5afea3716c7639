#pragma once

// The entry points that start and step the flow scene, on the CPU (cpu.cpp) and on the GPU (gpu.cu).

#include <mote/core/span.hpp>
#include <mote/cuda/launch.hpp>
#include <mote/sim/flow/motion.hpp>
#include <mote/sim/mouse_force.hpp>
#include <mote/splat/job.hpp>

namespace mote::flow {

void start_on_cpu(const AnyField& field, const StepConstants& constants, Span<Vec4> particles);
void step_on_cpu(const AnyField& field, const StepConstants& constants, Span<const Vec4> before,
                 Span<Vec4> after);

void start_on_gpu(const AnyField& field, const StepConstants& constants, Span<Vec4> particles,
                  StreamRef stream, unsigned block_size);
void step_on_gpu(const AnyField& field, const StepConstants& constants, Span<const Vec4> before,
                 Span<Vec4> after, StreamRef stream, unsigned block_size);
KernelInfo step_kernel_info(const AnyField& field, unsigned block_size);

/// Returns where the mouse moves a particle in one step. The particles have no velocity for a force to
/// change.
MOTE_HOST_DEVICE inline Vec4 moved_by_mouse(const MouseForce& force, const Vec4& particle) {
    return with_w(xyz(particle) + force.force_at(xyz(particle)) * (0.12F * force.reach), particle.w);
}
/// These do that to every particle. It is a pass of its own, so that a step without the mouse pays nothing.
void move_by_mouse_on_cpu(const MouseForce& force, Span<Vec4> particles);
void move_by_mouse_on_gpu(const MouseForce& force, Span<Vec4> particles, StreamRef stream,
                          unsigned block_size);

/// True for fields whose step is bound by memory bandwidth, so that drawing in the same kernel is nearly
/// free.
template <class Field>
inline constexpr bool is_bandwidth_bound = std::is_same_v<Field, Lorenz> || std::is_same_v<Field, Aizawa>;

/// Steps the particles and draws them in one kernel. The field must satisfy `is_bandwidth_bound`, and the job
/// must draw each particle as a single pixel.
void step_and_splat_on_gpu(const AnyField& field, const StepConstants& constants, Span<const Vec4> before,
                           Span<Vec4> after, const splat::Job& job, StreamRef stream);
KernelInfo splatting_kernel_info(const AnyField& field, const splat::Job& job);

}  // namespace mote::flow
