// Opening sources and switching modes. The frame loop is in frame_loop.cpp.
#include <utility>

#include <mote/render/canvas.hpp>
#include <mote/sources/file_source.hpp>
#include <mote/viewer/default_count.hpp>
#include <mote/viewer/viewer.hpp>

namespace mote {

namespace {

/// Measures a source that is not yet the workspace's own.
Fit first_fit(const Source& source, const DataView& view, StreamRef stream) {
    JobRunner runner;
    runner.use(stream);
    Mapping mapping(source.buffers_to_map(), stream);
    Fit fit = Fit::of({source, runner, stream}, view, Fit::Steps::present);
    mapping.unmap();
    return fit;
}

}  // namespace

Viewer::Viewer(Machine machine, const LoadRequest& request, const Placement& placement,
               const RendererChoice& choice)
    : workspace(std::move(machine), placement), display(workspace), debugger(workspace), choice_(choice) {
    open(request);
}

void Viewer::drain() {
    workspace.wait();
    collect_results();
}

void Viewer::collect_results() {
    workspace.poll_status();
    debugger.collect_results();
    while (const auto times = timer_.take_finished())
        timings_.add(workspace.placement().mode, *times, workspace.source().point_count());
}

Image Viewer::picture(Extent size) {
    if (!workspace.placement().drawn) throw InputError("take a picture", "the renderer is none");
    const GlFramebuffer canvas = make_canvas(size);
    const Camera beside_panels = display.camera();
    display.camera().set_margins(0, 0);
    try {
        frame(0, canvas.target());
    } catch (...) {
        display.camera() = beside_panels;
        display.splatter_.reset();  // its image may be what has filled the card
        throw;
    }
    display.camera() = beside_panels;
    return read_pixels(canvas.target());
}

void Viewer::open(const LoadRequest& request) {
    // The new source has its own style, which must not be given the renderer of the old one's.
    const RendererChoice before = choice_;
    choice_.shows_surface = false;
    try {
        std::visit([this](const auto& kind) { load(kind); }, request);
    } catch (...) {
        choice_ = before;
        throw;
    }
    display.camera().forget_choices();
    display.reset_camera();
    display.settings().style.reset();
    display.settings().trails.reset();
    display.settings().palette.reset();
}

Placement Viewer::placement_for(std::size_t count, bool prefers_gl) const {
    return choice_.applied_to(workspace.placement(), workspace.machine(), count, prefers_gl);
}

void Viewer::load(SceneRequest request) {
    const SceneType& type = *request.type;
    SceneSettings& settings = request.settings;
    if (settings.from) {
        settings.count = settings.from->count;
    } else if (settings.count == 0) {
        settings.count = default_count(type, settings.parameters, workspace.machine(),
                                       placement_for(0, type.is_drawn_as_spheres));
    }
    const Placement placement = placement_for(settings.count, type.is_drawn_as_spheres);
    adopt(workspace.create(request, placement), placement);
}

void Viewer::load(const SourceRequest& request) {
    const Placement placement = placement_for(request.point_count, false);
    adopt(workspace.create(request, placement), placement);
}

void Viewer::adopt(std::unique_ptr<Source> source, const Placement& placement) {
    DataView view{.shows_axes = !source->has_own_appearance()};
    view.complete_for(*source);
    Display::DrawnSets sets = display.allocate(*source, view, placement, false);
    Fit fit = first_fit(*source, view, workspace.stream());
    drain();

    // All that could be refused has been allocated, so the old source can go.
    workspace.replace_source(std::move(source));
    display.view_ = std::move(view);
    display.map_.reset();
    use_placement(placement, std::move(sets));
    debugger.start_over();
    debugger.follow_new_buffers();
    display.set_fit(std::move(fit));
    debugger.show_finding();
}

void Viewer::use_placement(const Placement& placement, Display::DrawnSets sets) {
    workspace.placement_ = placement;
    display.use(std::move(sets));
    display.splatter_.reset();
    timer_.discard();
    timings_.start_new_series();
}

void Viewer::show_step(const std::shared_ptr<const LoadedStep>& loaded) {
    auto* files = dynamic_cast<FileSource*>(workspace.source_.get());
    if (files == nullptr) throw InputError("show another step", "no folder is open");
    drain();
    // This stand-in copies nothing. It shows what the step needs before anything is changed.
    const FileSource described(loaded, host_memory(), FileSource::Use::description);
    const bool draws_other_buffers = loaded->request.drawn != files->loaded()->request.drawn;
    DataView view = display.view();
    // A map that was shown only for want of points goes when there are some.
    if (draws_other_buffers || (files->point_sets().empty() && !loaded->sets.empty())) view.map.reset();
    view.complete_for(described);
    const Placement placement =
        placement_for(std::max(loaded->point_count(), display.fit().point_count), false);
    const bool keeps_renderer = placement.renderer == workspace.placement().renderer;
    Display::DrawnSets sets = display.allocate(described, view, placement, keeps_renderer);

    const bool had_points = files->point_count() > 0 || display.fit().point_count > 0;
    files->show(loaded);
    display.view_ = std::move(view);
    if (keeps_renderer) {
        display.use(std::move(sets));
    } else {
        use_placement(placement, std::move(sets));
    }
    debugger.start_over();
    debugger.follow_new_buffers();
    if (draws_other_buffers || (!had_points && files->point_count() > 0)) {
        display.fit_to(display.fit().steps);
        display.reset_camera();
    } else if (files->origin() != FileSource::Origin::files) {
        display.widen_ranges();  // a running program's later steps could not be fitted beforehand
    }
    debugger.show_finding();
}

void Viewer::use_listing(const std::shared_ptr<const Series>& series) {
    auto* files = dynamic_cast<FileSource*>(workspace.source_.get());
    if (files != nullptr && files->loaded()->series != series) files->use_listing(series);
}

void Viewer::set_mode(Mode mode) {
    Placement placement = workspace.placement();
    const bool is_another = std::exchange(placement.mode, mode) != mode;
    place(placement, {choice_.named, choice_.mode_was_named || is_another, choice_.shows_surface});
}

void Viewer::set_write_combined(bool on) {
    Placement placement = workspace.placement();
    placement.write_combined = on;
    place(placement, choice_);
}

void Viewer::set_renderer(std::optional<Renderer> renderer) {
    if (renderer == Renderer::splat && choice_.shows_surface)
        throw InputError("use the renderer splat", "only gl draws the style surface");
    place(workspace.placement(), {renderer, choice_.mode_was_named, choice_.shows_surface});
}

void Viewer::follow_style() {
    const bool shows_surface = display.settings().style == Style::surface;
    if (shows_surface == choice_.shows_surface) return;
    try {
        place(workspace.placement(), {choice_.named, choice_.mode_was_named, shows_surface});
    } catch (const AllocationError&) {
        display.settings().style.reset();
        throw;
    }
}

void Viewer::place(Placement placement, RendererChoice choice) {
    workspace.reclaim_buffers();
    Source& source = *workspace.source_;
    const Simulation* simulation = workspace.simulation();
    placement = choice.applied_to(placement, workspace.machine(), source.point_count(),
                                  simulation != nullptr && simulation->type().is_drawn_as_spheres);
    workspace.require_possible(placement);
    const Placement& present = workspace.placement();
    if (memory_for(placement) != source.memory() || placement.mode != present.mode ||
        placement.renderer != present.renderer) {
        workspace.require_room_in(placement);
        drain();
        Display::DrawnSets sets = display.allocate(source, display.view(), placement, false);
        source.move_to(memory_for(placement), workspace.guard_count_);
        use_placement(placement, std::move(sets));
        debugger.follow_new_buffers();
    }
    workspace.placement_ = placement;
    choice_ = choice;
}

}  // namespace mote
