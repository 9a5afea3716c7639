#include "teaching/planted_faults.hpp"

#include <mote/core/detail/trace.hpp>
#include <mote/interop/vbo.hpp>

namespace mote::app {
namespace {

/// Makes a mistake, and returns the library's error for it. The frame stepper lists that among the calls.
std::string refusal_of(const std::function<void()>& mistake) {
    try {
        mistake();
    } catch (const InteropError& error) {
        const detail::Traced refused("refused: ", error.summary());
        return error.summary();
    }
    return {};
}

}  // namespace

std::optional<PlantedFault> planted_fault(const Viewer& viewer) {
    const Simulation* simulation = viewer.workspace.simulation();
    return simulation != nullptr ? simulation->settings().planted : std::nullopt;
}

void plant_fault(Viewer& viewer, std::optional<PlantedFault> fault) {
    const Workspace& workspace = viewer.workspace;
    if (!fault) {
        SceneSettings settings = workspace.require_simulation("remove the fault").settings();
        if (std::exchange(settings.planted, {}) == PlantedFault::zero_distance &&
            settings.parameters["softening"] == 0) {
            const SceneType& type = workspace.simulation()->type();
            const Parameters healthy =
                type.parameters_of(type.preset(info_of(PlantedFault::zero_distance).preset));
            settings.parameters.set("softening", healthy["softening"]);
        }
        viewer.restart(std::move(settings));
        return;
    }
    SceneRequest request = SceneRequest::of_planted(*fault);
    if (workspace.simulation() != nullptr) request.settings.seed = workspace.simulation()->settings().seed;
    viewer.open(request);
    if (fault == PlantedFault::draw_while_mapped && !workspace.source().memory().is_vbo())
        viewer.set_mode(workspace.machine().interop_problem ? Mode::cpu : Mode::interop);
}

bool has_planted_misuse(const Viewer& viewer) {
    const std::optional<PlantedFault> fault = planted_fault(viewer);
    return fault == PlantedFault::view_past_unmap || fault == PlantedFault::draw_while_mapped;
}

std::string misuse_and_unmap(Viewer& viewer, Mapping& mapping) {
    const PingPong<Vec4>& particles = viewer.workspace.simulation()->particles();
    if (planted_fault(viewer) == PlantedFault::view_past_unmap) {
        const MappedView<const Vec4> kept_too_long = mapping.read(particles);
        mapping.unmap();
        return refusal_of([&] { std::ignore = kept_too_long.span(); });
    }
    // A draw begins by asking for the VBO's name, and gets no further.
    const bool can_draw = viewer.workspace.placement().drawn && particles.memory().is_vbo();
    std::string refusal = can_draw ? refusal_of([&] { std::ignore = vbo_name(particles); }) : "";
    mapping.unmap();
    return refusal;
}

}  // namespace mote::app
