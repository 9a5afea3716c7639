// mote exercise 1: Map a VBO
//
// Fill the four gaps, so that the kernel writes each frame's spiral straight into the VBO. It goes with
// stages 1 and 2 of the tutorial.
//
//   mote exercise --check exercise-1.cu
//   nvcc exercise-1.cu -o exercise -lglfw -lGL && ./exercise     (to watch it, with a GPU and a display)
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
    // Gap 1: make the VBO known to CUDA.

    for (int frame = 0; glfwWindowShouldClose(window) == GLFW_FALSE; ++frame) {
        float4* points = nullptr;
        size_t size = 0;
        // Gap 2: hand the VBO to CUDA, and set `points` to where it is.

        place<<<(point_count + 255) / 256, 256>>>(points, point_count, frame);

        // Gap 3: let OpenGL have the VBO again.

        draw_points(vbo, point_count);
        glfwSwapBuffers(window);
        glfwPollEvents();
    }

    // Gap 4: undo what gap 1 did.

    glDeleteBuffers(1, &vbo);
    glfwTerminate();
}
