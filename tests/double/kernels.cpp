// These are host versions of the functions in mote's .cu files. With them defined, the linker leaves the real
// ones out.
#include <mote/cuda/detail/fill.hpp>
#include <mote/inspect/runners.hpp>
#include <mote/sim/flow/steppers.hpp>
#include <mote/sim/galaxy/schedule.hpp>
#include <mote/sim/galaxy/steppers.hpp>
#include <mote/sim/spheres/steppers.hpp>
#include <mote/sim/water/steppers.hpp>
#include <mote/splat/rasteriser.hpp>
#include <mote/watch/check_kernels.hpp>
#include <mote/watch/checker.hpp>

#include "double/state.hpp"

// NOLINTBEGIN(readability-named-parameter)
namespace mote {
namespace {

void require_reachable(const void* address) {
    if (!test::fake::block_at(address))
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

void flow::start_on_gpu(const AnyField& field, const StepConstants& constants, Span<Vec4> particles,
                        StreamRef, unsigned) {
    require_reachable(particles.data());
    start_on_cpu(field, constants, particles);
}

void flow::step_on_gpu(const AnyField& field, const StepConstants& constants, Span<const Vec4> before,
                       Span<Vec4> after, StreamRef, unsigned) {
    require_reachable(before.data());
    require_reachable(after.data());
    if (const auto* grid = std::get_if<Sampled>(&field); grid != nullptr && grid->texture == 0)
        test::fake::misuse("a kernel sampled no texture");
    step_on_cpu(field, constants, before, after);
}

void flow::move_by_mouse_on_gpu(const MouseForce& force, Span<Vec4> particles, StreamRef, unsigned) {
    require_reachable(particles.data());
    move_by_mouse_on_cpu(force, particles);
}

void flow::step_and_splat_on_gpu(const AnyField& field, const StepConstants& constants,
                                 Span<const Vec4> before, Span<Vec4> after, const splat::Job& job,
                                 StreamRef stream) {
    if (!job.draws_single_pixels()) test::fake::misuse("a step was asked for wide marks");
    step_on_gpu(field, constants, before, after, stream, default_block_size);
    splat::draw_on_gpu(job, after, stream);
}

KernelInfo flow::splatting_kernel_info(const AnyField&, const splat::Job&) {
    return {};
}

void splat::draw_on_gpu(const Job& job, Span<const Vec4> particles, StreamRef) {
    require_reachable(job.pixels);
    require_reachable(particles.data());
    draw_on_cpu(job, particles);
}

KernelInfo splat::draw_kernel_info(const Job&) {
    return {};
}

void splat::resolve_on_gpu(const Job& job, Span<Word> texels, StreamRef) {
    require_reachable(texels.data());
    resolve_on_cpu(job, texels);
}

KernelInfo flow::step_kernel_info(const AnyField&, unsigned) {
    return {};
}

// The CPU does a whole gravity step in one function. That stands in for the last kernel, and the other
// kernels only count their tasks.
void galaxy::drift_on_gpu(const Step&, StreamRef, unsigned) {
    test::fake::state().gravity_tasks = 0;
}

void galaxy::sum_pairs_on_gpu(const Step&, const Schedule& schedule, Slice slice, StreamRef, unsigned) {
    test::fake::State& state = test::fake::state();
    if (slice.first_task != state.gravity_tasks)
        test::fake::misuse("gravity's tasks were repeated or left out");
    state.gravity_tasks = slice.end_task;
    constexpr double pairs_a_second = 6e9;  // on one multiprocessor of a small card
    const auto pairs = static_cast<double>((slice.end_task - slice.first_task) * schedule.pairs_per_task());
    if (state.persona == test::fake::Persona::display_watchdog &&
        pairs / pairs_a_second / state.multiprocessors > 2)
        state.undiscovered_fault = cudaErrorLaunchTimeout;
}

void galaxy::step_in_place_on_gpu(const Step& step, StreamRef) {
    require_reachable(step.positions);
    step_on_cpu(step);
}

void galaxy::kick_on_gpu(const Step& step, StreamRef, unsigned) {
    if (test::fake::state().gravity_tasks != Schedule(step.padded_count).tasks())
        test::fake::misuse("a kick came before gravity's last task");
    if (test::fake::state().skips_gravity) return;
    for (const void* address : std::initializer_list<const void*>{step.positions, step.new_velocities,
                                                                  step.pulls, step.latch.status})
        require_reachable(address);
    step_on_cpu(step);
}

void galaxy::step_on_gpu(const Step& step, const TreeStep& with, StreamRef, unsigned) {
    for (const void* address : std::initializer_list<const void*>{
             step.positions, step.fields, with.tree.cells, with.room_for_cub.data(), with.exact_pulls})
        require_reachable(address);
    step_on_cpu(step, with);
}

std::vector<NamedKernel> galaxy::step_kernels(bool, unsigned) {
    return {};
}

void spheres::step_on_gpu(const Step& step, StreamRef, unsigned) {
    for (const void* address : std::initializer_list<const void*>{step.drift.positions, step.new_motions,
                                                                  step.grid.starts, step.drift.latch.status})
        require_reachable(address);
    step_on_cpu(step);
}

std::vector<NamedKernel> spheres::step_kernels(unsigned) {
    return {};
}

void water::step_on_gpu(const Step& step, StreamRef, unsigned) {
    for (const void* address : std::initializer_list<const void*>{step.drift.positions, step.new_clock,
                                                                  step.grid.starts, step.scratch})
        require_reachable(address);
    step_on_cpu(step);
}

std::vector<NamedKernel> water::step_kernels(unsigned) {
    return {};
}

cudaError_t watching::launch_pack(const StridedArray& array, std::byte* packed, cudaStream_t) {
    require_reachable(array.data);
    require_reachable(packed);
    pack_on_host(array, packed, 0, array.count);
    return test::fake::standing_error();
}

cudaError_t watching::launch_check(const Check& check, const jobs::Count* filter, cudaStream_t) {
    if (check.count > 0) require_reachable(check.data);
    check_on_host(check, filter);
    const auto lock = test::fake::lock_state();
    test::fake::state().kernel_is_running = true;
    return test::fake::standing_error();
}

// The real function looks for the driver's library, which the double does not load.
bool watching::has_cuda_started() {
    return true;
}

}  // namespace mote
// NOLINTEND(readability-named-parameter)
