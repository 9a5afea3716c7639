#include <GL/glew.h>

#include <array>
#include <string>

#include <mote/core/detail/text.hpp>
#include <mote/gl/program.hpp>

namespace mote {
namespace {

using Log = std::array<char, 4096>;

void compile_into(GLuint program, GLenum stage, std::string_view source, const char* label, Caller caller) {
    const GLuint shader = glCreateShader(stage);
    const char* characters = source.data();
    const auto length = static_cast<GLint>(source.size());
    glShaderSource(shader, 1, &characters, &length);
    glCompileShader(shader);
    glAttachShader(program, shader);
    glDeleteShader(shader);  // it now lives as long as the program

    GLint compiled = GL_FALSE;
    glGetShaderiv(shader, GL_COMPILE_STATUS, &compiled);
    if (compiled == GL_TRUE) return;
    Log log{};
    glGetShaderInfoLog(shader, log.size(), nullptr, log.data());
    const char* drawing_kind = stage == GL_VERTEX_SHADER ? "vertex" : "fragment";
    throw InteropError(detail::text("compile the ", stage == GL_COMPUTE_SHADER ? "compute" : drawing_kind,
                                    " shader of '", label, '\''),
                       log.data(), caller);
}

void link_program(GLuint program, const char* label, Caller caller) {
    glLinkProgram(program);
    GLint linked = GL_FALSE;
    glGetProgramiv(program, GL_LINK_STATUS, &linked);
    if (linked == GL_TRUE) return;
    Log log{};
    glGetProgramInfoLog(program, log.size(), nullptr, log.data());
    throw InteropError(detail::text("link the shaders of '", label, '\''), log.data(), caller);
}

GLuint create_program() {
    return glCreateProgram();
}
void delete_program(GLuint name) {
    glDeleteProgram(name);
}

}  // namespace

Program::Program(const char* label, std::string_view vertex_source, std::string_view fragment_source,
                 Caller caller)
    : GlObject(GL_PROGRAM, label, create_program, delete_program, caller) {
    compile_into(name(), GL_VERTEX_SHADER, vertex_source, label, caller);
    compile_into(name(), GL_FRAGMENT_SHADER, fragment_source, label, caller);
    link_program(name(), label, caller);
}

Program::Program(const char* label, std::string_view compute_source, Caller caller)
    : GlObject(GL_PROGRAM, label, create_program, delete_program, caller) {
    compile_into(name(), GL_COMPUTE_SHADER, compute_source, label, caller);
    link_program(name(), label, caller);
}

void Program::use(Caller caller) const {
    context().require_current("use a shader program", caller);
    glUseProgram(name());
}

}  // namespace mote
