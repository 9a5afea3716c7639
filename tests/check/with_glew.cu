// Writes to a mapped VBO through GLEW, from a program that is linked with mote::check.
#include <GL/glew.h>

#include <cuda_gl_interop.h>

#include <iostream>

#include <mote/gl/headless_context.hpp>
#include <mote/interop/vbo.hpp>

int main() try {
    const mote::HeadlessContext context;
    mote::select_gl_device();
    GLuint vbo = 0;
    glCreateBuffers(1, &vbo);
    glNamedBufferData(vbo, 64, nullptr, GL_DYNAMIC_DRAW);
    cudaGraphicsResource_t resource = nullptr;
    cudaGraphicsGLRegisterBuffer(&resource, vbo, 0);
    cudaGraphicsMapResources(1, &resource);
    glNamedBufferSubData(vbo, 0, sizeof vbo, &vbo);
    cudaGraphicsUnmapResources(1, &resource);
    cudaGraphicsUnregisterResource(resource);
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 3;
}
