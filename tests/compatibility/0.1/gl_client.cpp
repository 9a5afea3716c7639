// What mote::interop offers. With an argument it also opens a window.
#include <GL/glew.h>

#include <mote/gl/headless_context.hpp>
#include <mote/gl/program.hpp>
#include <mote/gl/window.hpp>
#include <mote/interop/mapping.hpp>
#include <mote/interop/vbo.hpp>

#include "expect.hpp"

namespace {

int first_of(GLuint name) {
    int found = 0;
    glGetNamedBufferSubData(name, 0, sizeof found, &found);
    return found;
}

void use_mappings() {
    const mote::Memory memory = mote::host_vbo_memory();
    expect(memory.kind() == mote::MemoryKind::host_vbo && mote::vbo_memory().kind() == mote::MemoryKind::vbo);
    mote::Buffer<int> buffer(1, memory);
    mote::PingPong<int> pair(std::vector{5}, memory);

    mote::Mapping mapping({buffer, pair});
    const mote::MappedView<int> view = mapping.view(buffer);
    view.span()[0] = 42;
    *mapping.write(pair).data() = *mapping.read(pair).data() + 1;
    expect(view.valid() && mapping.view(pair, mote::Side::write).size() == 1 && buffer.mapped());
    expect(mapping.stream().blocking() && mapping.stream().handle() == nullptr);
    expect(throws<mote::InteropError>([&] { mote::vbo_name(buffer); }));
    mapping.unmap();

    expect(!view.valid());
    expect(first_of(mote::vbo_name(buffer)) == 42 && first_of(mote::vbo_name(pair, mote::Side::write)) == 6);
}

void use_adoption() {
    std::array<GLuint, 2> names{};
    glCreateBuffers(2, names.data());
    for (const GLuint name : names) glNamedBufferData(name, sizeof(int), nullptr, GL_DYNAMIC_DRAW);
    mote::adopt_vbo<int>(names[0], mote::host_vbo_memory()).fill(1);
    mote::adopt_vbos<int>(names[0], names[1], mote::host_vbo_memory()).fill(mote::Side::write, 2);
    expect(first_of(names[0]) == 1 && first_of(names[1]) == 2);
}

void use_a_window() {
    mote::Window window(mote::Window::Options{.title = "client",
                                              .size = {.width = 64, .height = 48},
                                              .follow_content_scale = false,
                                              .visible = false});
    window.set_title("renamed");
    window.set_fullscreen(false);
    window.set_vsync(false);
    window.present();
    expect(window.poll() && window.size() == mote::Extent{64, 48} && window.content_scale() > 0);
    expect(!window.fullscreen() && !window.vsync() && window.handle() != nullptr);
}

}  // namespace

int main(int argc, char** /*argv*/) try {
    {
        const mote::HeadlessContext context;
        context.release();
        expect(throws<mote::Error>([] { mote::select_gl_device(); }));
        context.make_current();
        use_mappings();
        use_adoption();
        mote::Program("flat", "#version 450\nvoid main() { gl_Position = vec4(0); }",
                      "#version 450\nout vec4 colour; void main() { colour = vec4(1); }")
            .use();
    }
    if (argc > 1) use_a_window();
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
