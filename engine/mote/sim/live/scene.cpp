#include <mote/core/detail/parallel_for.hpp>
#include <mote/sim/live/kernel.hpp>
#include <mote/sim/random.hpp>

namespace mote::live {
namespace {

Vec4 point_in_ball(std::uint32_t seed, std::size_t id) {
    Random random(seed, static_cast<std::uint32_t>(id));
    Vec3 point{1, 1, 1};
    while (dot(point, point) > 1) point = {random.centred(), random.centred(), random.centred()};
    return with_w(point, length(point));
}

class LiveScene final : public Scene {
public:
    LiveScene(const SceneSettings& settings, const Memory& memory)
        : seed_(settings.seed), kernel_(settings.kernel), particles_(settings.count, memory) {}

    [[nodiscard]] PingPong<Vec4>& particles() override { return particles_; }
    [[nodiscard]] std::vector<NamedBuffer> buffers() override {
        return {{"particles", layout_of<Vec4>(), &particles_}};
    }

    void prepare(const Parameters& /*parameters*/, const Memory& memory) override {
        if (!memory.uses_cuda()) throw Error("run a live kernel in mode cpu", "it needs the GPU");
    }
    void use(const std::shared_ptr<const Kernel>& kernel) override { kernel_ = kernel; }

    void start(const StepContext& context) override {
        const StreamRef stream = context.mapping.stream();
        particles_.fill(Side::write, {}, stream);
        std::vector<Vec4> batch;
        for (std::size_t first = 0; first < particles_.size(); first += batch.size()) {
            batch.resize(std::min<std::size_t>(particles_.size() - first, 1 << 20));
            detail::parallel_for(batch.size(), 4096, [&](std::size_t begin, std::size_t end) {
                for (std::size_t i = begin; i < end; ++i) batch[i] = point_in_ball(seed_, first + i);
            });
            particles_.upload(Side::read, batch, first, stream);
            stream.synchronize();
        }
    }

    void step(const StepContext& context) override {
        kernel_->run(context.mapping.read(particles_), context.mapping.write(particles_), context);
    }
    void swap() override { particles_.swap(); }

    [[nodiscard]] Appearance appearance(const Parameters& /*parameters*/) const override {
        constexpr Palette dusk{{{0.03F, 0.10F, 1.00F},
                                {0.03F, 0.55F, 0.85F},
                                {0.55F, 0.12F, 0.85F},
                                {1.30F, 0.20F, 0.12F},
                                {1.40F, 0.85F, 0.20F}}};
        return {.radius = 1.15F, .yaw = -0.85F, .pitch = 0.4F, .palette = dusk, .brightness = 1.2F};
    }

    [[nodiscard]] std::vector<NamedKernel> kernels(const Parameters& /*parameters*/,
                                                   unsigned block_size) const override {
        return {{"step", kernel_->info(block_size)}};
    }

private:
    std::uint32_t seed_;
    std::shared_ptr<const Kernel> kernel_;
    PingPong<Vec4> particles_;
};

}  // namespace

SceneType scene_type_with(Parameters sliders) {
    constexpr std::size_t usual = 1'000'000;
    return {.name = scene_name,
            .parameters = std::move(sliders),
            .default_counts = {usual, usual, usual, usual / 25, usual},
            .state_bytes_per_particle = sizeof(Vec4),
            .create = [](const SceneSettings& settings, const Memory& memory) -> std::unique_ptr<Scene> {
                return std::make_unique<LiveScene>(settings, memory);
            }};
}

const SceneType& awaiting_kernel() {
    static const SceneType type = scene_type_with({});
    return type;
}

}  // namespace mote::live
