#include <GL/glew.h>

#include <mote/core/detail/text.hpp>
#include <mote/gl/texture.hpp>

namespace mote {
namespace {

GLuint create_texture() {
    GLuint name = 0;
    glCreateTextures(GL_TEXTURE_2D, 1, &name);
    return name;
}

}  // namespace

GlTexture::GlTexture(const char* label, Extent size, unsigned format, Caller caller)
    : GlObject(
          GL_TEXTURE, label, create_texture, [](GLuint name) { glDeleteTextures(1, &name); }, caller),
      size_(size) {
    glTextureStorage2D(name(), 1, format, size.width, size.height);
    GLint width = 0;
    glGetTextureLevelParameteriv(name(), 0, GL_TEXTURE_WIDTH, &width);
    if (width != size.width) {
        throw AllocationError(
            detail::text("allocate an image of ", size.width, 'x', size.height),
            detail::text("the driver refused (OpenGL error 0x", std::hex, glGetError(), ')'), caller);
    }
    glTextureParameteri(name(), GL_TEXTURE_MIN_FILTER, GL_LINEAR);
    glTextureParameteri(name(), GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
    glTextureParameteri(name(), GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
}

void GlTexture::upload_rgba(const void* pixels) const {
    glTextureParameteri(name(), GL_TEXTURE_MAG_FILTER, GL_NEAREST);
    glTextureSubImage2D(name(), 0, 0, 0, size_.width, size_.height, GL_RGBA, GL_UNSIGNED_BYTE, pixels);
}

void GlTexture::upload_rgb(const void* pixels) const {
    glPixelStorei(GL_UNPACK_ALIGNMENT, 1);
    glTextureSubImage2D(name(), 0, 0, 0, size_.width, size_.height, GL_RGB, GL_UNSIGNED_BYTE, pixels);
}

void GlTexture::bind(unsigned unit) const {
    glBindTextureUnit(unit, name());
}

}  // namespace mote
