#pragma once

#include <mote/gl/detail/object.hpp>
#include <mote/gl/extent.hpp>

namespace mote {

/// A 2D OpenGL texture, filtered linearly and clamped at its edges.
class GlTexture : public detail::GlObject {
public:
    /// `format` is a sized internal format, such as GL_RGBA16F.
    GlTexture(const char* label, Extent size, unsigned format, Caller caller = Caller::here());

    [[nodiscard]] Extent size() const { return size_; }

    void bind(unsigned unit) const;

private:
    Extent size_;
};

}  // namespace mote
