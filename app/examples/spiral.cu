// A kernel turns a million points inside OpenGL's own buffers. An argument limits the number of frames.
#include <GL/glew.h>

#include <cmath>
#include <iostream>

#include <mote/cuda/launch.hpp>
#include <mote/gl/program.hpp>
#include <mote/gl/window.hpp>
#include <mote/interop/mapping.hpp>
#include <mote/interop/vbo.hpp>

__global__ void turn(mote::Span<const float2> before, mote::Span<float2> after) {
    const std::size_t i = mote::thread_index();
    if (i >= before.size()) return;
    const float2 p = before[i];
    const float angle = 0.004F / (0.1F + hypotf(p.x, p.y));  // faster near the centre
    after[i] = {p.x * cosf(angle) - p.y * sinf(angle), p.x * sinf(angle) + p.y * cosf(angle)};
}

int main(int argc, char** argv) try {
    mote::Window window({.title = "mote example", .size = {800, 800}});
    mote::select_gl_device();

    std::vector<float2> bar;
    for (int x = -500; x < 500; ++x) {
        for (int y = -500; y < 500; ++y) bar.push_back({float(x) / 540, float(y) / 5400});
    }
    mote::PingPong<float2> points(bar, mote::vbo_memory());
    const mote::Stream stream;

    const mote::Program program(
        "points", "#version 450\nlayout(location = 0) in vec4 p; void main() { gl_Position = p; }",
        "#version 450\nout vec4 colour; void main() { colour = vec4(0.02, 0.05, 0.1, 1); }");
    GLuint layout = 0;
    glCreateVertexArrays(1, &layout);
    glBindVertexArray(layout);
    glEnableVertexAttribArray(0);
    glVertexAttribFormat(0, 2, GL_FLOAT, GL_FALSE, 0);
    glEnable(GL_BLEND);
    glBlendFunc(GL_ONE, GL_ONE);

    for (long left = argc > 1 ? std::stol(argv[1]) : -1; left != 0 && window.poll(); --left) {
        {
            const mote::Mapping mapping({points}, stream);  // map
            mote::launch({"turn", points.size(), stream}, turn, mapping.read(points), mapping.write(points));
        }  // unmap
        points.swap();  // what was written is now the read side

        glViewport(0, 0, window.size().width, window.size().height);
        glClear(GL_COLOR_BUFFER_BIT);
        program.use();
        glBindVertexBuffer(0, mote::vbo_name(points), 0, sizeof(float2));
        glDrawArrays(GL_POINTS, 0, static_cast<GLsizei>(points.size()));
        window.present();
    }
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
