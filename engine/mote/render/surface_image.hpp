#pragma once

#include <optional>

#include <mote/gl/framebuffer.hpp>
#include <mote/render/shaders.hpp>
#include <mote/render/shot.hpp>

namespace mote {

/// The nearest surface at each pixel, as a colour and a depth. A vertex array must be bound.
class SurfaceImage {
public:
    /// Binds it, empty.
    void begin(const Shot& shot);
    /// Draws what the rasteriser made.
    void unpack(const GlTexture& splatted, const Shot& shot);
    /// Shades the cloud as a whole, from its depth.
    void finish(const Shot& shot, const Target& target);

private:
    Shaders shaders_;
    std::optional<GlFramebuffer> image_;
};

}  // namespace mote
