#include <GL/glew.h>

#include <mote/core/detail/text.hpp>
#include <mote/gl/texture_3d.hpp>

namespace mote {
namespace {

GLuint create_texture_3d() {
    GLuint name = 0;
    glCreateTextures(GL_TEXTURE_3D, 1, &name);
    return name;
}

}  // namespace

GlTexture3D::GlTexture3D(const char* label, Sides sides, unsigned format, Caller caller)
    : GlObject(
          GL_TEXTURE, label, create_texture_3d, [](GLuint name) { glDeleteTextures(1, &name); }, caller),
      sides_(sides) {
    glTextureStorage3D(name(), 1, format, sides[0], sides[1], sides[2]);
    GLint width = 0;
    glGetTextureLevelParameteriv(name(), 0, GL_TEXTURE_WIDTH, &width);
    if (width != sides[0]) {
        throw AllocationError(
            detail::text("allocate a grid of ", sides[0], 'x', sides[1], 'x', sides[2]),
            detail::text("the driver refused (OpenGL error 0x", std::hex, glGetError(), ')'), caller);
    }
    glTextureParameteri(name(), GL_TEXTURE_MIN_FILTER, GL_LINEAR);
    for (const int axis : {GL_TEXTURE_WRAP_S, GL_TEXTURE_WRAP_T, GL_TEXTURE_WRAP_R})
        glTextureParameteri(name(), static_cast<GLenum>(axis), GL_CLAMP_TO_EDGE);
}

}  // namespace mote
