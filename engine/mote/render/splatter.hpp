#pragma once

#include <optional>
#include <tuple>

#include <mote/gl/texture.hpp>
#include <mote/interop/detail/registration.hpp>
#include <mote/interop/mode.hpp>
#include <mote/interop/shared_staging.hpp>
#include <mote/memory/buffer.hpp>
#include <mote/render/splat_job.hpp>

namespace mote {

/// Owns the rasteriser's image for one mode, size and style, and brings it to OpenGL. `interop`, `external`
/// and `device` write a registered texture. The other modes upload the finished image, which needs no
/// interop.
class Splatter {
public:
    /// Allocates the image. `shared_staging` says whether CUDA can page-lock an OpenGL staging buffer.
    Splatter(Mode mode, bool shared_staging, const DrawParams& params, StreamRef stream);

    [[nodiscard]] bool suits(const DrawParams& params) const {
        return params.size == texture_.size() && params.style() == style_;
    }
    /// Sets the camera and the colours of the next image.
    void begin(const DrawParams& params);
    [[nodiscard]] const splat::Job& job() const { return job_; }

    /// Whether the texture was drawn with another view than that of the last `begin`.
    [[nodiscard]] bool is_stale() const { return shown_ != wanted_; }

    /// The texture's registration, which must be in the frame's mapping. It is null if the image is uploaded.
    [[nodiscard]] detail::Registration* registration() { return registration_ ? &*registration_ : nullptr; }

    /// Draws one set of points into the image.
    void draw(Span<const Vec4> particles, const DrawParams& params, StreamRef stream);
    /// Turns the image into the texture, and returns the bytes that crossed the bus.
    std::size_t finish(StreamRef stream);

    [[nodiscard]] const GlTexture& texture() const { return texture_; }

private:
    /// Everything about the view that changes the image.
    using ViewKey = std::tuple<glm::mat4, float, float, float, float, std::optional<std::size_t>>;

    [[nodiscard]] splat::Job job_for(const DrawParams& params);
    void upload(GlBuffer& buffer, StreamRef stream);

    bool on_gpu_;
    Style style_;
    GlTexture texture_;
    std::optional<detail::Registration> registration_;  // after the texture, so that it ends first
    Buffer<splat::Word> pixels_;
    Buffer<splat::Carries> carries_;
    Buffer<splat::Word> texels_;
    // These take the image through the host. Drivers upload a buffer many times as fast as a texture.
    std::optional<GlBuffer> uploaded_;
    std::unique_ptr<SharedStaging> staging_;
    Buffer<splat::Word> on_host_;
    splat::Job job_{};
    ViewKey wanted_;
    std::optional<ViewKey> shown_;
};

}  // namespace mote
