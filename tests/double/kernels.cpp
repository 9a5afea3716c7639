// What mote's .cu files provide, done on the host. With these defined, the linker leaves the real ones out.
#include <mote/cuda/detail/fill.hpp>
#include <mote/inspect/runners.hpp>
#include <mote/sim/flow/steppers.hpp>
#include <mote/sim/galaxy/steppers.hpp>
#include <mote/sim/spheres/steppers.hpp>
#include <mote/sim/water/steppers.hpp>
#include <mote/splat/rasteriser.hpp>
#include <mote/watch/site.hpp>

#include "double/state.hpp"

// NOLINTBEGIN(readability-named-parameter)
namespace mote {
namespace {

void require_reachable(const void* address) {
    if (test::fake::block_at(address) == nullptr)
        test::fake::misuse("a kernel was given memory that the GPU cannot reach");
}

}  // namespace

void detail::fill_on_device(const FillRegion& region, const void* value, StreamRef, Caller) {
    require_reachable(region.start);
    fill_on_host(region, value);
}

void jobs::run_on_gpu(const AnyJob& job, const Split& split, void* partials, StreamRef) {
    require_reachable(partials);
    run_on_cpu(job, split, partials);
}

std::size_t jobs::resident_blocks(const AnyJob&) {
    return 2;
}

void flow::start_on_gpu(const AnyField& field, const Clockwork& clock, Span<Vec4> particles, StreamRef,
                        unsigned) {
    require_reachable(particles.data());
    start_on_cpu(field, clock, particles);
}

void flow::step_on_gpu(const AnyField& field, const Clockwork& clock, Span<const Vec4> before,
                       Span<Vec4> after, StreamRef, unsigned) {
    require_reachable(before.data());
    require_reachable(after.data());
    if (const auto* grid = std::get_if<Sampled>(&field); grid != nullptr && grid->texture == 0)
        test::fake::misuse("a kernel sampled no texture");
    step_on_cpu(field, clock, before, after);
}

void flow::step_and_splat_on_gpu(const AnyField& field, const Clockwork& clock, Span<const Vec4> before,
                                 Span<Vec4> after, const splat::Job& job, StreamRef stream) {
    if (!job.marks_single_pixels()) test::fake::misuse("a step was asked for wide marks");
    step_on_gpu(field, clock, before, after, stream, default_block_size);
    splat::mark_on_gpu(job, after, stream);
}

KernelInfo flow::splatting_kernel_info(const AnyField&, const splat::Job&) {
    return {};
}

void splat::mark_on_gpu(const Job& job, Span<const Vec4> particles, StreamRef) {
    require_reachable(job.pixels);
    require_reachable(particles.data());
    mark_on_cpu(job, particles);
}

KernelInfo splat::mark_kernel_info(const Job&) {
    return {};
}

void splat::develop_on_gpu(const Job& job, Span<Word> texels, StreamRef) {
    require_reachable(texels.data());
    develop_on_cpu(job, texels);
}

KernelInfo flow::step_kernel_info(const AnyField&, unsigned) {
    return {};
}

void galaxy::step_on_gpu(const Step& step, StreamRef, unsigned) {
    for (const void* address : std::initializer_list<const void*>{step.positions, step.new_velocities,
                                                                  step.pulls, step.alarm.vitals})
        require_reachable(address);
    step_on_cpu(step);
}

std::vector<NamedKernel> galaxy::step_kernels(unsigned) {
    return {};
}

void spheres::step_on_gpu(const Step& step, StreamRef, unsigned) {
    for (const void* address : std::initializer_list<const void*>{step.drift.positions, step.new_motions,
                                                                  step.grid.starts, step.drift.alarm.vitals})
        require_reachable(address);
    step_on_cpu(step);
}

std::vector<NamedKernel> spheres::step_kernels(unsigned) {
    return {};
}

void water::step_on_gpu(const Step& step, StreamRef, unsigned) {
    for (const void* address : std::initializer_list<const void*>{step.drift.positions, step.new_clock,
                                                                  step.grid.starts, step.pace})
        require_reachable(address);
    step_on_cpu(step);
}

std::vector<NamedKernel> water::step_kernels(unsigned) {
    return {};
}

// The double serves one thread, and the watcher has its own. So it is told that all memory is the host's, as
// it is.
bool watching::has_cuda_started() {
    return false;
}
watching::Place watching::place_of(const void*) {
    return {};
}
std::unique_ptr<watching::Site> watching::make_gpu_site(int) {
    return make_host_site();
}
bool watching::is_being_captured(StreamRef) {
    return false;
}

}  // namespace mote
// NOLINTEND(readability-named-parameter)
