// Stage 5 of the tutorial. Two streams each move half of the points, and events tie the second stream to the
// map and the unmap.
//
//   nvcc -O2 5_streams.cu -o stage5 -lglfw -lGL
//
// With a number, as in `./stage5 1000`, it draws that many frames as fast as it can.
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
__global__ void step(const float4* before, float4* after, int count, int first, int end) {
    const int i = first + int(blockIdx.x * blockDim.x + threadIdx.x);
    if (i >= end) return;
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
        CHECK(cudaGraphicsGLRegisterBuffer(&resource[side], vbo[side], cudaGraphicsRegisterFlagsNone));
    }
    int read = 0;  // the side that holds the newest points
    int write = 1;

    cudaStream_t main_stream = nullptr;
    cudaStream_t side_stream = nullptr;
    CHECK(cudaStreamCreateWithFlags(&main_stream, cudaStreamNonBlocking));
    CHECK(cudaStreamCreateWithFlags(&side_stream, cudaStreamNonBlocking));
    cudaEvent_t mapped = nullptr;
    cudaEvent_t side_done = nullptr;
    CHECK(cudaEventCreateWithFlags(&mapped, cudaEventDisableTiming));
    CHECK(cudaEventCreateWithFlags(&side_done, cudaEventDisableTiming));

    glfwSetTime(0);
    long frame = 0;
    for (; frame != last_frame && glfwWindowShouldClose(window) == GLFW_FALSE; ++frame) {
        float4* before = nullptr;
        float4* after = nullptr;
        size_t size = 0;
        CHECK(cudaGraphicsMapResources(2, resource, main_stream));
        CHECK(cudaGraphicsResourceGetMappedPointer((void**)&before, &size, resource[read]));
        CHECK(cudaGraphicsResourceGetMappedPointer((void**)&after, &size, resource[write]));

        // The map orders only main_stream, so side_stream must be told to wait for it.
        CHECK(cudaEventRecord(mapped, main_stream));
        CHECK(cudaStreamWaitEvent(side_stream, mapped));

        const int half = count / 2;
        step<<<(half + 255) / 256, 256, 0, main_stream>>>(before, after, count, 0, half);
        step<<<(count - half + 255) / 256, 256, 0, side_stream>>>(before, after, count, half, count);
        CHECK(cudaGetLastError());

        // The unmap waits only for main_stream, so main_stream must wait for side_stream.
        CHECK(cudaEventRecord(side_done, side_stream));
        CHECK(cudaStreamWaitEvent(main_stream, side_done));
        CHECK(cudaGraphicsUnmapResources(2, resource, main_stream));

        std::swap(read, write);
        draw_points(vbo[read], count);
        glfwSwapBuffers(window);
        glfwPollEvents();
    }
    glFinish();
    std::printf("%.2f ms a frame\n", 1000 * glfwGetTime() / double(frame));

    CHECK(cudaGraphicsUnregisterResource(resource[0]));
    CHECK(cudaGraphicsUnregisterResource(resource[1]));
    CHECK(cudaEventDestroy(mapped));
    CHECK(cudaEventDestroy(side_done));
    CHECK(cudaStreamDestroy(main_stream));
    CHECK(cudaStreamDestroy(side_stream));
    glDeleteBuffers(2, vbo);
    glfwTerminate();
}
