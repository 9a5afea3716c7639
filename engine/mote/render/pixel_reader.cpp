#include <GL/glew.h>

#include <mote/gl/sync.hpp>
#include <mote/render/canvas.hpp>
#include <mote/render/pixel_reader.hpp>

namespace mote {

PixelReader::PixelReader(Extent size)
    : upright_(make_canvas(size)),
      pixels_("pixels", std::size_t{3} * static_cast<std::size_t>(size.width * size.height),
              GlBuffer::Use::staging),
      mapped_(pixels_.map()) {}

std::span<const std::uint8_t> PixelReader::read(const Target& target) {
    const auto [width, height] = size();
    // OpenGL's rows run upward, so the copy swaps the top and the bottom.
    glBlitNamedFramebuffer(target.framebuffer, upright_.name(), 0, 0, width, height, 0, height, width, 0,
                           GL_COLOR_BUFFER_BIT, GL_NEAREST);
    upright_.target().bind();
    glBindBuffer(GL_PIXEL_PACK_BUFFER, pixels_.name());
    glPixelStorei(GL_PACK_ALIGNMENT, 1);
    glReadPixels(0, 0, width, height, GL_RGB, GL_UNSIGNED_BYTE, nullptr);
    glBindBuffer(GL_PIXEL_PACK_BUFFER, 0);
    target.bind();
    GlFence().wait();
    return {reinterpret_cast<const std::uint8_t*>(mapped_), pixels_.size_bytes()};
}

}  // namespace mote
