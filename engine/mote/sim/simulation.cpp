#include <utility>

#include <mote/core/detail/names.hpp>
#include <mote/sim/live/kernel.hpp>
#include <mote/sim/simulation.hpp>

namespace mote {

void Simulation::turn_to_step(std::uint64_t number, bool has_previous) {
    set_step(number, has_previous);
    if (appearance_changes_with_step()) set_appearance(appearance_for(settings_.parameters));
}

void Simulation::count_step() {
    turn_to_step(step_number() + 1, true);
    needs_swap_ = settings_.planted != PlantedFault::forgotten_swap;
}

void Simulation::swap() {
    if (std::exchange(needs_swap_, false)) swap_buffers();
}

void Simulation::restart(const Mapping& mapping, unsigned block_size) {
    start({mapping, settings_.parameters, 0, block_size});
    resume_at(0, false, mapping.stream());
}

void Simulation::resume_at(std::uint64_t number, bool has_previous, StreamRef stream) {
    turn_to_step(number, has_previous);
    if (status_) status_->fill({}, stream);
}

void Simulation::undo_steps_after(std::uint64_t number) {
    if ((step_number() - number) % 2 == 1) swap_buffers();
    turn_to_step(number, true);
}

void Simulation::set_parameters(const Parameters& parameters) {
    prepare(parameters, memory());
    set_appearance(appearance_for(parameters));
    settings_.parameters = parameters;
}

void Simulation::set_kernel(std::shared_ptr<const live::Kernel> kernel) {
    if (!settings_.kernel) throw InputError("load a kernel", "this scene has its own");
    // A slider stays where the user put it, unless the file now gives it another default.
    Parameters sliders = kernel->scene_type().parameters;
    for (const Parameter& slider : kernel->scene_type().parameters.list()) {
        const std::vector<Parameter>& earlier = type_->parameters.list();
        const auto same = std::ranges::find(earlier, slider.name, &Parameter::name);
        if (same != earlier.end() && same->value == slider.value)
            sliders.set(slider.name,
                        std::clamp(parameters().named(slider.name).value, slider.min, slider.max));
    }
    set_parameters(sliders);
    type_ = &kernel->scene_type();
    settings_.kernel = std::move(kernel);
}

void Simulation::list_buffers(std::vector<NamedBuffer> buffers,
                              const std::vector<std::string_view>& per_particle, std::string_view ids) {
    PointSet set{.name = "particles", .drawn = &particles_};
    const auto find = [&](std::string_view name) {
        return detail::find_name("buffer", name, buffers, &NamedBuffer::name);
    };
    for (const std::string_view name : per_particle) set.buffers.push_back(find(name));
    if (!ids.empty()) set.ids = PointSet::IdField{find(ids)};
    set_contents(std::move(buffers), {set});
}

NamedBuffer Simulation::named_positions(const char* name, const char* colour) {
    return {name, describe<Vec4>({{"x", &Vec4::x}, {"y", &Vec4::y}, {"z", &Vec4::z}, {colour, &Vec4::w}}),
            &particles_};
}

void Simulation::add_status() {
    status_ = std::make_unique<Buffer<StepStatus>>(1, scratch_memory(memory()));
}

BufferList Simulation::scratch_buffers() const {
    BufferList list = Source::scratch_buffers();
    if (status_) list.emplace_back(*status_);
    return list;
}

}  // namespace mote
