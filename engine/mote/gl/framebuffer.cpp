#include <GL/glew.h>

#include <mote/gl/framebuffer.hpp>

namespace mote {
namespace {

GLuint create_framebuffer() {
    GLuint name = 0;
    glCreateFramebuffers(1, &name);
    return name;
}

}  // namespace

void Target::bind() const {
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    glViewport(0, 0, size.width, size.height);
}

void Target::clear() const {
    bind();
    glClearColor(0, 0, 0, 0);
    glClear(GL_COLOR_BUFFER_BIT);
}

GlFramebuffer::GlFramebuffer(const char* label, Extent size, unsigned format, Depth depth, Caller caller)
    : GlObject(
          GL_FRAMEBUFFER, label, create_framebuffer, [](GLuint name) { glDeleteFramebuffers(1, &name); },
          caller),
      texture_(label, size, format, caller) {
    glNamedFramebufferTexture(name(), GL_COLOR_ATTACHMENT0, texture_.name(), 0);
    if (depth == Depth::with) {
        depth_.emplace(label, size, GL_DEPTH_COMPONENT32F, caller);
        glNamedFramebufferTexture(name(), GL_DEPTH_ATTACHMENT, depth_->name(), 0);
    }
    if (glCheckNamedFramebufferStatus(name(), GL_FRAMEBUFFER) != GL_FRAMEBUFFER_COMPLETE) {
        throw InteropError("create a framebuffer", "the driver cannot draw into its image", caller);
    }
}

}  // namespace mote
