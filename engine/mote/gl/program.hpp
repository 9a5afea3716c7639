#pragma once

#include <string_view>

#include <mote/gl/detail/object.hpp>

namespace mote {

/// An OpenGL program, linked from a vertex shader and a fragment shader, or from a compute shader. A compile
/// or link error throws, with the driver's log.
class Program : public detail::GlObject {
public:
    Program(const char* label, std::string_view vertex_source, std::string_view fragment_source,
            Caller caller = Caller::here());
    /// Makes a program of one compute shader.
    Program(const char* label, std::string_view compute_source, Caller caller = Caller::here());

    void use(Caller caller = Caller::here()) const;
};

}  // namespace mote
