#pragma once

// Tests at start-up whether CUDA, OpenGL and interop work on this machine, and so which modes can run.

#include <optional>
#include <string>
#include <vector>

#include <mote/cuda/device.hpp>
#include <mote/gl/info.hpp>
#include <mote/interop/mode.hpp>

namespace mote {

/// Explains to the user why something does not work, and how to fix it.
struct Problem {
    std::string cause;
    std::string remedy;
};

/// Describes what this machine can do. It is probed once, because a fallback that keeps retrying would fail
/// on every frame.
struct Machine {
    CudaVersions versions;
    std::vector<Device> devices;
    std::optional<Device> device;  ///< the selected device, if CUDA works
    std::optional<GlInfo> gl;
    bool wsl = false;
    bool shared_staging = false;  ///< true if a SharedStaging buffer works here

    // Each of these says why CUDA, OpenGL or interop does not work, and is empty if it does.
    std::optional<Problem> cuda_problem;
    std::optional<Problem> gl_problem;
    std::optional<Problem> interop_problem;
    /// Says why OpenGL cannot import CUDA's memory, on a machine where interop works.
    std::optional<Problem> external_problem;

    [[nodiscard]] bool draws_in_software() const { return gl && gl->is_software(); }
    /// Returns the reason why `placement` cannot work on this machine, or nothing if it can.
    [[nodiscard]] std::optional<Problem> problem_with(const Placement& placement) const;
    /// Returns the first of interop and pinned that works, or else cpu.
    [[nodiscard]] Mode best_mode(bool drawn) const;
};

/// Tests CUDA, the current OpenGL context and interop between them, by writing values and reading them back.
/// It also selects the CUDA device that OpenGL runs on. If creating a context failed, `context_failure` says
/// why.
Machine probe_machine(const std::string& context_failure = {});

/// Probes only OpenGL, for runs that must not initialise CUDA.
Machine probe_gl_only(const std::string& context_failure = {});

}  // namespace mote
