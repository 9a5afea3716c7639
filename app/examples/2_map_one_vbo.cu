// Stage 2 of the tutorial. The kernel writes into the VBO itself, so nothing is copied.
//
//   nvcc -O2 2_map_one_vbo.cu -o stage2 -lglfw -lGL
//
// With a number, as in `./stage2 1000`, it draws that many frames as fast as it can.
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

// Puts each point on a turning spiral. A thread writes its own point, and reads none.
__global__ void place(float4* points, int count, float time) {
    const int i = int(blockIdx.x * blockDim.x + threadIdx.x);
    if (i >= count) return;
    const float radius = 0.95F * float(i) / float(count);
    const float scatter = sinf(float(i % 1009)) * sinf(float(i % 997));
    const float angle = 2.0944F * float(i % 3) + 7 * radius + 0.9F * scatter - 0.4F * time;
    points[i] = make_float4(radius * cosf(angle), radius * sinf(angle), 0, 1);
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

void add_shader(GLuint program, GLenum kind, const char* source) {
    const GLuint shader = glCreateShader(kind);
    glShaderSource(shader, 1, &source, nullptr);
    glCompileShader(shader);
    glAttachShader(program, shader);
}

// Sets OpenGL up to draw faint points, whose light adds up.
void prepare_drawing() {
    const GLuint program = glCreateProgram();
    add_shader(program, GL_VERTEX_SHADER,
               "#version 330\nlayout(location = 0) in vec4 point; void main() { gl_Position = point; }");
    add_shader(program, GL_FRAGMENT_SHADER,
               "#version 330\nout vec4 colour; void main() { colour = vec4(0.03, 0.07, 0.16, 1); }");
    glLinkProgram(program);
    glUseProgram(program);
    GLuint vertex_array = 0;
    glGenVertexArrays(1, &vertex_array);
    glBindVertexArray(vertex_array);
    glEnableVertexAttribArray(0);
    glEnable(GL_BLEND);
    glBlendFunc(GL_ONE, GL_ONE);
}

void draw_points(GLuint vbo, int count) {
    glClear(GL_COLOR_BUFFER_BIT);
    glBindBuffer(GL_ARRAY_BUFFER, vbo);
    glVertexAttribPointer(0, 4, GL_FLOAT, GL_FALSE, 0, nullptr);  // reads from the VBO that is bound now
    glDrawArrays(GL_POINTS, 0, count);
}

int main(int argc, char** argv) {
    const long last_frame = argc > 1 ? std::strtol(argv[1], nullptr, 10) : -1;
    GLFWwindow* window = open_window();
    glfwSwapInterval(argc > 1 ? 0 : 1);
    prepare_drawing();

    const int count = 1000000;
    const GLsizeiptr bytes = count * sizeof(float4);
    GLuint vbo = 0;
    glGenBuffers(1, &vbo);
    glBindBuffer(GL_ARRAY_BUFFER, vbo);
    glBufferData(GL_ARRAY_BUFFER, bytes, nullptr, GL_DYNAMIC_DRAW);
    cudaGraphicsResource_t resource = nullptr;  // CUDA's handle for the VBO
    CHECK(cudaGraphicsGLRegisterBuffer(&resource, vbo, cudaGraphicsRegisterFlagsNone));

    glfwSetTime(0);
    long frame = 0;
    for (; frame != last_frame && glfwWindowShouldClose(window) == GLFW_FALSE; ++frame) {
        CHECK(cudaGraphicsMapResources(1, &resource));  // the VBO is CUDA's from here
        float4* points = nullptr;
        size_t size = 0;
        CHECK(cudaGraphicsResourceGetMappedPointer((void**)&points, &size, resource));
        place<<<(count + 255) / 256, 256>>>(points, count, float(glfwGetTime()));
        CHECK(cudaGetLastError());
        CHECK(cudaGraphicsUnmapResources(1, &resource));  // it is OpenGL's again, and `points` has ended

        draw_points(vbo, count);
        glfwSwapBuffers(window);
        glfwPollEvents();
    }
    glFinish();
    std::printf("%.2f ms a frame\n", 1000 * glfwGetTime() / double(frame));

    CHECK(cudaGraphicsUnregisterResource(resource));
    glDeleteBuffers(1, &vbo);
    glfwTerminate();
}
