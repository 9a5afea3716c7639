#include <GL/glew.h>

#include <mote/gl/headless_context.hpp>
#include <mote/interop/mapping.hpp>
#include <mote/interop/vbo.hpp>

int main() {
    const mote::HeadlessContext context;
    mote::Buffer<int> buffer(1, mote::host_vbo_memory());
    {
        const mote::Mapping mapping({buffer});
        mapping.view(buffer).span()[0] = 42;
    }
    int found = 0;
    glGetNamedBufferSubData(mote::vbo_name(buffer), 0, sizeof found, &found);
    return found == 42 ? 0 : 1;
}
