// The scene `flow`: a velocity field carries the particles, which are coloured by their speed.
#include <algorithm>
#include <optional>

#include <mote/sim/flow/setup.hpp>
#include <mote/sim/flow/start_points.hpp>
#include <mote/sim/flow/steppers.hpp>
#include <mote/sim/flow/velocity_grid.hpp>
#include <mote/sim/simulation.hpp>

namespace mote::flow {
namespace {

class FlowScene final : public Simulation {
public:
    FlowScene(const SceneSettings& settings, StartPoints from_file, const Memory& memory)
        : Simulation(settings.from ? from_file.points.size() : settings.count, memory),
          from_file_(std::move(from_file)) {
        if (settings.field) grid_ = VelocityGrid::read(*settings.field);
        list_buffers({named_positions("particles", "speed")}, {"particles"});
    }

    void prepare(const Parameters& parameters, const Memory& memory) override {
        if (parameters.chosen("field") != "grid") return;
        if (!grid_) grid_ = VelocityGrid::vortex_knot();
        if (memory.uses_cuda()) grid_->upload();
    }

    void start(const StepContext& context) override {
        const Mapping& mapping = context.mapping;
        const AnyField field = field_of(context);
        const StepConstants clock =
            step_constants_at(context.parameters, particles().size(), settings().seed, 0);
        particles().fill(Side::write, {}, mapping.stream());
        if (!from_file_.points.empty()) {
            for (Vec4& point : from_file_.points) {
                point.w = std::visit([&](const auto& chosen) { return length(chosen.velocity(xyz(point))); },
                                     field);
            }
            particles().upload(Side::read, from_file_.points, 0, mapping.stream());
        } else if (on_gpu()) {
            start_on_gpu(field, clock, mapping.view(particles(), Side::read), mapping.stream(),
                         context.block_size);
        } else {
            start_on_cpu(field, clock, mapping.view(particles(), Side::read));
        }
    }

    void step(const StepContext& context) override {
        const Mapping& mapping = context.mapping;
        const AnyField field = field_of(context);
        const StepConstants clock =
            step_constants_at(context.parameters, particles().size(), settings().seed, context.step + 1);
        const std::size_t count = particles().size();
        // The planted fault rounds the number of blocks down, where it should be rounded up.
        const std::size_t covered = settings().planted == PlantedFault::short_grid
                                        ? count / context.block_size * context.block_size
                                        : count;
        const Span<const Vec4> before = mapping.read(particles()).span().subspan(0, covered);
        const Span<Vec4> after = mapping.write(particles()).span();
        if (context.splat != nullptr) {
            step_and_splat_on_gpu(field, clock, before, after, *context.splat, mapping.stream());
        } else if (on_gpu()) {
            step_on_gpu(field, clock, before, after, mapping.stream(), context.block_size);
        } else {
            step_on_cpu(field, clock, before, after);
        }
        if (context.mouse_force.tool == Tool::none) return;
        if (on_gpu()) {
            move_by_mouse_on_gpu(context.mouse_force, after, mapping.stream(), context.block_size);
        } else {
            move_by_mouse_on_cpu(context.mouse_force, after);
        }
    }

    void swap_buffers() override { particles().swap(); }

    [[nodiscard]] Appearance appearance_for(const Parameters& parameters) const override {
        Appearance appearance = appearance_of(parameters);
        appearance.stride_bits = strand_bits_for(particles().size());
        if (settings().field && parameters.chosen("field") == "grid")
            appearance.radius *= 1.6F;  // a user's field may fill its whole box
        // Keep both the points and the attractor that they will fall onto in view.
        if (!from_file_.points.empty()) {
            const Vec3 middle = mix(from_file_.low, from_file_.high, 0.5F);
            const float reach = length(middle - appearance.centre) + length(from_file_.high - middle);
            appearance.radius = std::max(appearance.radius, reach);
        }
        return appearance;
    }

    [[nodiscard]] std::vector<NamedKernel> kernels(unsigned block_size) const override {
        return {{"flow_step", step_kernel_info(field_at(parameters(), 0), block_size)}};
    }

    [[nodiscard]] bool can_splat() const override {
        return on_gpu() && !settings().planted &&
               std::visit([]<class Field>(const Field&) { return is_bandwidth_bound<Field>; },
                          field_at(parameters(), 0));
    }

    [[nodiscard]] NamedKernel splatting_kernel(const splat::Job& job) const override {
        return {"flow_step_and_splat", splatting_kernel_info(field_at(parameters(), 0), job)};
    }

    [[nodiscard]] std::string remark() const override {
        const std::string on_grid = grid_ ? grid_->remark() : "";
        return from_file_.remark + (from_file_.remark.empty() || on_grid.empty() ? "" : "; ") + on_grid;
    }

private:
    [[nodiscard]] AnyField field_of(const StepContext& context) const {
        return field_at(context.parameters, context.step, grid_ ? grid_->field() : Sampled{});
    }

    StartPoints from_file_;
    std::optional<VelocityGrid> grid_;
};

}  // namespace

SceneType scene_type() {
    return {.name = "flow",
            .parameters = default_parameters(),
            .presets = {{"lorenz", {"field=lorenz"}},
                        {"aizawa", {"field=aizawa"}},
                        {"curl", {"field=curl"}},
                        {"grid", {"field=grid"}}},
            .takes_points = true,
            .takes_field = true,
            .assignments_from_file = {"recycle=off"},
            .has_mouse_tools = true,
            .follows_pointer = true,
            .default_counts = {.on_gpu = 4'000'000,
                               .through_host = 1'000'000,
                               .on_cpu = 500'000,
                               .software_gl = 40'000,
                               .splatted_on_cpu = 1'000'000},
            .cpu_cost = [](const Parameters& parameters) -> std::size_t {
                if (parameters.chosen("field") == "grid") return 10;
                return parameters.chosen("field") == "curl" ? 2 : 1;
            },
            .state_bytes_per_particle = sizeof(Vec4),
            .create = [](const SceneSettings& settings, const Memory& memory) -> std::unique_ptr<Simulation> {
                return std::make_unique<FlowScene>(
                    settings, settings.from ? read_start_points(*settings.from) : StartPoints{}, memory);
            }};
}

}  // namespace mote::flow
