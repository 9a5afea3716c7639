// A solution to mote exercise 5: Find the race between streams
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
    cudaEvent_t event = nullptr;
    CHECK(cudaEventCreateWithFlags(&event, cudaEventDisableTiming));

    for (int frame = 0; glfwWindowShouldClose(window) == GLFW_FALSE; ++frame) {
        float4* points = nullptr;
        size_t size = 0;
        CHECK(cudaGraphicsMapResources(1, &resource, inner));
        CHECK(cudaGraphicsResourceGetMappedPointer((void**)&points, &size, resource));
        CHECK(cudaEventRecord(event, inner));
        CHECK(cudaStreamWaitEvent(outer, event));
        const int half = point_count / 2;
        const int blocks = (half + 255) / 256;
        place_part<<<blocks, 256, 0, inner>>>(points, point_count, frame, 0, half);
        place_part<<<blocks, 256, 0, outer>>>(points, point_count, frame, half, point_count);
        CHECK(cudaEventRecord(event, outer));
        CHECK(cudaStreamWaitEvent(inner, event));
        CHECK(cudaGraphicsUnmapResources(1, &resource, inner));
        draw_points(vbo, point_count);
        glfwSwapBuffers(window);
        glfwPollEvents();
    }

    CHECK(cudaGraphicsUnregisterResource(resource));
    CHECK(cudaEventDestroy(event));
    CHECK(cudaStreamDestroy(inner));
    CHECK(cudaStreamDestroy(outer));
    glDeleteBuffers(1, &vbo);
    glfwTerminate();
}
