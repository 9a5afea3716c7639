#pragma once

#include <mote/gl/texture.hpp>

namespace mote {

/// Somewhere to draw: a framebuffer's name, 0 being the window, and its size.
struct Target {
    unsigned framebuffer = 0;
    Extent size;

    void bind() const;
};

/// An offscreen target, and the texture that it draws into.
class GlFramebuffer : public detail::GlObject {
public:
    GlFramebuffer(const char* label, Extent size, unsigned format, Caller caller = Caller::here());

    [[nodiscard]] const GlTexture& texture() const { return texture_; }
    [[nodiscard]] Target target() const { return {name(), texture_.size()}; }

private:
    GlTexture texture_;
};

}  // namespace mote
