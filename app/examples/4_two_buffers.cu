// Stage 4 of the tutorial. Each step depends on the last, so the kernel reads one VBO and writes another.
// mote's frame stepper shows the lines under each comment that names a phase.
//
//   nvcc -O2 4_two_buffers.cu -o stage4 -lglfw -lGL
//
// With a number, as in `./stage4 1000`, it draws that many frames as fast as it can.
#define GL_GLEXT_PROTOTYPES  // declares all of OpenGL's functions, so that no loader is needed on Linux
#include <GLFW/glfw3.h>
#include <cuda_gl_interop.h>

#include <cstdio>
#include <cstdlib>
#include <utility>
#include <vector>

#define CHECK(call) check(call, __LINE__)

void check(cudaError_t error, int line) {
    if (error == cudaSuccess) return;
    std::fprintf(stderr, "line %d: %s\n", line, cudaGetErrorString(error));
    std::exit(1);
}

// Gives each point the x of a point before it, which turns the figure. A thread reads another thread's point.
__global__ void step(const float4* before, float4* after, int count) {
    const int i = int(blockIdx.x * blockDim.x + threadIdx.x);
    if (i >= count) return;
    const int other = (i + count - count / 2000) % count;
    after[i] = make_float4(before[other].x, before[i].y, 0, 1);
}

// Returns points along a thick, closed curve.
std::vector<float4> first_points(int count) {
    std::vector<float4> points;
    for (int i = 0; i < count; ++i) {
        const float along = 6.28319F * float(i) / float(count);
        points.push_back(make_float4(0.8F * sinf(3 * along) + 0.06F * sinf(float(i % 1009)),
                                     0.8F * sinf(4 * along) + 0.06F * sinf(float(i % 89)), 0, 1));
    }
    return points;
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
    const std::vector<float4> start = first_points(count);
    GLuint vbo[2];
    cudaGraphicsResource_t resource[2];
    glGenBuffers(2, vbo);
    for (int side = 0; side < 2; ++side) {
        glBindBuffer(GL_ARRAY_BUFFER, vbo[side]);
        glBufferData(GL_ARRAY_BUFFER, bytes, start.data(), GL_DYNAMIC_DRAW);
        // Register: tell CUDA about each VBO, once.
        CHECK(cudaGraphicsGLRegisterBuffer(&resource[side], vbo[side], cudaGraphicsRegisterFlagsNone));
    }
    int read = 0;  // the side that holds the newest points
    int write = 1;

    glfwSetTime(0);
    long frame = 0;
    for (; frame != last_frame && glfwWindowShouldClose(window) == GLFW_FALSE; ++frame) {
        float4* before = nullptr;
        float4* after = nullptr;
        size_t size = 0;

        // Map: hand both VBOs to CUDA, and ask where they are this time.
        CHECK(cudaGraphicsMapResources(2, resource));
        CHECK(cudaGraphicsResourceGetMappedPointer((void**)&before, &size, resource[read]));
        CHECK(cudaGraphicsResourceGetMappedPointer((void**)&after, &size, resource[write]));

        // Kernel: read one side, and write the other.
        step<<<(count + 255) / 256, 256>>>(before, after, count);
        CHECK(cudaGetLastError());

        // Unmap: hand them back to OpenGL.
        CHECK(cudaGraphicsUnmapResources(2, resource));

        // Swap: what was written is read next.
        std::swap(read, write);

        // Draw: show the newest points.
        draw_points(vbo[read], count);

        glfwSwapBuffers(window);
        glfwPollEvents();
    }
    glFinish();
    std::printf("%.2f ms a frame\n", 1000 * glfwGetTime() / double(frame));

    // Unregister: end the registrations, before the VBOs and the context.
    CHECK(cudaGraphicsUnregisterResource(resource[0]));
    CHECK(cudaGraphicsUnregisterResource(resource[1]));

    glDeleteBuffers(2, vbo);
    glfwTerminate();
}
