// A solution to mote exercise 4: Ping-pong between two VBOs
#include "drawing.h"
#include "kernels.cuh"

int main() {
    GLFWwindow* window = open_window();
    prepare_drawing();
    const std::vector<float4> start = first_points();
    GLuint vbo[2];
    cudaGraphicsResource_t resource[2];
    glGenBuffers(2, vbo);
    for (int side = 0; side < 2; ++side) {
        glBindBuffer(GL_ARRAY_BUFFER, vbo[side]);
        glBufferData(GL_ARRAY_BUFFER, point_count * sizeof(float4), start.data(), GL_DYNAMIC_DRAW);
        CHECK(cudaGraphicsGLRegisterBuffer(&resource[side], vbo[side], cudaGraphicsRegisterFlagsNone));
    }
    int read = 0;

    for (int frame = 0; glfwWindowShouldClose(window) == GLFW_FALSE; ++frame) {
        float4* before = nullptr;
        float4* after = nullptr;
        size_t size = 0;
        CHECK(cudaGraphicsMapResources(2, resource));
        CHECK(cudaGraphicsResourceGetMappedPointer((void**)&before, &size, resource[read]));
        CHECK(cudaGraphicsResourceGetMappedPointer((void**)&after, &size, resource[1 - read]));
        step<<<(point_count + 255) / 256, 256>>>(before, after, point_count);
        CHECK(cudaGraphicsUnmapResources(2, resource));
        read = 1 - read;
        draw_points(vbo[read], point_count);
        glfwSwapBuffers(window);
        glfwPollEvents();
    }

    CHECK(cudaGraphicsUnregisterResource(resource[0]));
    CHECK(cudaGraphicsUnregisterResource(resource[1]));
    glDeleteBuffers(2, vbo);
    glfwTerminate();
}
