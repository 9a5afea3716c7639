// The frame loop. Start reading here.
#include <algorithm>
#include <utility>

#include "visualizer.hpp"

namespace mote::app {

using Clock = PhaseTimer::Clock;

void Visualizer::frame(unsigned steps, const Target& target) {
    if (blow_up_ || !type_->moves) steps = 0;
    const Clock worker = placement_.mode == Mode::cpu ? Clock::host : Clock::cuda;
    const bool has_vbos =
        std::ranges::any_of(to_map_, [](const AnyBuffer& buffer) { return buffer.memory().is_vbo(); });
    const Clock hand_over = has_vbos ? worker : Clock::none;
    if (steps > 0) timer_.begin_frame(stream(), placement_.drawn && !machine_.draws_in_software());

    // 1. Map: OpenGL hands every VBO over, in one call. Buffers in other memory pass straight through.
    timer_.start(Phase::map, hand_over);
    Mapping mapping(to_map_, stream());
    timer_.stop(Phase::map);

    // 2. Kernels: each step computes the write side from the read side.
    timer_.start(Phase::kernel, worker);
    steps = take_steps(steps, mapping);
    timer_.stop(Phase::kernel);

    // The inspector's work rides in the same mapping.
    const Side newest = steps > 0 ? Side::write : Side::read;
    const bool has_changed = std::exchange(screen_is_stale_, false) || steps > 0;
    if (has_changed) painter_.serve(moment(newest));
    std::size_t copied_bytes = inspector_.serve(moment(newest), has_changed);

    // In `interop` and `cpu` the particles are already where OpenGL wants them. Other modes pay here.
    if (has_changed) copied_bytes += carry_to_screen(newest, mapping);

    // 3. Unmap: the VBOs are OpenGL's again, and every view of them has ended.
    timer_.start(Phase::unmap, hand_over);
    mapping.unmap();
    timer_.stop(Phase::unmap);

    // 4. Swap: what was written becomes what is read. No bytes move.
    if (steps > 0) scene_->swap();

    // 5. Draw the read side.
    draw(camera_, target);

    timer_.end_frame();
    if (steps > 0) bus_bytes_ = copied_bytes + (steps * kernel_bus_bytes());
    collect_results();
}

/// Returns how many it took, which is fewer if the watchdog stops it. The last is not swapped yet.
unsigned Visualizer::take_steps(unsigned steps, const Mapping& mapping) {
    if (steps == 0) return 0;
    stop_.reset();
    timeline_.record(moment(), settings_.parameters, hand_);
    unsigned taken = 0;
    for (bool goes_on = true; goes_on && taken < steps; ++taken) {
        if (taken > 0) scene_->swap();
        if (watchdog_.is_armed()) {
            goes_on = take_watched_step(mapping);
        } else {
            take_step(mapping, settings_.parameters, hand_);
        }
    }
    timeline_.end_at(step_);
    monitor_.ask_if_due(*scene_, stream());
    return taken;
}

void Visualizer::take_step(const Mapping& mapping, const Parameters& parameters, const Hand& hand) {
    scene_->step({mapping, parameters, step_++, block_size_, hand});
    knows_step_before_ = true;
}

std::size_t Visualizer::carry_to_screen(Side newest, const Mapping& mapping) {
    if (route_->carrier() == Route::Carrier::nobody) return 0;
    const bool by_host = route_->carrier() == Route::Carrier::host;
    if (by_host)
        stream().synchronize();  // the host must wait for the kernels anyway, and that is not copying
    timer_.start(Phase::copy, by_host ? Clock::host_or_gl : Clock::cuda);
    const std::size_t bus_bytes = route_->carry(shown(), newest, mapping);
    timer_.stop(Phase::copy);
    return bus_bytes;
}

void Visualizer::draw(const Camera& camera, const Target& target) {
    if (!renderer_) return;
    // A software renderer works on the host, whenever it likes, and its timer queries miss most of that.
    const bool software = machine_.draws_in_software();
    timer_.start(Phase::draw, software ? Clock::host : Clock::gl);
    renderer_->draw({route_->vbo(shown()), count()}, painter_.applied_to(appearance()), camera, look_,
                    target);
    if (software) finish_gl();
    timer_.stop(Phase::draw);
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
