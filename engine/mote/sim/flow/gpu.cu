// The flow scene's kernels, with one thread for each particle.
#include <mote/sim/flow/steppers.hpp>
#include <mote/splat/pixel_kernel.hpp>

namespace mote::flow {
namespace {

constexpr int largest_block = 1024;

template <class Field>
__global__ __launch_bounds__(largest_block) void flow_start(Field field, StepConstants constants,
                                                            Span<Vec4> particles) {
    const std::size_t id = thread_index();
    if (id >= particles.size()) return;
    const Age age = age_of(id, constants);
    const float stride = warm_up_stride(age, constants);
    Vec4 particle = with_w(birth_position(field, id, age, constants), 0);
    for (int i = 0; i < constants.warm_up_steps; ++i) particle = advance(field, xyz(particle), stride);
    particles[id] = particle;
}

template <class Field>
__global__ __launch_bounds__(largest_block) void flow_step(Field field, StepConstants constants,
                                                           Span<const Vec4> before, Span<Vec4> after) {
    const std::size_t id = thread_index();
    if (id >= before.size()) return;
    const Vec4 particle = before[id];
    after[id] = step_particle(field, particle, id, constants);
}

/// The same step as a function object. The rasteriser's kernel calls it on each particle before drawing that
/// particle, which fuses the two passes into one.
template <class Field>
struct Step {
    Field field;
    StepConstants constants;
    Vec4* after;

    __device__ Vec4 operator()(const Vec4& particle, std::size_t id) const {
        const Vec4 next = step_particle(field, particle, id, constants);
        splat::store_once(after + id, next);
        return next;
    }
};

__global__ void flow_mouse(MouseForce force, Span<Vec4> particles) {
    if (const std::size_t id = thread_index(); id < particles.size())
        particles[id] = moved_by_mouse(force, particles[id]);
}

}  // namespace

void move_by_mouse_on_gpu(const MouseForce& force, Span<Vec4> particles, StreamRef stream,
                          unsigned block_size) {
    launch({"flow_mouse", particles.size(), stream, block_size}, flow_mouse, force, particles);
}

void start_on_gpu(const AnyField& field, const StepConstants& constants, Span<Vec4> particles,
                  StreamRef stream, unsigned block_size) {
    std::visit(
        [&]<class Field>(const Field& chosen) {
            launch({"flow_start", particles.size(), stream, block_size}, flow_start<Field>, chosen, constants,
                   particles);
        },
        field);
}

void step_on_gpu(const AnyField& field, const StepConstants& constants, Span<const Vec4> before,
                 Span<Vec4> after, StreamRef stream, unsigned block_size) {
    std::visit(
        [&]<class Field>(const Field& chosen) {
            launch({"flow_step", before.size(), stream, block_size}, flow_step<Field>, chosen, constants,
                   before, after);
        },
        field);
}

void step_and_splat_on_gpu(const AnyField& field, const StepConstants& constants, Span<const Vec4> before,
                           Span<Vec4> after, const splat::Job& job, StreamRef stream) {
    std::visit(
        [&]<class Field>(const Field& chosen) {
            if constexpr (is_bandwidth_bound<Field>)
                splat::launch_runs("flow_step_and_splat", job, before,
                                   Step<Field>{chosen, constants, after.data()}, stream);
        },
        field);
}

KernelInfo splatting_kernel_info(const AnyField& field, const splat::Job& job) {
    KernelInfo info;
    std::visit(
        [&]<class Field>(const Field&) {
            if constexpr (is_bandwidth_bound<Field>)
                info = kernel_info(splat::runs_kernel<Step<Field>>(job), splat::block_size);
        },
        field);
    return info;
}

KernelInfo step_kernel_info(const AnyField& field, unsigned block_size) {
    return std::visit([&]<class Field>(const Field&) { return kernel_info(flow_step<Field>, block_size); },
                      field);
}

}  // namespace mote::flow
