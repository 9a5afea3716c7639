#pragma once

#include <optional>
#include <string>
#include <vector>

#include <mote/cuda/device.hpp>
#include <mote/gl/info.hpp>
#include <mote/interop/mode.hpp>

namespace mote {

struct Problem {
    std::string cause;
    std::string remedy;
};

/// What this machine can do. It is found out once: a fallback that keeps retrying fails every frame.
struct Machine {
    CudaVersions versions;
    std::vector<Device> devices;
    std::optional<Device> device;  ///< the one selected
    std::optional<GlInfo> gl;
    bool wsl = false;
    bool shared_staging = false;  ///< see SharedStaging

    // Each is empty where the thing works.
    std::optional<Problem> cuda_problem;
    std::optional<Problem> gl_problem;
    std::optional<Problem> interop_problem;

    [[nodiscard]] bool draws_in_software() const { return gl && gl->is_software(); }
    /// Why a mode cannot work here, if it cannot.
    [[nodiscard]] std::optional<Problem> obstacle(const Placement& placement) const;
    /// The first of interop, pinned and cpu that works, or cpu.
    [[nodiscard]] Mode best_mode(bool drawn) const;
};

/// Tries CUDA, the current OpenGL context and the two together, by real writes that are read back, and
/// selects the device that OpenGL runs on. `context_failure` says why there is no context, where creating one
/// failed.
Machine probe_machine(const std::string& context_failure = {});

/// The OpenGL half alone, for runs that must not touch CUDA.
Machine probe_gl_only(const std::string& context_failure = {});

}  // namespace mote
