// mote exercise 4: Ping-pong between two VBOs
//
// The kernel `step` reads other threads' points, so it cannot work in place. Fill the three gaps, so that
// each frame takes the curve one step on from first_points(), and draws the result. It goes with stage 4 of
// the tutorial.
//
//   mote exercise --check exercise-4.cu
//   nvcc exercise-4.cu -o exercise -lglfw -lGL && ./exercise     (to watch it, with a GPU and a display)
#include "drawing.h"
#include "kernels.cuh"

int main() {
    GLFWwindow* window = open_window();
    prepare_drawing();
    const std::vector<float4> start = first_points();
    GLuint vbo[2];
    cudaGraphicsResource_t resource[2];
    // Gap 1: make both VBOs, give them their storage and first contents, and make them known to CUDA.

    for (int frame = 0; glfwWindowShouldClose(window) == GLFW_FALSE; ++frame) {
        // Gap 2: take one step, and draw it with draw_points.

        glfwSwapBuffers(window);
        glfwPollEvents();
    }

    // Gap 3: undo what gap 1 did.

    glfwTerminate();
}
