#pragma once

#include <array>
#include <cstdint>

#include <mote/memory/memory.hpp>

namespace mote {

/// Where a scene's buffers live, and so how its frames reach OpenGL.
enum class Mode : std::uint8_t { interop, device, pinned, pageable, zero_copy, managed, cpu };

struct ModeInfo {
    Mode mode;
    const char* name;
    const char* summary;
};

inline constexpr std::array<ModeInfo, 7> modes{{
    {Mode::interop, "interop", "Kernels write straight into OpenGL's buffers. Nothing is copied."},
    {Mode::device, "device", "Kernels use device memory, which is copied into a VBO on the card."},
    {Mode::pinned, "pinned", "Device memory is copied to page-locked host memory, then up to OpenGL."},
    {Mode::pageable, "pageable", "Device memory is copied to ordinary host memory, then up to OpenGL."},
    {Mode::zero_copy, "zero-copy", "Kernels read and write host memory across the bus; OpenGL uploads it."},
    {Mode::managed, "managed", "Unified memory migrates to the host for the upload, and back."},
    {Mode::cpu, "cpu", "CPU threads write into OpenGL's mapped buffers. No CUDA at all."},
}};

constexpr std::size_t index_of(Mode mode) {
    return static_cast<std::size_t>(mode);
}
constexpr const char* to_string(Mode mode) {
    return modes.at(index_of(mode)).name;
}

enum class Renderer : std::uint8_t {
    gl,     ///< OpenGL draws the particles, from a VBO
    splat,  ///< they are drawn where they are, and OpenGL gets the image
};
inline constexpr std::array renderer_names{"gl", "splat"};

/// A mode, and the switches that bear on it.
struct Placement {
    Mode mode = Mode::cpu;
    bool drawn = true;            ///< false with `--renderer none`
    bool write_combined = false;  ///< for zero-copy
    Renderer renderer = Renderer::gl;

    [[nodiscard]] bool splats() const { return drawn && renderer == Renderer::splat; }
    [[nodiscard]] bool draws_from_vbo() const { return drawn && renderer == Renderer::gl; }
};

/// The memory that kernels work on.
Memory memory_for(const Placement& placement);

/// Throws unless both sides of `state_bytes`, the scratch, and a route to the screen for `drawn_bytes` would
/// fit. Most of these allocations take no memory until they are touched, so they must be weighed together
/// first.
void require_room(const Placement& placement, std::size_t state_bytes, std::size_t scratch_bytes,
                  std::size_t drawn_bytes);

}  // namespace mote
