// mote exercise 6: Paint a texture
//
// Fill the three gaps, so that the kernel `paint` writes each frame's ripples straight into the texture. It
// goes with stage 6 of the tutorial.
//
//   mote exercise --check exercise-6.cu
//   nvcc exercise-6.cu -o exercise -lglfw -lGL && ./exercise     (to watch it, with a GPU and a display)
#include "drawing.h"
#include "kernels.cuh"

int main() {
    GLFWwindow* window = open_window();
    GLuint texture = 0;
    glGenTextures(1, &texture);
    glBindTexture(GL_TEXTURE_2D, texture);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, window_side, window_side, 0, GL_RGBA, GL_UNSIGNED_BYTE, nullptr);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    cudaGraphicsResource_t resource = nullptr;
    // Gap 1: make the texture known to CUDA, in such a way that a kernel may write it.

    for (int frame = 0; glfwWindowShouldClose(window) == GLFW_FALSE; ++frame) {
        // Gap 2: have `paint` write this frame into the texture.

        draw_texture(texture);
        glfwSwapBuffers(window);
        glfwPollEvents();
    }

    // Gap 3: undo what gap 1 did.

    glDeleteTextures(1, &texture);
    glfwTerminate();
}
