// Stage 7 of the tutorial. CUDA allocates the memory and OpenGL imports it, so nothing is registered or
// mapped. The program must then keep the two apart by itself.
//
//   nvcc -O2 7_external_memory.cu -o stage7 -lglfw -lGL -lcuda
//
// With a number, as in `./stage7 1000`, it draws that many frames as fast as it can.
#define GL_GLEXT_PROTOTYPES  // declares all of OpenGL's functions, so that no loader is needed on Linux
#include <GLFW/glfw3.h>
#include <cuda.h>
#include <cuda_gl_interop.h>

#include <cstdio>
#include <cstdlib>

#define CHECK(call) check(call, __LINE__)

void check(cudaError_t error, int line) {
    if (error == cudaSuccess) return;
    std::fprintf(stderr, "line %d: %s\n", line, cudaGetErrorString(error));
    std::exit(1);
}

void check(CUresult error, int line) {
    if (error == CUDA_SUCCESS) return;
    const char* text = "unknown error";
    cuGetErrorString(error, &text);
    std::fprintf(stderr, "line %d: %s\n", line, text);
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

struct ExportedMemory {
    CUmemGenericAllocationHandle handle = 0;
    CUdeviceptr address = 0;
    size_t size = 0;
    int descriptor = -1;  // a file descriptor, by which another API can take the memory
};

// Allocates device memory with the driver's own calls, since what cudaMalloc gives cannot be exported.
ExportedMemory allocate_and_export(size_t bytes) {
    int device = 0;
    unsigned device_count = 0;
    CHECK(cudaGLGetDevices(&device_count, &device, 1, cudaGLDeviceListAll));  // the card that OpenGL is on
    CHECK(cudaSetDevice(device));

    CUmemAllocationProp kind{};
    kind.type = CU_MEM_ALLOCATION_TYPE_PINNED;
    kind.requestedHandleTypes = CU_MEM_HANDLE_TYPE_POSIX_FILE_DESCRIPTOR;
    kind.location.type = CU_MEM_LOCATION_TYPE_DEVICE;
    kind.location.id = device;
    size_t unit = 0;
    CHECK(cuMemGetAllocationGranularity(&unit, &kind, CU_MEM_ALLOC_GRANULARITY_MINIMUM));

    ExportedMemory memory;
    memory.size = (bytes + unit - 1) / unit * unit;
    CHECK(cuMemCreate(&memory.handle, memory.size, &kind, 0));
    CHECK(cuMemAddressReserve(&memory.address, memory.size, 0, 0, 0));
    CHECK(cuMemMap(memory.address, memory.size, 0, memory.handle, 0));
    const CUmemAccessDesc access{kind.location, CU_MEM_ACCESS_FLAGS_PROT_READWRITE};
    CHECK(cuMemSetAccess(memory.address, memory.size, &access, 1));
    CHECK(cuMemExportToShareableHandle(&memory.descriptor, memory.handle,
                                       CU_MEM_HANDLE_TYPE_POSIX_FILE_DESCRIPTOR, 0));
    return memory;
}

int main(int argc, char** argv) {
    const long last_frame = argc > 1 ? std::strtol(argv[1], nullptr, 10) : -1;
    GLFWwindow* window = open_window();
    glfwSwapInterval(argc > 1 ? 0 : 1);
    prepare_drawing();

    const int count = 1000000;
    const GLsizeiptr bytes = count * sizeof(float4);
    if (glfwExtensionSupported("GL_EXT_memory_object_fd") == GLFW_FALSE) {
        std::fprintf(stderr, "This OpenGL cannot import memory.\n");
        return 1;
    }
    // An extension's functions are found by name.
    const auto create_objects =
        (PFNGLCREATEMEMORYOBJECTSEXTPROC)glfwGetProcAddress("glCreateMemoryObjectsEXT");
    const auto import_memory = (PFNGLIMPORTMEMORYFDEXTPROC)glfwGetProcAddress("glImportMemoryFdEXT");
    const auto use_as_storage = (PFNGLBUFFERSTORAGEMEMEXTPROC)glfwGetProcAddress("glBufferStorageMemEXT");
    const auto delete_objects =
        (PFNGLDELETEMEMORYOBJECTSEXTPROC)glfwGetProcAddress("glDeleteMemoryObjectsEXT");

    const ExportedMemory memory = allocate_and_export(bytes);
    GLuint memory_object = 0;
    create_objects(1, &memory_object);
    import_memory(memory_object, memory.size, GL_HANDLE_TYPE_OPAQUE_FD_EXT, memory.descriptor);  // closes it
    GLuint vbo = 0;
    glGenBuffers(1, &vbo);
    glBindBuffer(GL_ARRAY_BUFFER, vbo);
    use_as_storage(GL_ARRAY_BUFFER, bytes, memory_object, 0);
    if (glGetError() != GL_NO_ERROR) {
        std::fprintf(stderr, "OpenGL refused CUDA's memory.\n");
        return 1;
    }
    auto* points = (float4*)memory.address;  // this pointer is good for as long as the memory lives

    glfwSetTime(0);
    long frame = 0;
    for (; frame != last_frame && glfwWindowShouldClose(window) == GLFW_FALSE; ++frame) {
        glFinish();  // in place of the map: OpenGL has finished with the last frame
        place<<<(count + 255) / 256, 256>>>(points, count, float(glfwGetTime()));
        CHECK(cudaGetLastError());
        CHECK(cudaDeviceSynchronize());  // in place of the unmap: the kernel has finished

        draw_points(vbo, count);
        glfwSwapBuffers(window);
        glfwPollEvents();
    }
    glFinish();
    std::printf("%.2f ms a frame\n", 1000 * glfwGetTime() / double(frame));

    glDeleteBuffers(1, &vbo);
    delete_objects(1, &memory_object);
    glFinish();  // OpenGL has let go of the memory before CUDA frees it
    CHECK(cuMemUnmap(memory.address, memory.size));
    CHECK(cuMemAddressFree(memory.address, memory.size));
    CHECK(cuMemRelease(memory.handle));
    glfwTerminate();
}
