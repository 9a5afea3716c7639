#include <GL/glew.h>

#include <algorithm>
#include <array>

#include <mote/gl/detail/context_link.hpp>
#include <mote/gl/info.hpp>

namespace mote {

bool GlInfo::is_software() const {
    return std::ranges::any_of(std::array{"llvmpipe", "softpipe", "SwiftShader"},
                               [&](const char* name) { return renderer.find(name) != std::string::npos; });
}

GlInfo gl_info() {
    detail::require_context("describe OpenGL", {});
    const auto string = [](GLenum name) { return reinterpret_cast<const char*>(glGetString(name)); };
    GlInfo info{string(GL_VENDOR), string(GL_RENDERER), string(GL_VERSION)};
    std::array<float, 2> point_sizes{};
    glGetFloatv(GL_POINT_SIZE_RANGE, point_sizes.data());
    info.max_point_size = point_sizes[1];
    return info;
}

void flush_gl() {
    glFlush();
}
void finish_gl() {
    glFinish();
}

}  // namespace mote
