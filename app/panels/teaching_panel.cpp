#include "panels/panels.hpp"
#include "panels/widgets.hpp"

namespace mote::app {

void show_teaching(Controls& controls) {
    if (shared_button("Frame stepper", 0, 2, controls.show_stepper)) controls.toggle_stepper();
    if (shared_button("Sweep", 1, 2, controls.sweep != nullptr))
        controls.sweep = controls.sweep ? nullptr : std::make_unique<Sweep>(controls.visualizer.machine());
    tooltip("Times the frame by count, mode and block size, with and without drawing, and plots it.");
    text(dim_colour(), "Plant a fault, in a scene that shows it");
    const std::optional<Planted> planted = controls.visualizer.planted();
    for (std::size_t i = 0; i < planted_faults.size(); ++i) {
        const PlantedInfo& info = planted_faults.at(i);
        if (shared_button(info.name, static_cast<int>(i % 2), 2, planted == info.fault))
            controls.plant(planted == info.fault ? std::nullopt : std::optional(info.fault));
        tooltip(info.hint);
    }
    if (planted) wrapped_text(dim_colour(), info_of(*planted).hint);
}

}  // namespace mote::app
