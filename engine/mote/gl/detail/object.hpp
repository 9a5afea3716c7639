#pragma once

#include <mote/gl/detail/context_link.hpp>

namespace mote::detail {

/// The name of an OpenGL object, and its deletion.
class GlObject {
public:
    using Create = unsigned (*)();
    using Destroy = void (*)(unsigned name);

    [[nodiscard]] unsigned name() const { return name_; }
    [[nodiscard]] const ContextLink& context() const { return context_; }

protected:
    /// `label` shows in debuggers such as RenderDoc; `type` is the GL_BUFFER or the like that labelling
    /// needs.
    GlObject(unsigned type, const char* label, Create create, Destroy destroy, Caller caller);
    /// Wraps an object that someone else deletes.
    GlObject(unsigned name, Caller caller) : name_(name), context_("use an OpenGL object", caller) {}

private:
    unsigned name_ = 0;
    ContextLink context_;
};

}  // namespace mote::detail
