#include <GL/glew.h>

#include <mote/gl/vertex_array.hpp>

namespace mote {
namespace {

GLuint create_vertex_array() {
    GLuint name = 0;
    glCreateVertexArrays(1, &name);
    return name;
}

}  // namespace

GlVertexArray::GlVertexArray(const char* label, Caller caller)
    : GlObject(
          GL_VERTEX_ARRAY, label, create_vertex_array, [](GLuint name) { glDeleteVertexArrays(1, &name); },
          caller) {}

void GlVertexArray::bind() const {
    glBindVertexArray(name());
}

}  // namespace mote
