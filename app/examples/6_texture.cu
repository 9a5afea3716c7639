// Stage 6 of the tutorial. The kernel paints the spiral into a texture, with a thread for each pixel.
//
//   nvcc -O2 6_texture.cu -o stage6 -lglfw -lGL
//
// With a number, as in `./stage6 1000`, it draws that many frames as fast as it can.
#define GL_GLEXT_PROTOTYPES  // declares all of OpenGL's functions, so that no loader is needed on Linux
#include <GLFW/glfw3.h>
#include <cuda_gl_interop.h>

#include <cstdio>
#include <cstdlib>

#define CHECK(call) check(call, __LINE__)

void check(cudaError_t error, int line) {
    if (error == cudaSuccess) return;
    std::fprintf(stderr, "line %d: %s\n", line, cudaGetErrorString(error));
    std::exit(1);
}

__global__ void paint(cudaSurfaceObject_t surface, int side, float time) {
    const int x = int(blockIdx.x * blockDim.x + threadIdx.x);
    const int y = int(blockIdx.y * blockDim.y + threadIdx.y);
    if (x >= side || y >= side) return;
    const float u = 2 * float(x) / float(side) - 1;
    const float v = 2 * float(y) / float(side) - 1;
    const float radius = hypotf(u, v);
    const float arm = 0.5F + 0.5F * cosf(3 * (atan2f(v, u) - 7 * radius + 0.4F * time));
    const float light = arm * fmaxf(1 - radius, 0);
    const uchar4 colour = make_uchar4((unsigned char)(255 * light * light), (unsigned char)(255 * light),
                                      (unsigned char)(255 * sqrtf(light)), 255);
    surf2Dwrite(colour, surface, x * int(sizeof colour), y);  // x counts bytes, and y counts rows
}

// Opens a window, and makes its OpenGL context current on this thread.
GLFWwindow* open_window() {
    glfwInit();
    glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, 3);
    glfwWindowHint(GLFW_CONTEXT_VERSION_MINOR, 3);
    glfwWindowHint(GLFW_OPENGL_PROFILE, GLFW_OPENGL_CORE_PROFILE);
    GLFWwindow* window = glfwCreateWindow(800, 800, "Interop", nullptr, nullptr);
    if (window == nullptr) {
        std::fprintf(stderr, "There is no display, or no OpenGL 3.3.\n");
        std::exit(1);
    }
    glfwMakeContextCurrent(window);
    return window;
}

int main(int argc, char** argv) {
    const long last_frame = argc > 1 ? std::strtol(argv[1], nullptr, 10) : -1;
    GLFWwindow* window = open_window();
    glfwSwapInterval(argc > 1 ? 0 : 1);

    const int side = 800;
    GLuint texture = 0;
    glGenTextures(1, &texture);
    glBindTexture(GL_TEXTURE_2D, texture);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, side, side, 0, GL_RGBA, GL_UNSIGNED_BYTE, nullptr);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);  // it has no mipmaps
    cudaGraphicsResource_t resource = nullptr;
    CHECK(cudaGraphicsGLRegisterImage(&resource, texture, GL_TEXTURE_2D,
                                      cudaGraphicsRegisterFlagsSurfaceLoadStore));

    // With the texture in a framebuffer, one call copies it to the window, and no shader is needed.
    GLuint framebuffer = 0;
    glGenFramebuffers(1, &framebuffer);
    glBindFramebuffer(GL_READ_FRAMEBUFFER, framebuffer);
    glFramebufferTexture2D(GL_READ_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, texture, 0);

    glfwSetTime(0);
    long frame = 0;
    for (; frame != last_frame && glfwWindowShouldClose(window) == GLFW_FALSE; ++frame) {
        CHECK(cudaGraphicsMapResources(1, &resource));
        cudaResourceDesc source{};
        source.resType = cudaResourceTypeArray;
        CHECK(cudaGraphicsSubResourceGetMappedArray(&source.res.array.array, resource, 0, 0));
        cudaSurfaceObject_t surface = 0;
        CHECK(cudaCreateSurfaceObject(&surface, &source));

        const dim3 blocks((side + 15) / 16, (side + 15) / 16);
        paint<<<blocks, dim3(16, 16)>>>(surface, side, float(glfwGetTime()));
        CHECK(cudaGetLastError());

        CHECK(cudaDeviceSynchronize());  // the surface must outlive the kernel
        CHECK(cudaDestroySurfaceObject(surface));
        CHECK(cudaGraphicsUnmapResources(1, &resource));

        glBlitFramebuffer(0, 0, side, side, 0, 0, side, side, GL_COLOR_BUFFER_BIT, GL_NEAREST);
        glfwSwapBuffers(window);
        glfwPollEvents();
    }
    glFinish();
    std::printf("%.2f ms a frame\n", 1000 * glfwGetTime() / double(frame));

    CHECK(cudaGraphicsUnregisterResource(resource));
    glDeleteFramebuffers(1, &framebuffer);
    glDeleteTextures(1, &texture);
    glfwTerminate();
}
