// A solution to mote exercise 6: Paint a texture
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
    CHECK(cudaGraphicsGLRegisterImage(&resource, texture, GL_TEXTURE_2D,
                                      cudaGraphicsRegisterFlagsSurfaceLoadStore));

    for (int frame = 0; glfwWindowShouldClose(window) == GLFW_FALSE; ++frame) {
        CHECK(cudaGraphicsMapResources(1, &resource));
        cudaResourceDesc source{};
        source.resType = cudaResourceTypeArray;
        CHECK(cudaGraphicsSubResourceGetMappedArray(&source.res.array.array, resource, 0, 0));
        cudaSurfaceObject_t surface = 0;
        CHECK(cudaCreateSurfaceObject(&surface, &source));
        const int blocks = (window_side + 15) / 16;
        paint<<<dim3(blocks, blocks), dim3(16, 16)>>>(surface, frame);
        CHECK(cudaDeviceSynchronize());
        CHECK(cudaDestroySurfaceObject(surface));
        CHECK(cudaGraphicsUnmapResources(1, &resource));
        draw_texture(texture);
        glfwSwapBuffers(window);
        glfwPollEvents();
    }

    CHECK(cudaGraphicsUnregisterResource(resource));
    glDeleteTextures(1, &texture);
    glfwTerminate();
}
