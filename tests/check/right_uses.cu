// Uses interop in ways that come close to breaking a rule, and break none. The checking layer must be silent.
#include "drawing.h"

__constant__ float height;

__global__ void fill(float4* points) {
    points[threadIdx.x] = make_float4(0, height, 0, 1);
}

struct Shared {
    explicit Shared(GLsizeiptr bytes = 1024) {
        glGenBuffers(1, &vbo);
        glBindBuffer(GL_ARRAY_BUFFER, vbo);
        glBufferData(GL_ARRAY_BUFFER, bytes, nullptr, GL_DYNAMIC_DRAW);
        CHECK(cudaGraphicsGLRegisterBuffer(&resource, vbo, 0));
    }
    Shared(const Shared&) = delete;
    Shared& operator=(const Shared&) = delete;
    ~Shared() {
        CHECK(cudaGraphicsUnregisterResource(resource));
        glDeleteBuffers(1, &vbo);
    }

    float4* map(cudaStream_t stream = nullptr) {
        float4* points = nullptr;
        size_t size = 0;
        CHECK(cudaGraphicsMapResources(1, &resource, stream));
        CHECK(cudaGraphicsResourceGetMappedPointer((void**)&points, &size, resource));
        return points;
    }
    void unmap(cudaStream_t stream = nullptr) { CHECK(cudaGraphicsUnmapResources(1, &resource, stream)); }

    GLuint vbo = 0;
    cudaGraphicsResource_t resource = nullptr;
};

void order_streams_in_every_way() {
    Shared shared;
    cudaStream_t blocking = nullptr;
    cudaStream_t apart = nullptr;
    cudaEvent_t event = nullptr;
    CHECK(cudaStreamCreate(&blocking));
    CHECK(cudaStreamCreateWithFlags(&apart, cudaStreamNonBlocking));
    CHECK(cudaEventCreate(&event));

    // The default stream and a blocking one wait for each other.
    fill<<<1, 8, 0, blocking>>>(shared.map());
    shared.unmap();
    fill<<<1, 8>>>(shared.map(blocking));
    shared.unmap(blocking);

    float4* points = shared.map();
    CHECK(cudaDeviceSynchronize());
    fill<<<1, 8, 0, apart>>>(points);
    CHECK(cudaEventRecord(event, apart));
    CHECK(cudaEventSynchronize(event));
    shared.unmap();

    // A blocking stream carries an event's order on to the default stream.
    points = shared.map(apart);
    fill<<<1, 8, 0, apart>>>(points);
    CHECK(cudaEventRecord(event, apart));
    CHECK(cudaStreamWaitEvent(blocking, event));
    shared.unmap();

    fill<<<1, 8, 0, apart>>>(shared.map(apart));
    while (cudaStreamQuery(apart) == cudaErrorNotReady) {
    }
    shared.unmap();
}

void draw_one_while_another_is_mapped() {
    const Shared drawn;
    Shared written;
    draw_points(written.vbo, 8);
    fill<<<1, 8>>>(written.map());
    draw_points(drawn.vbo, 8);
    written.unmap();
}

void register_often_for_good_reasons() {
    for (int resize = 1; resize < 6; ++resize) {
        Shared resized(1024L * resize);
        fill<<<1, 8>>>(resized.map());
        resized.unmap();
    }
    // Each of these buffers is filled once, and lives on.
    for (int mesh = 0; mesh < 6; ++mesh) {
        GLuint vbo = 0;
        cudaGraphicsResource_t resource = nullptr;
        glGenBuffers(1, &vbo);
        glBindBuffer(GL_ARRAY_BUFFER, vbo);
        glBufferData(GL_ARRAY_BUFFER, 1024, nullptr, GL_STATIC_DRAW);
        CHECK(cudaGraphicsGLRegisterBuffer(&resource, vbo, 0));
        CHECK(cudaGraphicsUnregisterResource(resource));
    }
}

int main() {
    GLFWwindow* window = open_window();
    prepare_drawing();
    const float half = 0.5F;
    CHECK(cudaMemcpyToSymbol(height, &half, sizeof half));
    static const Shared destroyed_at_exit;
    order_streams_in_every_way();
    draw_one_while_another_is_mapped();
    register_often_for_good_reasons();
    CHECK(cudaGetLastError());  // the layer has left no error of its own
    glfwSwapBuffers(window);
}
