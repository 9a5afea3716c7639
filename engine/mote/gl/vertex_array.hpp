#pragma once

#include <mote/gl/detail/object.hpp>

namespace mote {

class GlVertexArray : public detail::GlObject {
public:
    explicit GlVertexArray(const char* label, Caller caller = Caller::here());
    void bind() const;
};

}  // namespace mote
