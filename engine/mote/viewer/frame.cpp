#include <utility>

#include <mote/viewer/frame.hpp>

namespace mote {

Frame::Frame(Viewer& viewer, unsigned steps, const Target& target, bool is_timed)
    : viewer_(viewer), simulation_(viewer.workspace.simulation()), target_(target) {
    Workspace& workspace = viewer.workspace;
    workspace.reclaim_buffers();
    viewer.follow_style();
    if (simulation_ != nullptr && !workspace.blow_up()) steps_left_ = steps;
    viewer.display.begin_frame(target.size);
    buffers_ = viewer.display.buffers_to_map();
    if (is_timed && steps_left_ > 0)
        viewer.timer_.begin_frame(workspace.stream(),
                                  workspace.placement().drawn && !workspace.machine().draws_in_software());
}

Frame::~Frame() {
    if (is_drawn_) return;
    if (steps_taken_ > 0) simulation_->swap();
    viewer_.timer_.discard();
}

void Frame::begin(FramePhase phase) {
    stop_timer();
    range_.emplace(frame_phase_names.at(static_cast<std::size_t>(phase)));
    const auto start_timer = [&](Phase timed, PhaseTimer::Clock clock) {
        viewer_.timer_.start(timed, clock);
        timed_phase_ = timed;
    };
    if (phase == FramePhase::map) start_timer(Phase::map, hand_over_clock());
    if (phase == FramePhase::kernel) start_timer(Phase::kernel, kernel_clock(viewer_.workspace.placement()));
    if (phase == FramePhase::unmap) start_timer(Phase::unmap, hand_over_clock());
}

void Frame::stop_timer() {
    if (const std::optional<Phase> phase = std::exchange(timed_phase_, std::nullopt))
        viewer_.timer_.stop(*phase);
}

// Mapping and unmapping are timed only if there is an OpenGL object to hand over.
PhaseTimer::Clock Frame::hand_over_clock() const {
    const bool has_vbos =
        std::ranges::any_of(buffers_, [](const AnyBuffer& buffer) { return buffer.memory().is_vbo(); });
    return has_vbos || texture() != nullptr ? kernel_clock(viewer_.workspace.placement())
                                            : PhaseTimer::Clock::none;
}

std::optional<StepContext> Frame::next_step(const Mapping& mapping) {
    Workspace& workspace = viewer_.workspace;
    Debugger& debugger = viewer_.debugger;
    if (std::exchange(has_step_to_count_, false)) {
        simulation_->count_step();
        ++steps_taken_;
        debugger.history().end_at(simulation_->step_number());
        if (!debugger.after_step()) steps_left_ = 0;
    }
    if (steps_left_ == 0) return std::nullopt;

    if (steps_taken_ == 0) {
        debugger.stop_.reset();
        debugger.history().record(workspace.state(), simulation_->parameters(), workspace.mouse_force_);
    }
    simulation_->swap();  // each substep reads what the one before it wrote
    debugger.breakpoints().before_step(workspace.state());
    StepContext context = workspace.step_context(mapping);
    if (--steps_left_ == 0) context.splat = viewer_.job_for_step();
    step_has_drawn_ = context.splat != nullptr;
    has_step_to_count_ = true;
    return context;
}

void Frame::use_newest_state(const Mapping& mapping) {
    Workspace& workspace = viewer_.workspace;
    if (steps_taken_ > 0) workspace.monitor_.ask_if_due(*simulation_, workspace.stream());
    stop_timer();
    workspace.source_->refresh(mapping);
    std::size_t bus_bytes = viewer_.debugger.inspector().update(workspace.state());
    bus_bytes += viewer_.display.update(mapping, step_has_drawn_, viewer_.timer_);
    if (steps_taken_ == 0) return;
    // In `zero-copy`, each step reads one side across the bus, and writes the other.
    if (workspace.placement().mode == Mode::zero_copy)
        bus_bytes +=
            2 * simulation_->point_count() * simulation_->type().state_bytes_per_particle * steps_taken_;
    viewer_.timings_.set_bus_bytes(bus_bytes);
}

void Frame::draw() {
    viewer_.display.draw(target_, steps_taken_, viewer_.timer_);
    viewer_.timer_.end_frame();
    is_drawn_ = true;
    viewer_.collect_results();
}

}  // namespace mote
