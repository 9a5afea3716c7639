// The scene `galaxy`: bodies that all attract one another.
#include <fmt/core.h>

#include <cmath>

#include <mote/sim/galaxy/bodies.hpp>
#include <mote/sim/galaxy/in_place.hpp>
#include <mote/sim/galaxy/steppers.hpp>
#include <mote/sim/gravity/buffers.hpp>
#include <mote/sim/simulation.hpp>

namespace mote::galaxy {
namespace {

/// Whether a step also measures the energy. The potential costs one more instruction for each pair, so a
/// large system is measured only in every eighth step.
bool is_measured(std::uint64_t step, std::size_t count) {
    return count <= 16'384 || step % 8 == 0;
}

// From these counts on, the tree is quicker than the direct sum.
constexpr std::size_t least_for_tree_on_cpu = 2000;
constexpr std::size_t least_for_tree_on_gpu = 35'000;
constexpr std::size_t most_for_direct_sum = 32'000'000;

bool takes_tree(const std::string& solver, std::size_t count, bool on_gpu) {
    return solver == "auto" ? count >= (on_gpu ? least_for_tree_on_gpu : least_for_tree_on_cpu)
                            : solver == "tree";
}

/// Which solver a scene uses on each processor. It has the buffers of both, since its mode may be switched.
struct Solvers {
    Solvers(const std::string& solver, std::size_t count)
        : has_tree_on_cpu(takes_tree(solver, count, false)),
          has_tree_on_gpu(takes_tree(solver, count, true)) {}

    bool has_tree_on_cpu;
    bool has_tree_on_gpu;
};

class GalaxyScene final : public Simulation {
public:
    GalaxyScene(Bodies first, bool is_from_file, const Memory& memory, Solvers solvers, bool in_place = false)
        : Simulation(first.positions.size(), memory),
          first_(std::move(first)),
          is_from_file_(is_from_file),
          in_place_(in_place),
          solvers_(solvers),
          units_(first_.units()),
          velocities_(count(), memory),
          traits_(count(), memory),
          accelerations_(count(), scratch_memory(memory)),
          sources_(padded_thread_count(count(), tile), scratch_memory(memory)),
          pulls_(solvers.has_tree_on_gpu ? 0 : sources_.size(), scratch_memory(memory)),
          exact_pulls_(solvers.has_tree_on_cpu ? error_sample_size : 0, scratch_memory(memory)) {
        if (solvers.has_tree_on_cpu) tree_.emplace(count(), scratch_memory(memory));
        add_status();
        std::vector<std::string_view> per_body{"positions", "velocities", "masses", "accelerations"};
        const bool has_padding = count() % tile != 0;
        if (!has_padding) per_body.emplace_back("sources");
        if (!has_padding && !pulls_.empty()) per_body.emplace_back("pulls");
        if (tree_) per_body.emplace_back("fields");
        list_buffers(describe_buffers(), per_body);
    }

    [[nodiscard]] std::vector<NamedBuffer> describe_buffers() {
        const auto vector = [](const char* x, const char* y, const char* z) {
            return describe<Vec3>({{x, &Vec3::x}, {y, &Vec3::y}, {z, &Vec3::z}});
        };
        Layout source = vector("x", "y", "z");
        source.fields.push_back({"mass", Scalar::f32, offsetof(PointMass, mass)});
        source.stride = sizeof(PointMass);
        const Layout pull{{{"x", Scalar::i64, 0}, {"y", Scalar::i64, 8}, {"z", Scalar::i64, 16}},
                          sizeof(FixedPointSum)};
        std::vector<NamedBuffer> buffers{
            named_positions("positions", "tint"),
            {"velocities", vector("vx", "vy", "vz"), &velocities_},
            {"masses",
             describe<BodyProperties>(
                 {{"mass", &BodyProperties::mass}, {"softening", &BodyProperties::softening}}),
             &traits_},
            {"accelerations", vector("ax", "ay", "az"), &accelerations_, Role::scratch,
             "From gravity, in the middle of the last step."},
            {"sources", source, &sources_, Role::scratch,
             "What the solver reads: the bodies in the system's own units, padded to whole tiles."}};
        if (!pulls_.empty())
            buffers.push_back({"pulls", pull, &pulls_, Role::scratch,
                               "What the direct sum writes: accelerations in fixed point."});
        if (!tree_) return buffers;
        std::ranges::move(tree_->describe(), std::back_inserter(buffers));
        const Layout exact{{{"x", Scalar::f64, 0}, {"y", Scalar::f64, 8}, {"z", Scalar::f64, 16}},
                           sizeof(ExactPull)};
        buffers.push_back(
            {"exact_pulls", exact, &exact_pulls_, Role::scratch, "Room for measuring the tree's error."});
        return buffers;
    }

    void start(const StepContext& context) override {
        const StreamRef stream = context.mapping.stream();
        upload_both_sides(particles(), first_.positions, stream);
        upload_both_sides(velocities_, first_.velocities, stream);
        upload_both_sides(traits_, first_.traits, stream);
    }

    void step(const StepContext& context) override {
        const Mapping& mapping = context.mapping;
        Step step{.count = static_cast<Index>(count()),
                  .padded_count = static_cast<Index>(sources_.size()),
                  .time_step = context.parameters["time_step"],
                  .min_softening = context.parameters["softening"],
                  .measured = is_measured(context.step, count()),
                  .units = units_,
                  .mouse_force = context.mouse_force,
                  .latch = fault_latch(context),
                  .positions = mapping.read(particles()).data(),
                  .velocities = mapping.read(velocities_).data(),
                  .traits = mapping.read(traits_).data(),
                  .sources = sources_.view().data(),
                  .pulls = uses_tree() ? nullptr : pulls_.view().data(),
                  .accelerations = accelerations_.view().data(),
                  .new_positions = mapping.write(particles()).data(),
                  .new_velocities = mapping.write(velocities_).data(),
                  .new_traits = mapping.write(traits_).data(),
                  .in_place = in_place_};
        if (tree_ && uses_tree()) {
            const auto softening = static_cast<float>(step.min_softening / units_.length);
            const TreeStep with{
                tree_->tree_for(step.sources, softening, context.parameters["accuracy"], step.measured),
                tree_->room_for_cub(), exact_pulls_.view().data()};
            step.fields = with.tree.fields;
            on_gpu() ? step_on_gpu(step, with, mapping.stream(), context.block_size)
                     : step_on_cpu(step, with);
        } else if (on_gpu()) {
            step_on_gpu(step, mapping.stream(), context.block_size);
        } else {
            step_on_cpu(step);
        }
    }

    void swap_buffers() override {
        particles().swap();
        velocities_.swap();
        traits_.swap();
    }

    [[nodiscard]] Appearance appearance_for(const Parameters& parameters) const override {
        constexpr Palette stars{{{0.06F, 0.22F, 1.30F},
                                 {0.25F, 0.55F, 1.10F},
                                 {1.10F, 0.80F, 0.45F},
                                 {1.30F, 0.36F, 0.10F},
                                 {1.10F, 0.10F, 0.42F}}};
        const std::string& start = parameters.chosen("start");
        if (is_from_file_)
            return {.centre = units_.middle,
                    .radius = 3 * static_cast<float>(units_.length),
                    .pitch = 0.5F,
                    .palette = stars};
        if (start == "plummer") return {.radius = 2, .pitch = 0.3F, .palette = stars, .brightness = 1.3F};
        if (start == "halos")
            return {.radius = 14,
                    .yaw = -1.5F,
                    .pitch = 0.95F,
                    .packed_colours = true,
                    .brightness = 4,
                    .shown_count = parameters["dark_matter"] != 0 ? count() : star_count(count())};
        if (start == "figure-eight")
            return {.radius = 1.1F,
                    .yaw = -1.5708F,
                    .pitch = 1.3F,
                    .palette = stars,
                    .brightness = 3,
                    .sprite_size = 3,
                    .trails = 26};
        return {.radius = 2.05F, .yaw = -1.5F, .pitch = 0.85F, .palette = stars, .brightness = 0.75F};
    }

    [[nodiscard]] std::vector<NamedKernel> kernels(unsigned block_size) const override {
        return step_kernels(uses_tree(), block_size);
    }

    [[nodiscard]] std::vector<Bounds> outlines(StreamRef stream) const override {
        std::vector<Bounds> scaled;
        if (!tree_ || !uses_tree() || parameters()["cells"] == 0 || step_number() == 0) return scaled;
        const auto length = static_cast<float>(units_.length);
        for (const gravity::Box& box : tree_->outlines(stream))
            scaled.push_back({box.low * length, box.high * length});
        return scaled;
    }

    [[nodiscard]] std::vector<Reading> readings(const StepStatus& status) const override {
        const Measures& sums = status.measures;
        const double energy = sums[kinetic] + (sums[potential] * units_.mass * units_.mass / units_.length);
        const double bulk_momentum = std::sqrt(2 * sums[kinetic] * units_.mass);
        std::vector<Reading> all{
            {"energy", energy, true, 1e-3 * std::abs(energy)},
            {"kinetic_energy", sums[kinetic]},
            {"momentum", std::hypot(sums[momentum_x], sums[momentum_y], sums[momentum_z]), true,
             1e-3 * bulk_momentum},
            {"measured_at_step", static_cast<double>(status.measured_step), false}};
        if (uses_tree())
            all.insert(all.end() - 1, {"force_error", sums[force_error], true, sums[force_error]});
        return all;
    }

    [[nodiscard]] std::string remark() const override { return first_.remark; }

private:
    [[nodiscard]] std::size_t count() const { return first_.positions.size(); }
    [[nodiscard]] bool uses_tree() const {
        return on_gpu() ? solvers_.has_tree_on_gpu : solvers_.has_tree_on_cpu;
    }

    Bodies first_;
    bool is_from_file_;
    bool in_place_;
    Solvers solvers_;
    Units units_;
    PingPong<Vec3> velocities_;
    PingPong<BodyProperties> traits_;
    Buffer<Vec3> accelerations_;
    Buffer<PointMass> sources_;
    Buffer<FixedPointSum> pulls_;
    Buffer<ExactPull> exact_pulls_;
    std::optional<gravity::TreeBuffers> tree_;
};

Bodies first_bodies(const SceneSettings& settings) {
    if (settings.from) return bodies_in(*settings.from);
    const std::string& start = settings.parameters.chosen("start");
    if (start == "figure-eight") return figure_eight();
    if (start == "plummer")
        return plummer_sphere(settings.count, settings.seed, settings.parameters["softening"]);
    if (start == "halos")
        return merging_spirals(settings.count, settings.seed, settings.parameters["softening"]);
    return colliding_discs(settings.count, settings.seed);
}

std::unique_ptr<Simulation> create(const SceneSettings& settings, const Memory& memory) {
    const bool in_place = settings.planted == PlantedFault::update_in_place;
    if (in_place && settings.count > max_bodies_in_place)
        throw InputError(fmt::format("update {} bodies in place", settings.count),
                         fmt::format("one thread does it, so the limit is {}", max_bodies_in_place));
    // The planted faults are those of the direct sum.
    const std::string solver = settings.planted ? "direct" : settings.parameters.chosen("solver");
    if (solver == "direct" && settings.count > most_for_direct_sum)
        throw InputError(
            fmt::format("sum all pairs of {} bodies", settings.count),
            fmt::format("the valid range is 1 to {}; solver=tree takes more", most_for_direct_sum));
    Bodies bodies = first_bodies(settings);
    if (settings.planted == PlantedFault::zero_distance) {
        const std::size_t first = bodies.positions.size() / 7;
        const std::size_t second = bodies.positions.size() * 2 / 3;
        bodies.positions[second] = bodies.positions[first];
        bodies.velocities[second] = bodies.velocities[first];
    }
    const Solvers solvers(solver, bodies.positions.size());
    return std::make_unique<GalaxyScene>(std::move(bodies), settings.from != nullptr, memory, solvers,
                                         in_place);
}

std::optional<DefaultCounts> counts_for_halos(const Parameters& parameters) {
    if (parameters.chosen("start") != "halos" || parameters.chosen("solver") == "direct") return std::nullopt;
    return DefaultCounts{.on_gpu = 3'000'000,
                         .through_host = 2'000'000,
                         .on_cpu = 40'000,
                         .software_gl = 30'000,
                         .splatted_on_cpu = 40'000};
}

}  // namespace

std::unique_ptr<Simulation> make_scene(Bodies bodies, const Memory& memory, const std::string& solver) {
    const Solvers solvers(solver, bodies.positions.size());
    return std::make_unique<GalaxyScene>(std::move(bodies), false, memory, solvers);
}

SceneType scene_type() {
    using P = Parameter;
    return {
        .name = "galaxy",
        .parameters = Parameters({
            P::start({"discs", "plummer", "figure-eight", "halos"}),
            P::number("time_step", 0.008, 1e-4, 0.25, "A turn of a disc takes about 5."),
            P::number("softening", 0.04, 0, 0.5, "The least that any body has. It tames close encounters."),
            P::choice("solver", {"auto", "direct", "tree"},
                      "The direct sum is exact. The tree is far quicker for many bodies, and auto takes the "
                      "quicker one.")
                .restarting(),
            P::number("accuracy", 1e-3, 1e-5, 0.1,
                      "About the median error of the tree's forces, as a share of them."),
            P::toggle("cells", false, "Draw some of the tree's cells."),
            P::toggle("dark_matter", false, "Show the halos.").only_if("start=halos"),
        }),
        .presets = {{"discs", {}},
                    {"plummer", {"start=plummer", "time_step=0.03125", "softening=0.05"}},
                    {"figure-eight",
                     {"start=figure-eight", fmt::format("time_step={}", figure_eight_period / 500),
                      "softening=0"}},
                    {"halos", {"start=halos", "time_step=0.02", "softening=0.05"}}},
        .assignments_before_recorded = {"solver=direct"},
        .takes_points = true,
        .has_mouse_tools = true,
        .default_counts = {.on_gpu = 120'000,
                           .through_host = 120'000,
                           .on_cpu = 12'000,
                           .software_gl = 6000,
                           .splatted_on_cpu = 10'000,
                           .cost_exponent = 2},
        .other_default_counts = counts_for_halos,
        .fixed_count = [](const Parameters& parameters) -> std::optional<std::size_t> {
            return parameters.chosen("start") == "figure-eight" ? std::optional(3) : std::nullopt;
        },
        .max_particles = 1'000'000'000,
        .state_bytes_per_particle = sizeof(Vec4) + sizeof(Vec3) + sizeof(BodyProperties),
        .scratch_bytes_per_particle = sizeof(Vec3) + sizeof(PointMass) + gravity::TreeBuffers::bytes_per_body,
        .create = create};
}

}  // namespace mote::galaxy
