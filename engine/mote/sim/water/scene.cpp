// The scene `water`: water in a tank, coloured by its speed.
#include <mote/sim/grid/grid.hpp>
#include <mote/sim/simulation.hpp>
#include <mote/sim/water/steppers.hpp>
#include <mote/sim/water/tank.hpp>

namespace mote::water {
namespace {

constexpr Index slices = 4;

class WaterScene final : public Simulation {
public:
    WaterScene(const SceneSettings& settings, const Memory& memory)
        : Simulation(settings.count, memory),
          tank_(settings),
          motions_(settings.count, memory),
          densities_(settings.count, memory),
          clock_(1, memory),
          sorted_motions_(settings.count, scratch_memory(memory)),
          sorted_densities_(settings.count, scratch_memory(memory)),
          neighbour_counts_(settings.count, scratch_memory(memory)),
          scratch_(1, scratch_memory(memory)),
          grid_(grid::Shape::over(tank_.box, support(), slices, 4096 + (4 * settings.count)), settings.count,
                scratch_memory(memory)) {
        add_status();
        list_buffers(describe_buffers(),
                     {"positions", "velocities", "densities", "ids", "neighbours", "grid keys",
                      "grid unsorted keys", "grid arrivals", "sorted velocities", "sorted densities"},
                     "ids");
    }

    [[nodiscard]] std::vector<NamedBuffer> describe_buffers() {
        const Layout density =
            describe<Density>({{"excess", &Density::excess}, {"change", &Density::change}});
        std::vector<NamedBuffer> list{
            named_positions("positions", "speed"),
            {"velocities", Motion::layout(), &motions_},
            {"densities", density, &densities_, Role::state,
             "In kg/m³ above 1000, and the change in the last step. Pressure is the excess times sound²."},
            {"ids", Motion::id_layout(), &motions_, Role::alias,
             "Storage is sorted by cell in every step; a particle keeps its id."},
            {"clock",
             describe<Clock>({{"time", &Clock::time},
                              {"top_speed", &Clock::top_speed},
                              {"top_acceleration", &Clock::top_acceleration}}),
             &clock_},
            {"neighbours", layout_of<Index>(), &neighbour_counts_, Role::scratch,
             "How many each particle had in the last step, mirror images left out."}};
        for (const NamedBuffer& named : grid_.buffers()) list.push_back(named);
        list.push_back(
            {"sorted velocities", Motion::layout(), &sorted_motions_, Role::scratch, "Before the kick."});
        list.push_back({"sorted densities", density, &sorted_densities_, Role::scratch, "Before the kick."});
        list.push_back({"pace",
                        {{{"time_step", Scalar::f32, 0},
                          {"top_speed", Scalar::f32, 4},
                          {"top_acceleration", Scalar::f32, 8},
                          {"front", Scalar::f32, 12}},
                         sizeof(StepScratch)},
                        &scratch_,
                        Role::scratch});
        return list;
    }

    void start(const StepContext& context) override {
        const StreamRef stream = context.mapping.stream();
        const float excess_per_depth = model_of(context).excess_per_depth();
        std::vector<Vec4> points = tank_.first_positions(settings().seed);
        make_room_for(ball_of(context.parameters), points);
        const std::vector<Index> ids = grid_.arrange(points, stream);
        std::vector<Motion> motions(points.size());
        std::vector<Density> densities(points.size());
        for (std::size_t i = 0; i < points.size(); ++i) {
            motions[i].id = ids[i];
            densities[i].excess = excess_per_depth * max_of(tank_.depth - points[i].y, 0.0F);
        }
        upload_both_sides(particles(), points, stream);
        upload_both_sides(motions_, motions, stream);
        upload_both_sides(densities_, densities, stream);
        upload_both_sides(clock_, {Clock{}}, stream);
    }

    void step(const StepContext& context) override {
        const Mapping& mapping = context.mapping;
        const Step step{.grid = grid_.view(),
                        .drift = {.model = model_of(context),
                                  .latch = fault_latch(context),
                                  .scratch = scratch_.view().data(),
                                  .positions = mapping.read(particles()).data(),
                                  .motions = mapping.read(motions_).data(),
                                  .densities = mapping.read(densities_).data(),
                                  .sorted_motions = sorted_motions_.view().data(),
                                  .sorted_densities = sorted_densities_.view().data()},
                        .mouse_force = context.mouse_force,
                        .clock = mapping.read(clock_).data(),
                        .scratch = scratch_.view().data(),
                        .neighbour_counts = neighbour_counts_.view().data(),
                        .new_positions = mapping.write(particles()).data(),
                        .new_motions = mapping.write(motions_).data(),
                        .new_densities = mapping.write(densities_).data(),
                        .new_clock = mapping.write(clock_).data()};
        if (on_gpu()) {
            step_on_gpu(step, mapping.stream(), context.block_size);
        } else {
            step_on_cpu(step);
        }
    }

    void swap_buffers() override {
        particles().swap();
        motions_.swap();
        densities_.swap();
        clock_.swap();
    }

    [[nodiscard]] Appearance appearance_for(const Parameters& parameters) const override {
        constexpr Palette sea{{{0.010F, 0.11F, 0.52F},
                               {0.015F, 0.26F, 0.74F},
                               {0.050F, 0.52F, 0.86F},
                               {0.380F, 0.80F, 0.95F},
                               {0.950F, 1.00F, 1.00F}}};
        const Bounds& box = tank_.box;
        const float falling_speed = std::sqrt(2 * 9.81F * max_of(tank_.depth, 0.1F));
        return {.centre = box.centre() - Vec3{0, (tank_.makes_waves ? 0.25F : 0.06F) * box.size().y, 0},
                .radius = 0.42F * length(box.size()),
                .yaw = -1.2F,
                .pitch = tank_.makes_waves ? 0.36F : 0.3F,
                .highest_value = 1.15F * falling_speed,
                .palette = sea,
                .y_is_up = true,
                .sphere_style =
                    SphereStyle{.radius = 0.68F * tank_.spacing,
                                .box = box,
                                .ball = ball_of(parameters),
                                .gloss = 1,
                                .ball_step = 0.5F * tank_.spacing,
                                .moving_wall = tank_.makes_waves ? std::optional(tank_.wall_at(step_number()))
                                                                 : std::nullopt},
                .liquid = {box, true, tank_.spacing, falling_speed},
                .style = Style::surface};
    }

    [[nodiscard]] bool appearance_changes_with_step() const override { return tank_.makes_waves; }

    [[nodiscard]] std::vector<NamedKernel> kernels(unsigned block_size) const override {
        return step_kernels(block_size);
    }

    [[nodiscard]] std::vector<Reading> readings(const StepStatus& status) const override {
        return {{"time", status.measures[0], false},
                {"time_step", status.measures[1]},
                {"top_speed", status.measures[2]},
                {"front", status.measures[3], false}};
    }

private:
    [[nodiscard]] float support() const { return support_in_spacings * tank_.spacing; }

    [[nodiscard]] Ball ball_of(const Parameters& parameters) const {
        if (!tank_.makes_waves) return {};
        const float length = tank_.box.size().x;
        return {Vec3{parameters["ball_x"], parameters["ball_y"], parameters["ball_z"]} * length,
                parameters["ball"] * length};
    }

    /// Lifts the particles that would start inside the ball, and lays them on the water's surface.
    void make_room_for(const Ball& ball, std::vector<Vec4>& points) const {
        const std::size_t layer = tank_.sites_x * tank_.sites_z;
        std::size_t site = tank_.count;
        const auto is_inside = [&](Vec3 place) {
            return length(place - ball.centre) < ball.radius + (0.5F * tank_.spacing);
        };
        for (Vec4& point : points) {
            for (; ball.radius > 0 && is_inside(xyz(point)) && site < tank_.count + (8 * layer); ++site)
                point = with_w(tank_.site(site), 0);
        }
    }

    [[nodiscard]] Model model_of(const StepContext& context) const {
        const Parameters& parameters = context.parameters;
        const float wall = tank_.wall_at(context.step + 1);
        return {{{wall, 0, 0}, tank_.box.high},
                tank_.spacing,
                support(),
                parameters["gravity"],
                parameters["sound"],
                parameters["viscosity"],
                parameters["diffusion"],
                parameters["courant"],
                ball_of(parameters),
                wall - tank_.wall_at(context.step)};
    }

    Tank tank_;
    PingPong<Motion> motions_;
    PingPong<Density> densities_;
    PingPong<Clock> clock_;
    Buffer<Motion> sorted_motions_;
    Buffer<Density> sorted_densities_;
    Buffer<Index> neighbour_counts_;
    Buffer<StepScratch> scratch_;
    grid::Grid grid_;
};

Parameters default_parameters() {
    using P = Parameter;
    const auto ball_place = [](const char* name, double value) {
        return P::number(name, value, -0.25, 1.25, "Where the ball is, in lengths of the tank.",
                         "start=waves")
            .by_mouse();
    };
    return Parameters({
        P::start({"dam-break", "still", "waves"}),
        P::number("gravity", 9.81, 0, 25, "In m/s²."),
        P::number("sound", 45, 30, 300,
                  "The speed of sound in m/s. Faster is less springy, and takes shorter steps."),
        P::number("viscosity", 0.03, 0.01, 1, "Artificial viscosity; 1 is like syrup."),
        P::number("diffusion", 0.1, 0.05, 0.3, "How fast noise in the density is smoothed away."),
        P::number("courant", 0.6, 0.05, 4,
                  "Scales the automatic time step. Much above 1, the water blows up."),
        P::number("ball", 0.085, 0, 0.14,
                  "The ball's radius, in lengths of the tank. Drag the ball itself to move it.",
                  "start=waves"),
        ball_place("ball_x", 0.66),
        ball_place("ball_y", 0.085),
        ball_place("ball_z", 0.18),
    });
}

}  // namespace

SceneType scene_type() {
    return {
        .name = "water",
        .parameters = default_parameters(),
        .presets = {{"dam-break", {}},
                    {"still", {"start=still"}},
                    {"waves", {"start=waves", "viscosity=0.015"}}},
        .has_mouse_tools = true,
        .is_drawn_as_spheres = true,
        .default_counts = {.on_gpu = 250'000, .through_host = 250'000, .on_cpu = 12'000, .software_gl = 4000},
        .max_particles = grid::max_points / 2,
        .substeps = 12,
        .state_bytes_per_particle = sizeof(Vec4) + sizeof(Motion) + sizeof(Density),
        .scratch_bytes_per_particle = 76,
        .create = [](const SceneSettings& settings, const Memory& memory) -> std::unique_ptr<Simulation> {
            return std::make_unique<WaterScene>(settings, memory);
        }};
}

}  // namespace mote::water
