// mote exercise 2: Find three bugs
//
// This program may well show the spiral on your machine, and yet it breaks three rules of interop. Find them
// by reading, mend them, and only then run the check. It goes with stages 2 and 3 of the tutorial.
//
//   mote exercise --check exercise-2.cu
//   nvcc exercise-2.cu -o exercise -lglfw -lGL && ./exercise     (to watch it, with a GPU and a display)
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

    float4* points = nullptr;
    size_t size = 0;
    CHECK(cudaGraphicsMapResources(1, &resource));
    CHECK(cudaGraphicsResourceGetMappedPointer((void**)&points, &size, resource));
    CHECK(cudaGraphicsUnmapResources(1, &resource));

    for (int frame = 0; glfwWindowShouldClose(window) == GLFW_FALSE; ++frame) {
        CHECK(cudaGraphicsMapResources(1, &resource));
        place<<<(point_count + 255) / 256, 256>>>(points, point_count, frame);
        CHECK(cudaDeviceSynchronize());
        draw_points(vbo, point_count);
        CHECK(cudaGraphicsUnmapResources(1, &resource));
        glfwSwapBuffers(window);
        glfwPollEvents();
    }

    glDeleteBuffers(1, &vbo);
    glfwTerminate();
    cudaGraphicsUnregisterResource(resource);
}
