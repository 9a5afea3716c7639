#define GL_GLEXT_PROTOTYPES
#include <GL/gl.h>

#include <algorithm>
#include <array>

#include <mote/check/gl_state.hpp>
#include <mote/core/detail/text.hpp>

namespace mote::check {
namespace {

using Kind = GlName::Kind;

/// A target, the query for what is bound to it, and the samplers that read from it.
struct Binding {
    GLenum target;
    GLenum query;
    Kind kind = Kind::buffer;
    std::array<GLint, 3> samplers{};
};

constexpr std::array bindings{
    Binding{GL_ARRAY_BUFFER, GL_ARRAY_BUFFER_BINDING},
    Binding{GL_ELEMENT_ARRAY_BUFFER, GL_ELEMENT_ARRAY_BUFFER_BINDING},
    Binding{GL_PIXEL_PACK_BUFFER, GL_PIXEL_PACK_BUFFER_BINDING},
    Binding{GL_PIXEL_UNPACK_BUFFER, GL_PIXEL_UNPACK_BUFFER_BINDING},
    Binding{GL_COPY_READ_BUFFER, GL_COPY_READ_BUFFER_BINDING},
    Binding{GL_COPY_WRITE_BUFFER, GL_COPY_WRITE_BUFFER_BINDING},
    Binding{GL_UNIFORM_BUFFER, GL_UNIFORM_BUFFER_BINDING},
    Binding{GL_SHADER_STORAGE_BUFFER, GL_SHADER_STORAGE_BUFFER_BINDING},
    Binding{GL_DRAW_INDIRECT_BUFFER, GL_DRAW_INDIRECT_BUFFER_BINDING},
    Binding{GL_TEXTURE_BUFFER, GL_TEXTURE_BUFFER_BINDING},
    Binding{GL_TEXTURE_2D,
            GL_TEXTURE_BINDING_2D,
            Kind::texture,
            {GL_SAMPLER_2D, GL_INT_SAMPLER_2D, GL_UNSIGNED_INT_SAMPLER_2D}},
    Binding{GL_TEXTURE_3D,
            GL_TEXTURE_BINDING_3D,
            Kind::texture,
            {GL_SAMPLER_3D, GL_INT_SAMPLER_3D, GL_UNSIGNED_INT_SAMPLER_3D}},
    Binding{GL_TEXTURE_RECTANGLE,
            GL_TEXTURE_BINDING_RECTANGLE,
            Kind::texture,
            {GL_SAMPLER_2D_RECT, GL_INT_SAMPLER_2D_RECT, GL_UNSIGNED_INT_SAMPLER_2D_RECT}},
};

GLuint integer(GLenum query) {
    GLint value = 0;
    glGetIntegerv(query, &value);
    return static_cast<GLuint>(value);
}

GLuint indexed(GLenum query, GLint index) {
    GLint value = 0;
    glGetIntegeri_v(query, static_cast<GLuint>(index), &value);
    return static_cast<GLuint>(value);
}

/// Returns a property of each of a program's uniforms or blocks.
std::vector<GLint> property_of_each(GLuint program, GLenum interface, GLenum property) {
    GLint count = 0;
    glGetProgramInterfaceiv(program, interface, GL_ACTIVE_RESOURCES, &count);
    std::vector<GLint> values(static_cast<std::size_t>(count));
    for (GLuint i = 0; i < values.size(); ++i)
        glGetProgramResourceiv(program, interface, i, 1, &property, 1, nullptr, &values[i]);
    return values;
}

void add_textures(GLuint program, GlNames& used) {
    const std::vector<GLint> types = property_of_each(program, GL_UNIFORM, GL_TYPE);
    const std::vector<GLint> locations = property_of_each(program, GL_UNIFORM, GL_LOCATION);
    for (std::size_t i = 0; i < types.size(); ++i) {
        if (locations[i] < 0) continue;
        const auto unit = [&] {
            GLint value = 0;
            glGetUniformiv(program, locations[i], &value);
            return value;
        };
        if (types[i] >= GL_IMAGE_1D && types[i] <= GL_UNSIGNED_INT_IMAGE_2D_MULTISAMPLE_ARRAY)
            used.push_back({Kind::texture, indexed(GL_IMAGE_BINDING_NAME, unit())});
        for (const Binding& binding : bindings) {
            if (std::ranges::count(binding.samplers, types[i]) > 0)
                used.push_back({Kind::texture, indexed(binding.query, unit())});
        }
    }
}

/// Adds what OpenGL without shaders reads: the arrays of glVertexPointer and its kin, and the enabled
/// texture.
void add_fixed_function_inputs(GlNames& used) {
    constexpr std::array<std::array<GLenum, 2>, 4> arrays{
        {{GL_VERTEX_ARRAY, GL_VERTEX_ARRAY_BUFFER_BINDING},
         {GL_COLOR_ARRAY, GL_COLOR_ARRAY_BUFFER_BINDING},
         {GL_NORMAL_ARRAY, GL_NORMAL_ARRAY_BUFFER_BINDING},
         {GL_TEXTURE_COORD_ARRAY, GL_TEXTURE_COORD_ARRAY_BUFFER_BINDING}}};
    for (const auto& [array, query] : arrays) {
        if (glIsEnabled(array) == GL_TRUE) used.push_back({Kind::buffer, integer(query)});
    }
    if (integer(GL_CURRENT_PROGRAM) == 0 && glIsEnabled(GL_TEXTURE_2D) == GL_TRUE)
        used.push_back(bound_to(GL_TEXTURE_2D));
}

}  // namespace

std::string GlName::text() const {
    constexpr std::array kinds{"buffer ", "texture ", "renderbuffer "};
    return detail::text(kinds.at(static_cast<std::size_t>(kind)), name);
}

// Without a context, every OpenGL function returns zero, whether the window system is GLX or EGL.
bool has_current_context() {
    return glGetString(GL_VERSION) != nullptr;
}

std::size_t size_of(GlName object) {
    GLint64 bytes = 0;
    GLint width = 0;
    GLint height = 0;
    if (object.kind == Kind::buffer) {
        glGetNamedBufferParameteri64v(object.name, GL_BUFFER_SIZE, &bytes);
    } else if (object.kind == Kind::texture) {
        glGetTextureLevelParameteriv(object.name, 0, GL_TEXTURE_WIDTH, &width);
        glGetTextureLevelParameteriv(object.name, 0, GL_TEXTURE_HEIGHT, &height);
    } else {
        glGetNamedRenderbufferParameteriv(object.name, GL_RENDERBUFFER_WIDTH, &width);
        glGetNamedRenderbufferParameteriv(object.name, GL_RENDERBUFFER_HEIGHT, &height);
    }
    return static_cast<std::size_t>(bytes + (GLint64{width} * height));
}

GlName bound_to(unsigned target) {
    const auto* found = std::ranges::find(bindings, target, &Binding::target);
    return found == bindings.end() ? GlName{} : GlName{found->kind, integer(found->query)};
}

GlNames attachments_of(unsigned framebuffer) {
    GlNames attached;
    for (GLenum i = 0; framebuffer != 0 && i < 8; ++i) {
        const auto ask = [&](GLenum query) {
            GLint value = 0;
            glGetNamedFramebufferAttachmentParameteriv(framebuffer, GL_COLOR_ATTACHMENT0 + i, query, &value);
            return static_cast<GLuint>(value);
        };
        if (const GLenum type = ask(GL_FRAMEBUFFER_ATTACHMENT_OBJECT_TYPE); type != GL_NONE)
            attached.push_back({type == GL_TEXTURE ? Kind::texture : Kind::renderbuffer,
                                ask(GL_FRAMEBUFFER_ATTACHMENT_OBJECT_NAME)});
    }
    return attached;
}

GlNames draw_attachments() {
    return attachments_of(integer(GL_DRAW_FRAMEBUFFER_BINDING));
}

GlNames read_attachments() {
    return attachments_of(integer(GL_READ_FRAMEBUFFER_BINDING));
}

GlNames shader_inputs() {
    GlNames used;
    const GLuint program = integer(GL_CURRENT_PROGRAM);
    if (program == 0) return used;
    add_textures(program, used);
    for (const GLint index : property_of_each(program, GL_UNIFORM_BLOCK, GL_BUFFER_BINDING))
        used.push_back({Kind::buffer, indexed(GL_UNIFORM_BUFFER_BINDING, index)});
    for (const GLint index : property_of_each(program, GL_SHADER_STORAGE_BLOCK, GL_BUFFER_BINDING))
        used.push_back({Kind::buffer, indexed(GL_SHADER_STORAGE_BUFFER_BINDING, index)});
    return used;
}

GlNames used_by_draw() {
    GlNames used = shader_inputs();
    for (const GlName& attached : draw_attachments()) used.push_back(attached);
    const bool is_core = (integer(GL_CONTEXT_PROFILE_MASK) & GL_CONTEXT_CORE_PROFILE_BIT) != 0;
    if (!is_core) add_fixed_function_inputs(used);
    if (is_core && integer(GL_VERTEX_ARRAY_BINDING) == 0) return used;
    const GLuint attributes = integer(GL_MAX_VERTEX_ATTRIBS);
    for (GLuint attribute = 0; attribute < attributes; ++attribute) {
        GLint is_enabled = 0;
        GLint buffer = 0;
        glGetVertexAttribiv(attribute, GL_VERTEX_ATTRIB_ARRAY_ENABLED, &is_enabled);
        glGetVertexAttribiv(attribute, GL_VERTEX_ATTRIB_ARRAY_BUFFER_BINDING, &buffer);
        if (is_enabled != 0) used.push_back({Kind::buffer, static_cast<GLuint>(buffer)});
    }
    return used;
}

}  // namespace mote::check
