#pragma once

#include <span>

#include <mote/gl/buffer.hpp>
#include <mote/gl/framebuffer.hpp>

namespace mote {

/// Brings many pictures of one size to the host. The GPU turns each upright and writes it to host memory, so
/// unlike `read_pixels` this neither allocates nor copies on the CPU.
class PixelReader {
public:
    explicit PixelReader(Extent size);

    [[nodiscard]] Extent size() const { return upright_.target().size; }
    /// Returns a target's pixels as an Image holds them. They stay valid until the next call.
    [[nodiscard]] std::span<const std::uint8_t> read(const Target& target);

private:
    GlFramebuffer upright_;
    GlBuffer pixels_;
    const std::byte* mapped_;
};

}  // namespace mote
