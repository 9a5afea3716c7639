#include <GL/glew.h>

#include <algorithm>

#include <mote/render/canvas.hpp>

namespace mote {

void copy_to_fit(const Target& from, const Target& to) {
    const int width = std::min(to.size.width, from.size.width * to.size.height / from.size.height);
    const int height = std::min(to.size.height, from.size.height * to.size.width / from.size.width);
    const int left = (to.size.width - width) / 2;
    const int bottom = (to.size.height - height) / 2;
    to.bind();
    glClearColor(0, 0, 0, 1);
    glClear(GL_COLOR_BUFFER_BIT);
    glBlitNamedFramebuffer(from.framebuffer, to.framebuffer, 0, 0, from.size.width, from.size.height, left,
                           bottom, left + width, bottom + height, GL_COLOR_BUFFER_BIT, GL_LINEAR);
}

GlFramebuffer make_canvas(Extent size) {
    return {"canvas", size, GL_RGBA8};
}

Image read_pixels(const Target& target) {
    const auto [width, height] = target.size;
    const std::ptrdiff_t row_bytes = std::ptrdiff_t{width} * 3;
    Image image{width, height, std::vector<std::uint8_t>(static_cast<std::size_t>(row_bytes * height))};
    target.bind();
    glPixelStorei(GL_PACK_ALIGNMENT, 1);
    glReadPixels(0, 0, width, height, GL_RGB, GL_UNSIGNED_BYTE, image.rgb.data());
    for (int y = 0; y < height / 2; ++y) {  // OpenGL's rows run upward
        const auto top = image.rgb.begin() + (y * row_bytes);
        std::swap_ranges(top, top + row_bytes, image.rgb.end() - ((y + 1) * row_bytes));
    }
    return image;
}

}  // namespace mote
