// mote exercise 5: Find the race between streams
//
// Two streams each place half of the points. Nearly every frame looks right, but only by luck. Make it
// certain. Try to keep both streams, and not to make the host wait. It goes with stage 5 of the
// tutorial.
//
//   mote exercise --check exercise-5.cu
//   nvcc exercise-5.cu -o exercise -lglfw -lGL && ./exercise     (to watch it, with a GPU and a display)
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
    cudaStream_t inner = nullptr;
    cudaStream_t outer = nullptr;
    CHECK(cudaStreamCreateWithFlags(&inner, cudaStreamNonBlocking));
    CHECK(cudaStreamCreateWithFlags(&outer, cudaStreamNonBlocking));

    for (int frame = 0; glfwWindowShouldClose(window) == GLFW_FALSE; ++frame) {
        float4* points = nullptr;
        size_t size = 0;
        CHECK(cudaGraphicsMapResources(1, &resource, inner));
        CHECK(cudaGraphicsResourceGetMappedPointer((void**)&points, &size, resource));
        const int half = point_count / 2;
        const int blocks = (half + 255) / 256;
        place_part<<<blocks, 256, 0, inner>>>(points, point_count, frame, 0, half);
        place_part<<<blocks, 256, 0, outer>>>(points, point_count, frame, half, point_count);
        CHECK(cudaGraphicsUnmapResources(1, &resource));
        draw_points(vbo, point_count);
        glfwSwapBuffers(window);
        glfwPollEvents();
    }

    CHECK(cudaGraphicsUnregisterResource(resource));
    CHECK(cudaStreamDestroy(inner));
    CHECK(cudaStreamDestroy(outer));
    glDeleteBuffers(1, &vbo);
    glfwTerminate();
}
