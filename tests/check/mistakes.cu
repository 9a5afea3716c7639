// Breaks each rule of interop in turn. A line that the checking layer must report names the rule after
// "breaks". No kernel touches memory, so this is safe on a real GPU.
#include <thread>

#include "drawing.h"

struct Arguments {
    int count;
    float4* points;
};

__global__ void ignore(const float4* /*points*/) {}
__global__ void ignore_struct(Arguments /*arguments*/) {}
__global__ void ignore_surface(cudaSurfaceObject_t /*surface*/) {}

GLuint make_vbo() {
    GLuint vbo = 0;
    glGenBuffers(1, &vbo);
    glBindBuffer(GL_ARRAY_BUFFER, vbo);
    glBufferData(GL_ARRAY_BUFFER, 1024, nullptr, GL_DYNAMIC_DRAW);
    return vbo;
}

float4* pointer_of(cudaGraphicsResource_t resource) {
    float4* points = nullptr;
    size_t size = 0;
    cudaGraphicsResourceGetMappedPointer((void**)&points, &size, resource);
    return points;
}

void use_while_mapped(GLuint vbo, cudaGraphicsResource_t resource) {
    const float4 point{};
    const auto found_by_name = (PFNGLNAMEDBUFFERSUBDATAPROC)glfwGetProcAddress("glNamedBufferSubData");
    cudaGraphicsMapResources(1, &resource);
    draw_points(vbo, 4);                                        // breaks used-while-mapped
    glBufferSubData(GL_ARRAY_BUFFER, 0, sizeof point, &point);  // breaks used-while-mapped
    found_by_name(vbo, 0, sizeof point, &point);                // breaks used-while-mapped
    cudaGraphicsMapResources(1, &resource);                     // breaks mapped-twice
    cudaGraphicsUnmapResources(1, &resource);
    cudaGraphicsUnmapResources(1, &resource);  // breaks not-mapped
    cudaGetLastError();
}

void keep_a_pointer(cudaGraphicsResource_t resource) {
    cudaGraphicsMapResources(1, &resource);
    float4* points = pointer_of(resource);
    cudaGraphicsUnmapResources(1, &resource);
    for (int repeat = 0; repeat < 3; ++repeat) {
        ignore<<<1, 1>>>(points);  // breaks stale-pointer
    }
    ignore_struct<<<1, 1>>>(Arguments{1, points + 5});  // breaks stale-pointer
    cudaGraphicsMapResources(1, &resource);
    ignore<<<1, 1>>>(points);  // breaks stale-pointer
    cudaGraphicsUnmapResources(1, &resource);
}

void mix_streams(cudaGraphicsResource_t resource) {
    cudaStream_t first = nullptr;
    cudaStream_t second = nullptr;
    cudaStream_t apart = nullptr;
    cudaStreamCreate(&first);
    cudaStreamCreate(&second);
    cudaStreamCreateWithFlags(&apart, cudaStreamNonBlocking);

    cudaGraphicsMapResources(1, &resource);
    ignore<<<1, 1, 0, apart>>>(pointer_of(resource));  // breaks unordered-stream
    cudaStreamSynchronize(apart);
    cudaGraphicsUnmapResources(1, &resource);

    cudaGraphicsMapResources(1, &resource, first);
    cudaStreamSynchronize(first);
    cudaMemsetAsync(pointer_of(resource), 0, 16, second);  // breaks unordered-stream
    cudaGraphicsUnmapResources(1, &resource, first);
    cudaDeviceSynchronize();
}

void misuse_a_texture() {
    GLuint texture = 0;
    glGenTextures(1, &texture);
    glBindTexture(GL_TEXTURE_2D, texture);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, 8, 8, 0, GL_RGBA, GL_UNSIGNED_BYTE, nullptr);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    const GLuint program = glCreateProgram();
    add_shader(program, GL_VERTEX_SHADER, "#version 330\nvoid main() { gl_Position = vec4(0, 0, 0, 1); }");
    add_shader(program, GL_FRAGMENT_SHADER,
               "#version 330\nuniform sampler2D t; out vec4 c; void main() { c = texture(t, vec2(0)); }");
    glLinkProgram(program);
    glUseProgram(program);

    cudaGraphicsResource_t resource = nullptr;
    cudaGraphicsGLRegisterImage(&resource, texture, GL_TEXTURE_2D, cudaGraphicsRegisterFlagsSurfaceLoadStore);
    cudaGraphicsMapResources(1, &resource);
    cudaResourceDesc source{};
    cudaGraphicsSubResourceGetMappedArray(&source.res.array.array, resource, 0, 0);
    cudaSurfaceObject_t surface = 0;
    cudaCreateSurfaceObject(&surface, &source);
    glDrawArrays(GL_POINTS, 0, 1);  // breaks used-while-mapped
    draw_texture(texture);          // breaks used-while-mapped
    cudaGraphicsUnmapResources(1, &resource);
    ignore_surface<<<1, 1>>>(surface);  // breaks stale-pointer
    cudaDeviceSynchronize();
    cudaDestroySurfaceObject(surface);
    cudaGraphicsUnregisterResource(resource);
}

void misuse_registrations() {
    cudaGraphicsResource_t resource = nullptr;
    const GLuint vbo = make_vbo();
    for (int frame = 0; frame < 5; ++frame) {
        cudaGraphicsGLRegisterBuffer(&resource, vbo, 0);  // breaks registered-every-frame
        cudaGraphicsMapResources(1, &resource);
        cudaGraphicsUnmapResources(1, &resource);
        cudaGraphicsUnregisterResource(resource);
    }
    cudaGraphicsResource_t never_registered = nullptr;
    cudaGraphicsMapResources(1, &never_registered);  // breaks not-registered

    cudaGraphicsGLRegisterBuffer(&resource, vbo, 0);
    glBufferData(GL_ARRAY_BUFFER, 2048, nullptr, GL_DYNAMIC_DRAW);  // breaks resized-while-registered
    glDeleteBuffers(1, &vbo);                                       // breaks deleted-while-registered
    cudaGraphicsUnregisterResource(resource);

    cudaGraphicsGLRegisterBuffer(&resource, make_vbo(), 0);
    cudaGraphicsMapResources(1, &resource);
    cudaGraphicsUnregisterResource(resource);  // breaks tear-down-order

    const GLuint other = make_vbo();
    std::thread([&] {
        cudaGraphicsGLRegisterBuffer(&resource, other, 0);  // breaks no-context
    }).join();
    cudaGraphicsGLRegisterBuffer(&resource, make_vbo(), 0);  // breaks leak
}

int main() {
    GLFWwindow* window = open_window();
    prepare_drawing();
    const GLuint vbo = make_vbo();
    cudaGraphicsResource_t resource = nullptr;
    cudaGraphicsGLRegisterBuffer(&resource, vbo, 0);
    use_while_mapped(vbo, resource);
    keep_a_pointer(resource);
    mix_streams(resource);
    misuse_a_texture();
    misuse_registrations();
    glfwSwapBuffers(window);
    glfwMakeContextCurrent(nullptr);
    cudaGraphicsUnregisterResource(resource);  // breaks tear-down-order
}
