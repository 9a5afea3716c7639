#include "teaching/frame_stepper.hpp"

#include <mote/core/detail/stopwatch.hpp>
#include <mote/interop/detail/vbo_storage.hpp>
#include <mote/render/canvas.hpp>

#include "teaching/planted_faults.hpp"

namespace mote::app {
namespace {

/// Returns those sides of a simulation's positions that are VBOs.
std::vector<detail::VboStorage*> position_vbos(const Viewer& viewer) {
    std::vector<detail::VboStorage*> vbos;
    const Simulation* simulation = viewer.workspace.simulation();
    if (simulation == nullptr) return vbos;
    for (const Side side : {Side::read, Side::write}) {
        if (auto* vbo =
                dynamic_cast<detail::VboStorage*>(detail::storage_of(simulation->particles(), side).get()))
            vbos.push_back(vbo);
    }
    return vbos;
}

}  // namespace

/// The local variables of `Viewer::frame`, kept from one phase to the next.
struct FrameStepper::OpenFrame {
    OpenFrame(Viewer& viewer, unsigned steps, const Target& target, bool is_timed)
        : frame(viewer, steps, target, is_timed) {}

    Frame frame;
    std::unique_ptr<Mapping> mapping;
};

FrameStepper::FrameStepper(Viewer& viewer) : viewer_(viewer) {}

FrameStepper::~FrameStepper() {
    if (open_) viewer_.workspace.lend_buffers({});
}

void FrameStepper::run(OpenFrame& open, FramePhase phase) {
    Frame& frame = open.frame;
    Simulation* simulation = viewer_.workspace.simulation();
    frame.begin(phase);
    switch (phase) {
        case FramePhase::map:
            if (layout_version_ != viewer_.workspace.source().layout_version()) {
                refusal_.clear();
                phases_.clear();
            }
            layout_version_ = viewer_.workspace.source().layout_version();
            open.mapping = std::make_unique<Mapping>(
                detail::map_with_texture(frame.buffers(), frame.texture(), viewer_.workspace.stream()));
            break;
        case FramePhase::kernel:
            while (const auto context = frame.next_step(*open.mapping)) simulation->step(*context);
            frame.use_newest_state(*open.mapping);
            break;
        case FramePhase::unmap:
            if (frame.steps_taken() > 0 && has_planted_misuse(viewer_)) {
                refusal_ = misuse_and_unmap(viewer_, *open.mapping);
            } else {
                open.mapping->unmap();
            }
            break;
        case FramePhase::swap:
            if (simulation != nullptr) simulation->swap();
            break;
        case FramePhase::draw: frame.draw(); break;
    }
}

Target FrameStepper::draw_still(Extent size) {
    if (viewer_.workspace.placement().drawn && (!still_ || still_->target().size != size))
        still_ = make_canvas(size);
    const Target target = still_ ? still_->target() : Target{};
    viewer_.frame(0, target);
    viewer_.drain();
    return target;
}

FrameStepper::PhaseRecord FrameStepper::recorded(const std::function<void()>& work) const {
    const Stopwatch stopwatch;
    PhaseRecord record;
    {
        detail::Trace trace;
        work();
        record.calls = std::move(trace.calls);
    }
    if (viewer_.workspace.placement().mode != Mode::cpu) viewer_.workspace.stream().synchronize();
    if (viewer_.workspace.machine().gl) finish_gl();
    record.milliseconds = stopwatch.milliseconds();
    return record;
}

bool FrameStepper::can_unregister() const {
    return !open_ && viewer_.workspace.placement().mode == Mode::interop && !is_unregistered();
}

bool FrameStepper::is_unregistered() const {
    return std::ranges::any_of(position_vbos(viewer_), &detail::VboStorage::lacks_registration);
}

void FrameStepper::unregister(Extent size) {
    if (!can_unregister()) return;
    draw_still(size);
    if (!is_current()) phases_.clear();
    layout_version_ = viewer_.workspace.source().layout_version();
    placement_ = viewer_.workspace.placement();
    registration_ = recorded([&] {
        for (detail::VboStorage* vbo : position_vbos(viewer_)) vbo->unregister();
    });
    has_just_registered_ = false;
}

const FrameStepper::PhaseRecord* FrameStepper::registration_record() const {
    return registration_ && is_current() && (has_just_registered_ || is_unregistered()) ? &*registration_
                                                                                        : nullptr;
}

void FrameStepper::run_phase(unsigned substeps, Extent size) try {
    Workspace& workspace = viewer_.workspace;
    if (is_unregistered()) {
        phases_.clear();
        registration_ = recorded([&] {
            for (detail::VboStorage* vbo : position_vbos(viewer_)) vbo->ensure_registered(Caller::here());
        });
        has_just_registered_ = true;
        return;
    }
    if (!open_) {
        const Target target = draw_still(size);
        has_just_registered_ = has_just_registered_ && phases_.empty() && is_current();
        phases_.clear();
        placement_ = workspace.placement();
        open_ = std::make_unique<OpenFrame>(viewer_, substeps, target, false);
    }
    workspace.lend_buffers({});
    const auto phase = static_cast<FramePhase>(phases_.size());
    phases_.push_back(recorded([&] { run(*open_, phase); }));

    if (phases_.size() == frame_phase_names.size()) {
        open_.reset();
        return;
    }
    workspace.lend_buffers([this] {
        while (open_) run_phase(0, {});
    });
} catch (...) {
    open_.reset();
    phases_.clear();
    throw;
}

void FrameStepper::show_still(const Target& target) {
    if ((open_ || is_unregistered()) && still_) {
        copy_to_fit(still_->target(), target);
    } else {
        viewer_.frame(0, target);
    }
}

void FrameStepper::run_frame(unsigned steps, const Target& target) {
    if (!has_planted_misuse(viewer_)) {
        viewer_.frame(steps, target);
        return;
    }
    OpenFrame open(viewer_, steps, target, true);
    for (std::size_t phase = 0; phase < frame_phase_names.size(); ++phase)
        run(open, static_cast<FramePhase>(phase));
}

bool FrameStepper::is_current() const {
    const Workspace& workspace = viewer_.workspace;
    return layout_version_ == workspace.source().layout_version() &&
           placement_.mode == workspace.placement().mode &&
           placement_.renderer == workspace.placement().renderer;
}

std::span<const FrameStepper::PhaseRecord> FrameStepper::phases() const {
    return std::span(phases_).first(is_current() ? phases_.size() : 0);
}

std::string FrameStepper::refusal() const {
    const Source& source = viewer_.workspace.source();
    return layout_version_ == source.layout_version() && source.step_number() > 0 ? refusal_ : "";
}

SideState side_state(const Viewer& viewer, Side side) {
    const auto& storage = detail::storage_of(*viewer.workspace.source().buffers().front().buffer, side);
    const auto* vbo = dynamic_cast<const detail::VboStorage*>(storage.get());
    return {storage.get(), storage && storage->mapped(), vbo != nullptr ? vbo->name() : 0};
}

}  // namespace mote::app
