// The scene `spheres`: colliding spheres in a box, with a ball to drag through them.
#include <algorithm>

#include <mote/sim/grid/grid.hpp>
#include <mote/sim/simulation.hpp>
#include <mote/sim/spheres/starts.hpp>
#include <mote/sim/spheres/steppers.hpp>

namespace mote::spheres {
namespace {

/// Says for which step and parameters the grid's cells have been counted in advance. Each step on the GPU
/// counts the next step's spheres, and that count is valid only while this key is unchanged.
struct PrecountKey {
    PrecountKey(std::uint64_t for_step, const Model& model)
        : step(for_step), time_step(model.time_step), gravity(model.gravity) {}
    bool operator==(const PrecountKey&) const = default;

    std::uint64_t step;
    float time_step;
    float gravity;
};

class SpheresScene final : public Simulation {
public:
    SpheresScene(const SceneSettings& settings, const Bounds& box, const Memory& memory)
        : Simulation(settings.count, memory),
          box_(box),
          motions_(settings.count, memory),
          sorted_motions_(settings.count, scratch_memory(memory)),
          grid_(grid::Shape::over(box, diameter, 1, (1 << 19) + (16 * settings.count)), settings.count,
                scratch_memory(memory)) {
        add_status();
        list_buffers(describe_buffers(),
                     {"positions", "velocities", "ids", "grid keys", "grid unsorted keys", "grid arrivals",
                      "sorted velocities"},
                     "ids");
    }

    [[nodiscard]] std::vector<NamedBuffer> describe_buffers() {
        std::vector<NamedBuffer> list{named_positions("positions", "tint"),
                                      {"velocities", Motion::layout(), &motions_},
                                      {"ids", Motion::id_layout(), &motions_, Role::alias,
                                       "Storage is sorted by cell in every step; a sphere keeps its id."}};
        for (const NamedBuffer& named : grid_.buffers()) list.push_back(named);
        list.push_back({"sorted velocities", Motion::layout(), &sorted_motions_, Role::scratch,
                        "After gravity and the walls, and before the contacts."});
        return list;
    }

    void start(const StepContext& context) override {
        const StreamRef stream = context.mapping.stream();
        std::vector<Vec4> points = first_positions(settings(), box_);
        std::vector<Motion> motions;
        motions.reserve(points.size());
        for (const Index id : grid_.arrange(points, stream)) motions.push_back({{}, id});
        upload_both_sides(particles(), points, stream);
        upload_both_sides(motions_, motions, stream);
    }

    void step(const StepContext& context) override {
        const Mapping& mapping = context.mapping;
        const Model model = model_of(context.parameters);
        const bool counted = on_gpu() && counted_for_ == PrecountKey(context.step, model);
        if (counted_for_ && !counted) grid_.clear_counts(mapping.stream());
        counted_for_ = on_gpu() ? std::optional(PrecountKey(context.step + 1, model)) : std::nullopt;

        const Step step{.grid = grid_.view(),
                        .drift = {model, fault_latch(context), mapping.read(particles()).data(),
                                  mapping.read(motions_).data(), sorted_motions_.view().data()},
                        .counted = counted,
                        .mouse_force = context.mouse_force,
                        .new_positions = mapping.write(particles()).data(),
                        .new_motions = mapping.write(motions_).data()};
        if (on_gpu()) {
            step_on_gpu(step, mapping.stream(), context.block_size);
        } else {
            step_on_cpu(step);
        }
    }

    void swap_buffers() override {
        particles().swap();
        motions_.swap();
    }

    [[nodiscard]] Appearance appearance_for(const Parameters& parameters) const override {
        constexpr Palette sweets{{{0.05F, 0.16F, 0.85F},
                                  {0.03F, 0.62F, 0.62F},
                                  {0.95F, 0.72F, 0.10F},
                                  {0.98F, 0.24F, 0.06F},
                                  {0.80F, 0.04F, 0.30F}}};
        const float side = box_.size().x;
        return {.centre = box_.centre() - Vec3{0, 0.07F * side, 0},
                .radius = 0.87F * side,
                .yaw = -1.05F,
                .pitch = 0.36F,
                .palette = sweets,
                .y_is_up = true,
                .sphere_style = SphereStyle{.radius = radius,
                                            .box = box_,
                                            .ball = ball_of(parameters),
                                            .gloss = 0.35F,
                                            .ball_step = std::max(2 * radius, 0.012F * box_.size().x)}};
    }

    [[nodiscard]] std::vector<NamedKernel> kernels(unsigned block_size) const override {
        return step_kernels(block_size);
    }

private:
    [[nodiscard]] Ball ball_of(const Parameters& parameters) const {
        const float side = box_.size().x;
        return {box_.low + Vec3{parameters["ball_x"], parameters["ball_y"], parameters["ball_z"]} * side,
                parameters["ball"] * side};
    }

    [[nodiscard]] Model model_of(const Parameters& parameters) const {
        const float time_step = parameters["time_step"];
        const float gravity = parameters["gravity"];
        const float side = box_.size().y;
        // The speed limit is far more than a fall across the box, the mouse or the ball can give. A bed so
        // deep that its weight presses spheres into one another spits out much faster ones, as `reference`
        // does with millions.
        const float usual_limit =
            (3 * std::sqrt(2 * (gravity + mouse_strength) * side)) + (2 * diameter / time_step);
        const float layers = static_cast<float>(settings().count) * (diameter / side) * (diameter / side);
        const float crush = layers * gravity * time_step / parameters["spring"] / radius;
        const float top_speed =
            std::min(usual_limit * (1 + (crush * crush * crush * crush)), side / time_step);
        return {time_step,
                gravity,
                parameters["spring"],
                parameters["damping"],
                parameters["shear"],
                parameters["bounce"],
                box_,
                ball_of(parameters),
                top_speed};
    }

    Bounds box_;
    PingPong<Motion> motions_;
    Buffer<Motion> sorted_motions_;
    grid::Grid grid_;
    std::optional<PrecountKey> counted_for_;
};

Parameters default_parameters() {
    using P = Parameter;
    const auto ball_place = [](const char* name, double value) {
        return P::number(name, value, -0.25, 1.25, "Where the ball is, in sides of the box.").by_mouse();
    };
    return Parameters({
        P::start({"pour", "reference"}),
        P::number("gravity", 3e-5, 0, 1e-3, "The spheres are soft, so a deep bed needs a weak one."),
        P::number("spring", 0.5, 0.01, 1, "How hard overlapping spheres push apart."),
        P::number("damping", 0.02, 0, 0.5, "The drag between spheres that touch."),
        P::number("shear", 0.1, 0, 0.5, "The extra drag against sliding."),
        P::number("bounce", 0.5, 0, 1, "The share of its speed that a sphere keeps at a wall."),
        P::number("time_step", 0.5, 0.05, 0.75, "Contacts act once a step, so this stiffens them too."),
        P::number("box", 0, 0, 1200, "Its side in diameters; 0 suits the count.")
            .whole_numbers()
            .restarting(),
        P::number("ball", 0.13, 0, 0.4,
                  "The ball's radius, in sides of the box. Drag the ball itself to move it."),
        ball_place("ball_x", 0.5),
        ball_place("ball_y", 0.16),
        ball_place("ball_z", 0.5),
    });
}

}  // namespace

SceneType scene_type() {
    return {
        .name = "spheres",
        .parameters = default_parameters(),
        .presets = {{"pour", {}},
                    {"reference",
                     {"start=reference", "gravity=3e-4", "ball=0.1", "ball_x=-0.1", "ball_y=0.1",
                      "ball_z=0.9"}}},
        .has_mouse_tools = true,
        .is_drawn_as_spheres = true,
        .default_counts = {.on_gpu = 125'000, .through_host = 125'000, .on_cpu = 15'625, .software_gl = 4096},
        .max_particles = grid::max_points,
        .substeps = 6,
        .state_bytes_per_particle = sizeof(Vec4) + sizeof(Motion),
        .scratch_bytes_per_particle = 120,
        .create = [](const SceneSettings& settings, const Memory& memory) -> std::unique_ptr<Simulation> {
            return std::make_unique<SpheresScene>(settings, box_for(settings), memory);
        }};
}

}  // namespace mote::spheres
