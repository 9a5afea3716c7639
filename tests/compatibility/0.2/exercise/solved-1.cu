// A solution to mote exercise 1: Map a VBO
#include "drawing.h"
#include "kernels.cuh"

int main() {
    GLFWwindow* window = open_window();
    prepare_drawing();
    GLuint vbo = 0;
    glGenBuffers(1, &vbo);
    glBindBuffer(GL_ARRAY_BUFFER, vbo);
    glBufferData(GL_ARRAY_BUFFER, point_count * sizeof(float4), nullptr, GL_DYNAMIC_DRAW);
    cudaGraphicsResource_t resource = nullptr;
    CHECK(cudaGraphicsGLRegisterBuffer(&resource, vbo, cudaGraphicsRegisterFlagsNone));

    for (int frame = 0; glfwWindowShouldClose(window) == GLFW_FALSE; ++frame) {
        float4* points = nullptr;
        size_t size = 0;
        CHECK(cudaGraphicsMapResources(1, &resource));
        CHECK(cudaGraphicsResourceGetMappedPointer((void**)&points, &size, resource));
        place<<<(point_count + 255) / 256, 256>>>(points, point_count, frame);
        CHECK(cudaGraphicsUnmapResources(1, &resource));
        draw_points(vbo, point_count);
        glfwSwapBuffers(window);
        glfwPollEvents();
    }

    CHECK(cudaGraphicsUnregisterResource(resource));
    glDeleteBuffers(1, &vbo);
    glfwTerminate();
}
