#pragma once

#include <cstdint>
#include <optional>

#include <mote/gl/texture.hpp>

namespace mote {

/// Somewhere to draw: a framebuffer's name, 0 being the window, and its size.
struct Target {
    unsigned framebuffer = 0;
    Extent size;

    void bind() const;
    /// Binds it, and makes it black.
    void clear() const;
};

/// An offscreen target, and the texture that it draws into.
class GlFramebuffer : public detail::GlObject {
public:
    enum class Depth : std::uint8_t { without, with };

    GlFramebuffer(const char* label, Extent size, unsigned format, Depth depth = Depth::without,
                  Caller caller = Caller::here());

    [[nodiscard]] const GlTexture& texture() const { return texture_; }
    /// Null without one.
    [[nodiscard]] const GlTexture* depth() const { return depth_ ? &*depth_ : nullptr; }
    [[nodiscard]] Target target() const { return {name(), texture_.size()}; }

private:
    GlTexture texture_;
    std::optional<GlTexture> depth_;
};

}  // namespace mote
