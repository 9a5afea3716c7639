#include <utility>

#include <mote/viewer/box_lines.hpp>
#include <mote/viewer/display.hpp>

namespace mote {

Display::Display(Workspace& workspace) : workspace_(workspace) {
    if (workspace.placement().drawn) renderer_.emplace();
    // In software, each of these effects would halve the frame rate.
    if (workspace.machine().draws_in_software()) settings_.bloom = settings_.relief = 0;
}

PingPong<Vec4>& Display::shown_points(std::size_t set) {
    PingPong<Vec4>& copy = sets_[set].storage->copy;
    return copy.empty() ? *workspace_.source().point_sets()[set].drawn : copy;
}

void Display::begin_frame(Extent size) {
    size_ = size;
    if (view_.map || has_copies()) {
        const PaintKey key{settings_.palette, draw_params(size).sphere_style() != nullptr, camera_.pose().up,
                           view_.map ? std::max(size.width, size.height) : 0};
        if (std::exchange(painted_with_, key) != key) drawn_version_ = 0;
    }
    // Values that changed between two frames did not get there by moving, so they leave no trail.
    if (renderer_ && workspace_.source().version() != drawn_version_) renderer_->forget_trails();
    if (!workspace_.placement().splats()) return;
    const DrawParams params = draw_params(size);
    if (params.is_empty()) {
        splatter_.reset();
        return;
    }
    if (!splatter_ || !splatter_->suits(params))
        splatter_.emplace(workspace_.placement().mode, workspace_.machine().shared_staging, params,
                          workspace_.stream());
    splatter_->begin(params);
}

BufferList Display::buffers_to_map() {
    BufferList buffers = workspace_.source().buffers_to_map();
    for (const DrawnSet& set : sets_) {
        if (!set.storage->copy.empty()) buffers.emplace_back(set.storage->copy);
        set.storage->route->add_buffers(buffers);
    }
    return buffers;
}

detail::Registration* Display::texture_to_map() {
    return splatter_ ? splatter_->registration() : nullptr;
}

const splat::Job* Display::job_for_step() const {
    const bool is_drawn_as_it_is = sets_.size() == 1 && is_shown(0) && sets_.front().storage->copy.empty();
    return splatter_ && splatter_->job().draws_single_pixels() && is_drawn_as_it_is ? &splatter_->job()
                                                                                    : nullptr;
}

std::size_t Display::update(const Mapping& mapping, bool step_has_drawn, PhaseTimer& timer) {
    const bool has_changed = workspace_.source().version() != drawn_version_;
    if (has_changed) paint_all();
    if (!splatter_) return has_changed ? send_points(mapping, timer) : 0;
    return has_changed || splatter_->is_stale() ? send_image(*splatter_, mapping, step_has_drawn, timer) : 0;
}

// This is where the memory modes differ. In `interop`, `external` and `cpu` the points are in a VBO already.
std::size_t Display::send_points(const Mapping& mapping, PhaseTimer& timer) {
    const auto is_copied_by = [&](Route::CopiedBy copied_by) {
        return std::ranges::any_of(
            sets_, [&](const DrawnSet& set) { return set.storage->route->copied_by() == copied_by; });
    };
    if (!is_copied_by(Route::CopiedBy::host) && !is_copied_by(Route::CopiedBy::cuda)) return 0;
    start_timing_copy(is_copied_by(Route::CopiedBy::host), timer);
    std::size_t bus_bytes = 0;
    for (std::size_t set = 0; set < sets_.size(); ++set) {
        if (is_shown(set))
            bus_bytes +=
                sets_[set].storage->route->transfer(shown_points(set), workspace_.state().newest, mapping);
    }
    timer.stop(Phase::copy);
    return bus_bytes;
}

// The rasteriser draws the points where they are, and only its image goes to OpenGL.
std::size_t Display::send_image(Splatter& splatter, const Mapping& mapping, bool step_has_drawn,
                                PhaseTimer& timer) {
    if (!step_has_drawn) {
        timer.start(Phase::splat, kernel_clock(workspace_.placement()));
        for (std::size_t set = 0; set < sets_.size(); ++set) {
            if (!is_shown(set)) continue;
            const Span<const Vec4> points =
                mapping.view(std::as_const(shown_points(set)), workspace_.state().newest);
            splatter.draw(points.subspan(0, count_of(set)), draw_params(size_, 0, set), mapping.stream());
        }
        timer.stop(Phase::splat);
    }
    start_timing_copy(workspace_.placement().mode != Mode::cpu && splatter.registration() == nullptr, timer);
    const std::size_t bus_bytes = splatter.finish(mapping.stream());
    timer.stop(Phase::copy);
    return bus_bytes;
}

void Display::start_timing_copy(bool through_host, PhaseTimer& timer) const {
    // The host must wait for the kernels anyway, and that time is not part of the copy.
    if (through_host) workspace_.stream().synchronize();
    timer.start(Phase::copy,
                through_host ? PhaseTimer::Clock::host_or_gl : kernel_clock(workspace_.placement()));
}

void Display::draw(const Target& target, unsigned steps, PhaseTimer& timer) {
    drawn_version_ = workspace_.source().version();
    if (!renderer_) return;
    GlRenderer& renderer = *renderer_;
    // A software OpenGL works on the host whenever it likes, and its timer queries miss most of that.
    const bool in_software = workspace_.machine().draws_in_software();
    timer.start(Phase::draw, in_software ? PhaseTimer::Clock::host : PhaseTimer::Clock::gl);
    const DrawParams params = draw_params(target.size, steps);
    if (splatter_) {
        renderer.present(splatter_->texture(), params, target.framebuffer);
    } else if (!params.is_empty()) {
        renderer.begin(params);
        for (std::size_t set = 0; set < sets_.size(); ++set) {
            if (is_shown(set))
                renderer.draw(sets_[set].storage->route->vbo(shown_points(set)), count_of(set),
                              draw_params(target.size, steps, set));
        }
        renderer.finish(params, target.framebuffer);
    }
    if (!params.is_empty() && !view_.map)
        renderer.draw_lines(box_lines(workspace_.source(), view_, fit_.framing,
                                      settings_.has_light_background(), workspace_.stream()),
                            splatter_ ? &splatter_->texture() : nullptr, params, target.framebuffer);
    if (in_software) finish_gl();
    timer.stop(Phase::draw);
}

}  // namespace mote
