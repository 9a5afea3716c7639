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
    throw InteropError(detail::text("compile the ", stage == GL_VERTEX_SHADER ? "vertex" : "fragment",
                                    " shader of '", label, '\''),
                       log.data(), caller);
}

}  // namespace

Program::Program(const char* label, std::string_view vertex_source, std::string_view fragment_source,
                 Caller caller)
    : GlObject(
          GL_PROGRAM, label, [] { return glCreateProgram(); }, [](GLuint name) { glDeleteProgram(name); },
          caller) {
    compile_into(name(), GL_VERTEX_SHADER, vertex_source, label, caller);
    compile_into(name(), GL_FRAGMENT_SHADER, fragment_source, label, caller);
    glLinkProgram(name());

    GLint linked = GL_FALSE;
    glGetProgramiv(name(), GL_LINK_STATUS, &linked);
    if (linked == GL_TRUE) return;
    Log log{};
    glGetProgramInfoLog(name(), log.size(), nullptr, log.data());
    throw InteropError(detail::text("link the shaders of '", label, '\''), log.data(), caller);
}

void Program::use(Caller caller) const {
    context().require_current("use a shader program", caller);
    glUseProgram(name());
}

}  // namespace mote
