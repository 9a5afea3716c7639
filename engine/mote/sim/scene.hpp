#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include <mote/core/layout.hpp>
#include <mote/cuda/launch.hpp>
#include <mote/interop/mapping.hpp>
#include <mote/io/npy.hpp>
#include <mote/sim/appearance.hpp>
#include <mote/sim/parameters.hpp>

namespace mote {

struct SceneSettings {
    std::size_t count = 0;
    std::uint32_t seed = 1;
    Parameters parameters;
    std::shared_ptr<const NpyArray> from;   ///< points to start from, which then set the count
    std::shared_ptr<const NpyArray> field;  ///< a grid of velocities
};

/// What a scene is lent while its buffers are mapped.
struct StepContext {
    const Mapping& mapping;
    const Parameters& parameters;
    std::uint64_t step = 0;  ///< steps taken so far
    unsigned block_size = default_block_size;
};

struct NamedBuffer {
    std::string name;
    Layout layout;
    AnyBuffer* buffer = nullptr;
};

struct NamedKernel {
    std::string name;
    KernelInfo info;
};

/// A simulation. It runs on the GPU or the CPU according to the memory that its buffers are in.
class Scene {
public:
    Scene() = default;
    Scene(const Scene&) = delete;
    Scene& operator=(const Scene&) = delete;
    virtual ~Scene() = default;

    /// What is drawn: a position, and a value to colour it by.
    [[nodiscard]] virtual PingPong<Vec4>& particles() = 0;
    /// The ping-pong buffers whose read sides are the whole state. The memory mode governs these.
    [[nodiscard]] virtual std::vector<NamedBuffer> state() = 0;

    /// Acquires what steps will need with these parameters in this memory, so that a frame never has to.
    virtual void prepare(const Parameters& parameters, const Memory& memory) = 0;
    /// Puts the first state on the read sides.
    virtual void start(const StepContext& context) = 0;
    /// Computes the write sides from the read sides.
    virtual void step(const StepContext& context) = 0;
    virtual void swap() = 0;

    [[nodiscard]] virtual Appearance appearance(const Parameters& parameters) const = 0;
    /// The kernels that a step launches. Needs a GPU.
    [[nodiscard]] virtual std::vector<NamedKernel> kernels(const Parameters& parameters,
                                                           unsigned block_size) const = 0;
    /// Anything done to the user's input that they should hear of.
    [[nodiscard]] virtual std::string remark() const { return {}; }
};

struct Preset {
    std::string name;
    std::vector<std::string> assignments;
};

/// Counts that look good and hold a smooth frame rate.
struct DefaultCounts {
    std::size_t on_gpu = 0;
    std::size_t through_host = 0;  ///< simulated on the GPU, but every frame crosses the bus
    std::size_t on_cpu = 0;
    std::size_t software_gl = 0;
};

struct SceneType {
    std::string name;
    Parameters parameters;
    std::vector<Preset> presets;
    std::vector<std::string> assignments_from_file;  ///< defaults that change when it starts from a file
    DefaultCounts default_counts;
    std::size_t state_bytes_per_particle = 0;  ///< on one side
    std::unique_ptr<Scene> (*create)(const SceneSettings& settings, const Memory& memory) = nullptr;
};

/// Every scene; the first is the default.
const std::vector<SceneType>& scene_types();

}  // namespace mote
