// The Viewer's commands that apply only while its source is a simulation.
#include <mote/splat/rasteriser.hpp>
#include <mote/viewer/viewer.hpp>

namespace mote {

void Viewer::set_scene(const SceneType& type) {
    SceneSettings settings{.parameters = type.parameters};
    if (const Simulation* simulation = workspace.simulation()) settings.seed = simulation->settings().seed;
    open(SceneRequest{&type, settings, {}});
}

void Viewer::restart(SceneSettings settings) {
    load(SceneRequest{&workspace.require_simulation("start again").type(), std::move(settings), {}});
}

void Viewer::set_preset(std::string_view name) {
    const SceneType& type = workspace.require_simulation("choose a preset").type();
    restart_with(type.parameters_of(type.preset(name)));
}

void Viewer::restart_with(Parameters parameters) {
    const SceneType& type = workspace.simulation()->type();
    SceneSettings settings = workspace.simulation()->settings();
    const bool suits_other_counts = type.other_default_counts(parameters).has_value() !=
                                    type.other_default_counts(settings.parameters).has_value();
    if (suits_other_counts || type.count_fixed_by(parameters) || type.count_fixed_by(settings.parameters))
        settings.count = 0;
    settings.parameters = std::move(parameters);
    settings.from.reset();
    restart(std::move(settings));
    display.reset_camera();
}

void Viewer::set_count(std::size_t count) {
    SceneSettings settings = workspace.require_simulation("change the count").settings();
    settings.count = count;
    settings.from.reset();
    const float radius = workspace.source().appearance().radius;
    restart(std::move(settings));
    const Appearance& appearance = workspace.source().appearance();
    if (appearance.sphere_style && appearance.radius != radius)
        display.reset_camera();  // the box has changed
}

void Viewer::set_parameter(std::string_view name, double value) {
    Parameters parameters = workspace.require_simulation("change a parameter").parameters();
    parameters.set(name, value);
    if (parameters.named(name).restarts) {
        restart_with(std::move(parameters));
    } else {
        workspace.simulation()->set_parameters(parameters);
    }
}

void Viewer::set_kernel(std::shared_ptr<const live::Kernel> kernel) {
    std::ignore = workspace.require_simulation("load a kernel");
    drain();
    workspace.simulation()->set_kernel(std::move(kernel));
    debugger.history().clear();  // its steps cannot be taken again without the old kernel
    timings_.start_new_series();
}

void Viewer::reset() {
    if (workspace.simulation() == nullptr) return;
    Mapping mapping = workspace.map();
    workspace.forget_after(0);
    debugger.start_over();
    workspace.simulation()->restart(mapping, workspace.block_size());
    mapping.unmap();
}

// A step cannot draw on its way if breakpoints must first test its result, if the mouse will still move it,
// or if the user has chosen a block size, since the drawing kernel has its own.
const splat::Job* Viewer::job_for_step() const {
    const splat::Job* job = display.job_for_step();
    const Simulation* simulation = workspace.simulation();
    const bool can_draw = job != nullptr && simulation != nullptr && !debugger.breakpoints().is_armed() &&
                          workspace.block_size() == default_block_size && simulation->can_splat() &&
                          workspace.mouse_force_.tool == Tool::none;
    return can_draw ? job : nullptr;
}

std::vector<NamedKernel> Viewer::kernels() const {
    if (workspace.placement().mode == Mode::cpu) return {};
    std::vector<NamedKernel> all;
    if (const Simulation* simulation = workspace.simulation()) {
        if (const splat::Job* job = job_for_step()) return {simulation->splatting_kernel(*job)};
        all = simulation->kernels(workspace.block_size());
    }
    if (display.splatter_) all.push_back({"splat", splat::draw_kernel_info(display.splatter_->job())});
    return all;
}

}  // namespace mote
