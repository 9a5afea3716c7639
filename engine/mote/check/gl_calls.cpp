// Wraps the OpenGL functions of gl_calls.def. A program may call them directly, or through pointers that it
// gets from a loader, so the loaders are wrapped too.
#define GL_GLEXT_PROTOTYPES
#include <GL/gl.h>

#include <string_view>

#include <mote/check/wrap.hpp>

namespace mote::check {
namespace {

using Function = void (*)();

GlName buffer(GLuint name) {
    return {GlName::Kind::buffer, name};
}

GlName texture(GLuint name) {
    return {GlName::Kind::texture, name};
}

/// Returns what a draw uses, with the buffer that is bound to `target`.
GlNames used_by_draw_with(GLenum target) {
    GlNames used = used_by_draw();
    used.push_back(bound_to(target));
    return used;
}

/// Leaves the buffers out, for glBegin, which reads no vertex array.
GlNames only_images(GlNames used) {
    std::erase_if(used, [](const GlName& each) { return each.kind == GlName::Kind::buffer; });
    return used;
}

}  // namespace

// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming, bugprone-macro-parentheses)

// OpenGL is asked about its state only while something is mapped, so a usual frame pays nothing for it.
#define USES(...) \
    if (tracker->has_mapped()) tracker->before_gl_use(MOTE_CALL, __VA_ARGS__)
#define DRAWS(target) USES(used_by_draw_with(target))
#define RESIZES(object) \
    if (tracker->has_registered()) tracker->before_gl_resize(MOTE_CALL, object)
#define DELETES(kind) \
    for (GLsizei i = 0; i < count; ++i) tracker->before_gl_delete(MOTE_CALL, kind(names[i]))

// GLEW keeps each function in a variable, such as __glewBufferData. It is weak, since GLEW may be absent.
#define MOTE_GL(Result, name, parameters, arguments, checks) \
    extern "C" __attribute__((weak)) void (*__glew##name)(); \
    extern "C" Result __real_gl##name parameters;            \
    extern "C" Result __wrap_gl##name parameters {           \
        {                                                    \
            const LockedTracker tracker = locked_tracker();  \
            checks;                                          \
        }                                                    \
        return __real_gl##name arguments;                    \
    }
#include <mote/check/gl_calls.def>
#undef MOTE_GL

namespace {

struct Wrapper {
    std::string_view name;
    Function function;
    Function* glew_variable;  ///< Null if the program has no GLEW, or GLEW has no such variable.
};

std::vector<Wrapper> wrappers() {
#define MOTE_GL(Result, name, ...) {"gl" #name, reinterpret_cast<Function>(__wrap_gl##name), &__glew##name},
    return {
#include <mote/check/gl_calls.def>
    };
#undef MOTE_GL
}

/// Returns the wrapper of the function that a loader has found, or that function if it has none.
Function wrapped(const char* name, Function found) {
    for (const Wrapper& wrapper : wrappers()) {
        if (found != nullptr && wrapper.name == name) return wrapper.function;
    }
    return found;
}

}  // namespace

#define MOTE_WRAP_LOADER(Function, loader)                   \
    MOTE_WRAP_OPTIONAL(Function, loader, const char* name) { \
        return wrapped(name, __real_##loader(name));         \
    }
MOTE_WRAP_LOADER(Function, glXGetProcAddress)
MOTE_WRAP_LOADER(Function, glXGetProcAddressARB)
MOTE_WRAP_LOADER(Function, eglGetProcAddress)
MOTE_WRAP_LOADER(Function, glfwGetProcAddress)
MOTE_WRAP_LOADER(Function, SDL_GL_GetProcAddress)

MOTE_WRAP_OPTIONAL(GLenum, glewInit, void) {
    const GLenum error = __real_glewInit();
    for (const Wrapper& wrapper : wrappers()) {
        if (wrapper.glew_variable != nullptr && *wrapper.glew_variable != nullptr)
            *wrapper.glew_variable = wrapper.function;
    }
    return error;
}

// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming, bugprone-macro-parentheses)

}  // namespace mote::check
