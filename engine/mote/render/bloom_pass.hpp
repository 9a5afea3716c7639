#pragma once

#include <vector>

#include <mote/gl/framebuffer.hpp>
#include <mote/render/shaders.hpp>

namespace mote {

/// Blurs an image widely, by halving it several times and adding the halves back up.
class BloomPass {
public:
    /// The result is a quarter as wide, and is multiplied by `gain`. A vertex array must be bound.
    const GlTexture& blur(const GlTexture& light, float gain);

private:
    void fit(Extent size);

    Shaders shaders_;
    Extent source_size_;
    std::vector<GlFramebuffer> levels_;
};

}  // namespace mote
