#include <mote/core/detail/text.hpp>
#include <mote/interop/diagnosis.hpp>

namespace mote {
namespace {

using detail::text;

// Values of cudaError_t, which a build without the toolkit cannot name.
constexpr int insufficient_driver = 35;
constexpr int no_kernel_image = 209;
constexpr int unsupported_ptx = 222;

std::string device_names(const Machine& machine) {
    std::string names;
    for (const Device& device : machine.devices) names += (names.empty() ? "" : " and ") + device.name;
    return names;
}

}  // namespace

std::string format_cuda_version(int version) {
    return text(version / 1000, '.', version % 1000 / 10);
}

Problem diagnose_cuda(const Machine& machine, const std::string& failure, int code) {
    const auto [driver, runtime] = machine.versions;
    if (runtime == 0) {
        return {"this mote was built without CUDA",
                "With an NVIDIA card, install CUDA Toolkit 12 or newer "
                "(https://developer.nvidia.com/cuda-downloads) and build again."};
    }
    if (driver == 0) {
        return {"no NVIDIA driver is loaded",
                "With an NVIDIA card, install its driver (Ubuntu: sudo ubuntu-drivers install; Debian: sudo "
                "apt install "
                "nvidia-driver). In a container, pass --gpus all."};
    }
    if (code == insufficient_driver || code == unsupported_ptx) {
        return {text("the NVIDIA driver supports CUDA ", format_cuda_version(driver),
                     ", and mote was built with CUDA ", format_cuda_version(runtime)),
                "Update the driver (CUDA 13 needs 580 or newer, CUDA 12 needs 525), or build with an older "
                "toolkit."};
    }
    if (code == no_kernel_image) {
        return {text("this build has no code for ", device_names(machine)),
                "Build again on this machine. mote needs compute capability 7.5 or newer."};
    }
    if (failure.empty()) {
        return {"the NVIDIA driver finds no GPU",
                "Check that nvidia-smi lists the card, and that CUDA_VISIBLE_DEVICES does not hide it."};
    }
    return {failure,
            "Check that nvidia-smi works and shows free memory. After a driver update, restart the machine."};
}

Problem diagnose_gl(const std::string& failure) {
    return {failure,
            "Install an OpenGL 4.5 driver; Mesa's (libgl1-mesa-dri and libegl-mesa0) needs no GPU. "
            "--headless --renderer none runs without OpenGL."};
}

Problem diagnose_interop(const Machine& machine, const std::string& failure) {
    const GlInfo gl = machine.gl.value_or(GlInfo{});
    if (machine.wsl) {
        return {"WSL2 has no OpenGL interop",
                "Use --mode pinned, which copies each frame through the host, or run on Linux itself."};
    }
    if (gl.is_software()) {
        return {text("OpenGL runs in software, on ", gl.renderer,
                     ", because NVIDIA's OpenGL library (libGLX_nvidia.so.0, "
                     "or libEGL_nvidia.so.0 when headless) is missing or not in use"),
                "In a container, set NVIDIA_DRIVER_CAPABILITIES=all. On a remote desktop, install the "
                "driver's OpenGL "
                "libraries and set __GLX_VENDOR_LIBRARY_NAME=nvidia. Meanwhile --mode pinned works."};
    }
    if (!gl.is_nvidia()) {
        return {text("OpenGL runs on ", gl.renderer, ", but CUDA runs on ", device_names(machine)),
                "Start mote with __NV_PRIME_RENDER_OFFLOAD=1 __GLX_VENDOR_LIBRARY_NAME=nvidia, or plug the "
                "monitor into "
                "the NVIDIA card. Meanwhile --mode pinned works."};
    }
    return {
        text("OpenGL runs on ", gl.renderer, ", and CUDA, which sees ", device_names(machine),
             ", cannot share buffers with it (", failure, ')'),
        "With two NVIDIA cards, CUDA must see the one that drives the display: unset CUDA_VISIBLE_DEVICES. "
        "Meanwhile --mode pinned works."};
}

}  // namespace mote
