// The frame loop. Start reading here.
#include <algorithm>
#include <utility>

#include "visualizer.hpp"

namespace mote::app {

using Clock = PhaseTimer::Clock;

void Visualizer::frame(unsigned steps, const Target& target) {
    if (blow_up_ || !type_->moves) steps = 0;
    Splatter* const splatter = aim_splatter(target.size);
    detail::Registration* const texture = splatter != nullptr ? splatter->registration() : nullptr;
    const Clock hand_over = hand_over_clock(texture != nullptr);
    if (steps > 0) timer_.begin_frame(stream(), placement_.drawn && !machine_.draws_in_software());

    // 1. Map: OpenGL hands every VBO over, in one call. Buffers in other memory pass straight through.
    timer_.start(Phase::map, hand_over);
    Mapping mapping(to_map_, stream(), texture, Caller::here());
    timer_.stop(Phase::map);

    // 2. Kernels: each step computes the write side from the read side. The last may splat as it goes.
    const bool fused = steps > 0 && splatter != nullptr && step_can_splat(splatter->job());
    timer_.start(Phase::kernel, worker_clock());
    steps = take_steps(steps, mapping, fused ? &splatter->job() : nullptr);
    timer_.stop(Phase::kernel);

    // The inspector's work rides in the same mapping.
    const Side newest = steps > 0 ? Side::write : Side::read;
    if (screen_is_stale_ && renderer_) renderer_->forget_trails();
    const bool has_changed = std::exchange(screen_is_stale_, false) || steps > 0;
    if (has_changed) painter_.serve(moment(newest));
    std::size_t copied_bytes = inspector_.serve(moment(newest), has_changed);

    // For `gl`, `interop` and `cpu` have the particles where OpenGL wants them, and other modes pay here.
    // For `splat`, only an image goes there.
    if (splatter == nullptr) {
        if (has_changed) copied_bytes += carry_to_screen(newest, mapping);
    } else if (has_changed || splatter->is_stale()) {
        copied_bytes += splat_to_screen(*splatter, fused, newest, mapping);
    }

    // 3. Unmap: the VBOs are OpenGL's again, and every view of them has ended.
    timer_.start(Phase::unmap, hand_over);
    mapping.unmap();
    timer_.stop(Phase::unmap);

    // 4. Swap: what was written becomes what is read. No bytes move.
    if (steps > 0) scene_->swap();

    // 5. Draw the read side, or its image.
    draw(splatter, steps, target);

    timer_.end_frame();
    if (steps > 0) bus_bytes_ = copied_bytes + (steps * kernel_bus_bytes());
    collect_results();
}

/// Returns how many it took, which is fewer if the watchdog stops it. The last is not swapped yet.
unsigned Visualizer::take_steps(unsigned steps, const Mapping& mapping, const splat::Job* splat) {
    if (steps == 0) return 0;
    stop_.reset();
    timeline_.record(moment(), settings_.parameters, hand_);
    unsigned taken = 0;
    for (bool goes_on = true; goes_on && taken < steps; ++taken) {
        if (taken > 0) scene_->swap();
        if (watchdog_.is_armed()) {
            goes_on = take_watched_step(mapping);
        } else {
            take_step(mapping, settings_.parameters, hand_, taken + 1 == steps ? splat : nullptr);
        }
    }
    timeline_.end_at(step_);
    monitor_.ask_if_due(*scene_, stream());
    return taken;
}

void Visualizer::take_step(const Mapping& mapping, const Parameters& parameters, const Hand& hand,
                           const splat::Job* splat) {
    scene_->step({mapping, parameters, step_++, block_size_, hand, splat});
    knows_step_before_ = true;
}

Clock Visualizer::hand_over_clock(bool has_texture) const {
    const bool has_vbos =
        std::ranges::any_of(to_map_, [](const AnyBuffer& buffer) { return buffer.memory().is_vbo(); });
    return has_vbos || has_texture ? worker_clock() : Clock::none;
}

/// In `zero-copy`, a step reads one side across the bus and writes the other.
std::size_t Visualizer::kernel_bus_bytes() const {
    return placement_.mode == Mode::zero_copy ? 2 * count() * type_->state_bytes_per_particle : 0;
}

void Visualizer::collect_results() {
    inspector_.poll();
    if (scene_) monitor_.poll(*scene_);
    if (!blow_up_) stop_at_blow_up();
    while (const auto times = timer_.take_finished())
        history_.add(placement_.mode, {*times, bus_bytes_, count()});
}

/// The steps queued since then did nothing, but they were counted, and their sides were swapped.
void Visualizer::stop_at_blow_up() {
    blow_up_ = monitor_.blow_up();
    if (!blow_up_) return;
    if ((step_ - blow_up_->step) % 2 == 1) scene_->swap();
    step_ = blow_up_->step;
    timeline_.end_at(step_);
    screen_is_stale_ = true;
    if (stop_) return;
    const Mapping mapping(to_map_, stream());
    inspector_.select(Selection::of_id(moment(), blow_up_->id));
}

}  // namespace mote::app
