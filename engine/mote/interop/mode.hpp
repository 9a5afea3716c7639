#pragma once

// The transfer modes and renderers, and the memory that each combination of them needs.

#include <array>
#include <cstdint>

#include <mote/memory/memory.hpp>

namespace mote {

/// Selects the memory that a scene's buffers live in, and so how its frames reach OpenGL.
enum class Mode : std::uint8_t { interop, device, pinned, pageable, zero_copy, managed, cpu, external };

struct ModeInfo {
    Mode mode;
    const char* name;
    const char* summary;
};

inline constexpr std::array<ModeInfo, 8> modes{{
    {Mode::interop, "interop", "Kernels write straight into OpenGL's buffers. Nothing is copied."},
    {Mode::device, "device", "Kernels use device memory, which is copied into a VBO on the card."},
    {Mode::pinned, "pinned", "Device memory is copied to page-locked host memory, then up to OpenGL."},
    {Mode::pageable, "pageable", "Device memory is copied to ordinary host memory, then up to OpenGL."},
    {Mode::zero_copy, "zero-copy", "Kernels read and write host memory across the bus; OpenGL uploads it."},
    {Mode::managed, "managed", "Unified memory migrates to the host for the upload, and back."},
    {Mode::cpu, "cpu", "CPU threads write into OpenGL's mapped buffers. No CUDA at all."},
    {Mode::external, "external",
     "CUDA allocates the memory, and OpenGL imports it. Nothing is copied or mapped."},
}};

constexpr std::size_t index_of(Mode mode) {
    return static_cast<std::size_t>(mode);
}
constexpr const char* to_string(Mode mode) {
    return modes.at(index_of(mode)).name;
}

/// Whether kernels write straight into the VBOs that OpenGL draws.
constexpr bool shares_vbos_with_cuda(Mode mode) {
    return mode == Mode::interop || mode == Mode::external;
}

/// Selects what rasterises the particles.
enum class Renderer : std::uint8_t {
    gl,     ///< OpenGL draws the particles, from a VBO
    splat,  ///< CUDA or the CPU rasterises them where they are, and OpenGL gets only the image
};
inline constexpr std::array renderer_names{"gl", "splat"};

/// A mode, with the options that affect where buffers are allocated and how they are drawn.
struct Placement {
    Mode mode = Mode::cpu;
    bool drawn = true;            ///< false with `--renderer none`
    bool write_combined = false;  ///< makes zero-copy memory write-combined
    Renderer renderer = Renderer::gl;

    [[nodiscard]] bool splats() const { return drawn && renderer == Renderer::splat; }
    [[nodiscard]] bool draws_from_vbo() const { return drawn && renderer == Renderer::gl; }
};

/// Returns the kind of memory that kernels work on under this placement.
Memory memory_for(const Placement& placement);

/// Throws unless there is memory for `mode_bytes` in the mode's own memory, for the scratch, and for the
/// copies that bring `drawn_bytes` to the screen. Most of these allocations take no memory until they are
/// touched, so their total must be checked beforehand.
void require_room(const Placement& placement, std::size_t mode_bytes, std::size_t scratch_bytes,
                  std::size_t drawn_bytes);

}  // namespace mote
