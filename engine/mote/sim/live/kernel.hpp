#pragma once

#include <mote/sim/live/compiler.hpp>
#include <mote/sim/scene.hpp>

namespace mote::live {

inline constexpr const char* scene_name = "kernel";

/// A compiled kernel, loaded on the current device, and the type of the scene that it steps.
class Kernel {
public:
    explicit Kernel(Binary binary);
    Kernel(const Kernel&) = delete;
    Kernel& operator=(const Kernel&) = delete;
    ~Kernel();

    [[nodiscard]] const Binary& binary() const { return binary_; }
    [[nodiscard]] const SceneType& scene_type() const { return type_; }
    [[nodiscard]] KernelInfo info(unsigned block_size) const;

    /// Waits for it, so that a fault is reported under its name, and not under that of some later call.
    void run(Span<const Vec4> before, Span<Vec4> after, const StepContext& context) const;

private:
    Binary binary_;
    SceneType type_;
    void* module_ = nullptr;
    void* function_ = nullptr;
};

/// A ball of particles that `SceneSettings::kernel` steps.
SceneType scene_type_with(Parameters sliders);
/// Stands in until the kernel is compiled, and its sliders are known.
const SceneType& awaiting_kernel();

}  // namespace mote::live
