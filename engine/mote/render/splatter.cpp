#include <GL/glew.h>

#include <mote/core/detail/trace.hpp>
#include <mote/render/splatter.hpp>
#include <mote/splat/rasteriser.hpp>

namespace mote {

Splatter::Splatter(Mode mode, bool shared_staging, const DrawParams& params, StreamRef stream)
    : on_gpu_(mode != Mode::cpu),
      style_(params.style()),
      texture_("splatted", params.size, style_ == Style::glow ? GL_RGBA16F : GL_RG32UI) {
    if (style_ != Style::glow) {  // integers cannot be filtered
        glTextureParameteri(texture_.name(), GL_TEXTURE_MIN_FILTER, GL_NEAREST);
        glTextureParameteri(texture_.name(), GL_TEXTURE_MAG_FILTER, GL_NEAREST);
    }
    const std::size_t count = splat_job(params).projection.pixel_count();
    const Memory memory = on_gpu_ ? device_memory() : host_memory();
    pixels_ = Buffer<splat::Word>(count, memory, stream);
    if (style_ == Style::glow) carries_ = Buffer<splat::Carries>(count, memory, stream);
    texels_ = Buffer<splat::Word>(count, memory, uninitialized);
    if (shares_vbos_with_cuda(mode) || mode == Mode::device) {
        registration_.emplace(texture_.name(), Caller::here(), detail::Registration::Kind::texture);
        return;
    }
    uploaded_.emplace("splatted", texels_.size_bytes(), GlBuffer::Use::gpu);
    if (on_gpu_ && shared_staging && mode != Mode::pageable)
        staging_ = SharedStaging::if_possible(texels_.size_bytes());
    if (on_gpu_ && !staging_) {
        on_host_ = Buffer<splat::Word>(count, mode == Mode::pageable ? host_memory() : pinned_memory(),
                                       uninitialized);
    }
}

splat::Job Splatter::job_for(const DrawParams& params) {
    splat::Job job = splat_job(params);
    job.pixels = pixels_.view().data();
    job.carries = carries_.view().data();
    return job;
}

void Splatter::begin(const DrawParams& params) {
    job_ = job_for(params);
    wanted_ = {params.camera.view_projection(params.size),
               job_.size,
               job_.gain,
               job_.colouring.lowest_value,
               job_.colouring.intervals_per_unit,
               params.settings.palette};
}

void Splatter::draw(Span<const Vec4> particles, const DrawParams& params, StreamRef stream) {
    const splat::Job job = job_for(params);
    if (on_gpu_) {
        splat::draw_on_gpu(job, particles, stream);
    } else {
        splat::draw_on_cpu(job, particles);
    }
}

std::size_t Splatter::finish(StreamRef stream) {
    if (on_gpu_) {
        splat::resolve_on_gpu(job_, texels_.view(), stream);
    } else {
        splat::resolve_on_cpu(job_, texels_.view());
    }
    const auto [width, height] = texture_.size();
    if (registration_) {
        registration_->fill_texture(texels_.view().data(),
                                    static_cast<std::size_t>(width) * sizeof(splat::Word),
                                    static_cast<std::size_t>(height), Caller::here());
    }
    if (uploaded_) upload(*uploaded_, stream);
    shown_ = wanted_;
    return on_gpu_ && uploaded_ ? 2 * texels_.size_bytes() : 0;
}

void Splatter::upload(GlBuffer& buffer, StreamRef stream) {
    if (staging_) {
        staging_->transfer(texels_.view().data(), buffer, stream);
    } else {
        if (on_gpu_) {
            texels_.download(on_host_.view(), 0, stream);
            stream.synchronize();  // OpenGL reads the memory as soon as it is asked to
        }
        buffer.upload(0, (on_gpu_ ? on_host_ : texels_).view().data(), texels_.size_bytes());
    }
    const bool glows = style_ == Style::glow;
    glBindBuffer(GL_PIXEL_UNPACK_BUFFER, buffer.name());
    const detail::Traced traced("glTextureSubImage2D(texture ", texture_.name(), ", ", texture_.size().width,
                                'x', texture_.size().height, ')');
    glTextureSubImage2D(texture_.name(), 0, 0, 0, texture_.size().width, texture_.size().height,
                        glows ? GL_RGBA : GL_RG_INTEGER, glows ? GL_HALF_FLOAT : GL_UNSIGNED_INT, nullptr);
    glBindBuffer(GL_PIXEL_UNPACK_BUFFER, 0);
}

}  // namespace mote
