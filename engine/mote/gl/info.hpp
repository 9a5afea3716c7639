#pragma once

#include <string>

namespace mote {

struct GlInfo {
    std::string vendor;
    std::string renderer;
    std::string version;
    float max_point_size = 0;

    [[nodiscard]] bool is_software() const;
    [[nodiscard]] bool is_nvidia() const { return vendor.starts_with("NVIDIA"); }
};

/// Describes the current context.
GlInfo gl_info();

/// Sends the GPU what OpenGL has queued, without waiting.
void flush_gl();

/// Waits until OpenGL has done all it was given.
void finish_gl();

}  // namespace mote
