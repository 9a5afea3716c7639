// A solution to mote exercise 7: Start from an empty file
#define GL_GLEXT_PROTOTYPES
#include <GLFW/glfw3.h>
#include <cuda_gl_interop.h>

#include "kernels.cuh"

// This takes OpenGL's compatibility profile, which can draw points without shaders.
int main() {
    glfwInit();
    GLFWwindow* window = glfwCreateWindow(window_side, window_side, "Exercise", nullptr, nullptr);
    if (window == nullptr) return 1;
    glfwMakeContextCurrent(window);
    glEnableClientState(GL_VERTEX_ARRAY);

    GLuint vbo[2];
    cudaGraphicsResource_t resource[2];
    glGenBuffers(2, vbo);
    for (int side = 0; side < 2; ++side) {
        glBindBuffer(GL_ARRAY_BUFFER, vbo[side]);
        glBufferData(GL_ARRAY_BUFFER, point_count * sizeof(float4), first_points().data(), GL_DYNAMIC_DRAW);
        if (cudaGraphicsGLRegisterBuffer(&resource[side], vbo[side], 0) != cudaSuccess) return 1;
    }

    for (int read = 0; glfwWindowShouldClose(window) == GLFW_FALSE; read = 1 - read) {
        float4* points[2];
        size_t size = 0;
        cudaGraphicsMapResources(2, resource);
        for (int side = 0; side < 2; ++side)
            cudaGraphicsResourceGetMappedPointer((void**)&points[side], &size, resource[side]);
        step<<<(point_count + 255) / 256, 256>>>(points[read], points[1 - read], point_count);
        cudaGraphicsUnmapResources(2, resource);
        if (cudaGetLastError() != cudaSuccess) return 1;

        glClear(GL_COLOR_BUFFER_BIT);
        glBindBuffer(GL_ARRAY_BUFFER, vbo[1 - read]);
        glVertexPointer(4, GL_FLOAT, 0, nullptr);
        glDrawArrays(GL_POINTS, 0, point_count);
        glfwSwapBuffers(window);
        glfwPollEvents();
    }

    for (cudaGraphicsResource_t each : resource) cudaGraphicsUnregisterResource(each);
    glDeleteBuffers(2, vbo);
    glfwTerminate();
}
