// A solution to mote exercise 3: Survive a resize
#include "drawing.h"
#include "kernels.cuh"

int main() {
    GLFWwindow* window = open_window();
    prepare_drawing();
    int count = window_side * window_side / 5;
    GLuint vbo = 0;
    glGenBuffers(1, &vbo);
    glBindBuffer(GL_ARRAY_BUFFER, vbo);
    glBufferData(GL_ARRAY_BUFFER, GLsizeiptr(count * sizeof(float4)), nullptr, GL_DYNAMIC_DRAW);
    cudaGraphicsResource_t resource = nullptr;
    CHECK(cudaGraphicsGLRegisterBuffer(&resource, vbo, cudaGraphicsRegisterFlagsNone));

    for (int frame = 0; glfwWindowShouldClose(window) == GLFW_FALSE; ++frame) {
        int width = 0;
        int height = 0;
        glfwGetFramebufferSize(window, &width, &height);
        if (width * height / 5 != count && width * height >= 5) {
            count = width * height / 5;
            glViewport(0, 0, width, height);
            CHECK(cudaGraphicsUnregisterResource(resource));
            glBindBuffer(GL_ARRAY_BUFFER, vbo);
            glBufferData(GL_ARRAY_BUFFER, GLsizeiptr(count * sizeof(float4)), nullptr, GL_DYNAMIC_DRAW);
            CHECK(cudaGraphicsGLRegisterBuffer(&resource, vbo, cudaGraphicsRegisterFlagsNone));
        }

        float4* points = nullptr;
        size_t size = 0;
        CHECK(cudaGraphicsMapResources(1, &resource));
        CHECK(cudaGraphicsResourceGetMappedPointer((void**)&points, &size, resource));
        place<<<(count + 255) / 256, 256>>>(points, count, frame);
        CHECK(cudaGraphicsUnmapResources(1, &resource));
        draw_points(vbo, count);
        glfwSwapBuffers(window);
        glfwPollEvents();
    }

    CHECK(cudaGraphicsUnregisterResource(resource));
    glDeleteBuffers(1, &vbo);
    glfwTerminate();
}
