#include <GL/glew.h>

#include <mote/gl/detail/object.hpp>

namespace mote::detail {

GlObject::GlObject(unsigned type, const char* label, Create create, Destroy destroy, Caller caller)
    : context_("create an OpenGL object", caller) {
    name_ = create();  // NOLINT(cppcoreguidelines-prefer-member-initializer): the context is checked first
    if (name_ == 0) throw AllocationError("create an OpenGL object", "the driver gave no name", caller);
    context_.on_release([destroy, name = name_] { destroy(name); });
    glObjectLabel(type, name_, -1, label);
}

}  // namespace mote::detail
