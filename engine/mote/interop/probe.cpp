#include <sys/utsname.h>

#include <algorithm>
#include <cstdint>
#include <cstring>

#include <mote/interop/diagnosis.hpp>
#include <mote/interop/probe.hpp>
#include <mote/interop/shared_staging.hpp>
#include <mote/interop/vbo.hpp>

namespace mote {
namespace {

constexpr std::size_t sample_count = 1024;
constexpr std::size_t sample_bytes = sample_count * sizeof(std::uint32_t);

bool runs_under_wsl() {
    utsname system{};
    return uname(&system) == 0 && strcasestr(system.release, "microsoft") != nullptr;
}

void require_all(const std::vector<std::uint32_t>& found, std::uint32_t written, const char* action) {
    if (std::ranges::count(found, written) != std::ssize(found))
        throw Error(action, "other values came back");
}

std::vector<std::uint32_t> read_through_gl(const GlBuffer& buffer) {
    std::vector<std::uint32_t> found(sample_count);
    buffer.download(0, found.data(), sample_bytes);
    return found;
}

Buffer<std::uint32_t> written_by_kernel(const Memory& memory, std::uint32_t value) {
    Buffer<std::uint32_t> buffer(sample_count, memory, uninitialized);
    buffer.fill(value);
    return buffer;
}

// Each `prove_` function writes a value with a kernel and reads it back. With two GPUs, every call can
// succeed and the picture still be blank, so return codes are not enough.
void prove_cuda() {
    constexpr std::uint32_t value = 0x6d6f7465;
    require_all(written_by_kernel(device_memory(), value).to_vector(), value,
                "read back what a kernel wrote");
}

void prove_sharing(const Memory& memory, std::uint32_t value) {
    const auto vbo = written_by_kernel(memory, value);
    require_all(read_through_gl(GlBuffer::wrap(vbo_name(vbo))), value,
                "read through OpenGL what a kernel wrote");
}

void prove_shared_staging() {
    constexpr std::uint32_t value = 0x646d6121;
    const auto source = written_by_kernel(device_memory(), value);
    GlBuffer destination("probe", sample_bytes, GlBuffer::Use::gpu);
    SharedStaging staging(sample_bytes);
    staging.transfer(source.view().data(), destination, {});
    require_all(read_through_gl(destination), value, "carry a frame through shared staging");
}

/// Runs `attempt`, and returns the Error that it threw, if any.
template <class Attempt>
std::optional<Error> failure_of(const Attempt& attempt) {
    try {
        attempt();
        return std::nullopt;
    } catch (const Error& error) {
        return error;
    }
}

}  // namespace

Machine probe_gl_only(const std::string& context_failure) {
    Machine machine;
    machine.wsl = runs_under_wsl();
    if (!context_failure.empty()) {
        machine.gl_problem = diagnose_gl(context_failure);
    } else if (const auto failure = failure_of([&] { machine.gl = gl_info(); })) {
        machine.gl_problem =
            Problem{failure->cause(), "Use OpenGL and CUDA from the thread that owns the context."};
    }
    machine.cuda_problem = Problem{"CUDA was not started for this run", "Name another mode than cpu."};
    machine.interop_problem = machine.cuda_problem;
    return machine;
}

Machine probe_machine(const std::string& context_failure) {
    Machine machine = probe_gl_only(context_failure);
    machine.versions = cuda_versions();

    std::optional<Error> interop_failure;
    const auto cuda_failure = failure_of([&] {
        machine.devices = list_devices();
        if (machine.devices.empty()) return;
        if (machine.gl) interop_failure = failure_of([] { select_gl_device(); });
        prove_cuda();
        machine.device = current_device();
    });
    if (!machine.device) {
        machine.cuda_problem = cuda_failure
                                   ? diagnose_cuda(machine, cuda_failure->summary(), cuda_failure->code())
                                   : diagnose_cuda(machine, {}, 0);
        machine.interop_problem = machine.cuda_problem;
        return machine;
    }

    machine.cuda_problem.reset();
    machine.interop_problem = machine.gl_problem;
    if (!machine.gl) return machine;
    if (!interop_failure) interop_failure = failure_of([] { prove_sharing(vbo_memory(), 0x76626f21); });
    if (interop_failure) machine.interop_problem = diagnose_interop(machine, interop_failure->summary());
    if (const auto failure =
            interop_failure ? std::nullopt : failure_of([] { prove_sharing(external_memory(), 0x65787421); }))
        machine.external_problem = Problem{"mote " + failure->summary(), "Use --mode interop."};
    machine.shared_staging = !failure_of(prove_shared_staging);
    return machine;
}

std::optional<Problem> Machine::problem_with(const Placement& placement) const {
    const Mode mode = placement.mode;
    if (placement.drawn && gl_problem) return gl_problem;
    if (mode == Mode::cpu) return std::nullopt;
    if (!device) return cuda_problem;
    if (mode == Mode::interop || (mode == Mode::device && placement.drawn)) return interop_problem;
    if (mode == Mode::external) return interop_problem ? interop_problem : external_problem;
    if (mode == Mode::zero_copy && !device->maps_host_memory) {
        return Problem{device->name + " cannot map host memory", "Use --mode pinned."};
    }
    if (mode == Mode::managed && !device->has_managed_memory) {
        return Problem{device->name + " has no managed memory", "Use --mode pinned."};
    }
    return std::nullopt;
}

Mode Machine::best_mode(bool drawn) const {
    for (const Mode mode : {Mode::interop, Mode::pinned}) {
        if (!problem_with({mode, drawn})) return mode;
    }
    return Mode::cpu;
}

}  // namespace mote
