#pragma once

#include <array>

#include <mote/gl/detail/object.hpp>

namespace mote {

/// A 3D OpenGL texture, filtered linearly and clamped at its edges.
class GlTexture3D : public detail::GlObject {
public:
    using Sides = std::array<int, 3>;

    /// Allocates the texture. `format` is a sized internal format, such as GL_RG16F.
    GlTexture3D(const char* label, Sides sides, unsigned format, Caller caller = Caller::here());

    [[nodiscard]] Sides sides() const { return sides_; }

private:
    Sides sides_;
};

}  // namespace mote
