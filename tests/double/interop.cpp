// This part of the CUDA double implements graphics interop over real OpenGL buffers, and the calls that
// describe the machine.
#include <GL/glew.h>

#include <cuda_gl_interop.h>
#include <sys/utsname.h>

#include <cstring>
#include <span>

#include <mote/interop/detail/external_buffer.hpp>

#include "double/state.hpp"

using namespace mote::test::fake;

// NOLINTBEGIN(readability-identifier-naming, readability-named-parameter,
// readability-inconsistent-declaration-parameter-name, bugprone-reserved-identifier)
struct cudaGraphicsResource {
    GLuint vbo = 0;
    int device = 0;
    bool mapped = false;
    std::vector<std::byte> bytes;
    GLuint texture = 0;  ///< Set instead of `vbo` if the resource is a texture.

    [[nodiscard]] bool exists() const {
        return (texture != 0 ? glIsTexture(texture) : glIsBuffer(vbo)) == GL_TRUE;
    }
};

namespace {

int display_device() {
    return state().persona == Persona::two_cards ? 1 : 0;
}

cudaError_t interop_error() {
    ++state().interop_attempts;
    switch (state().persona) {
        case Persona::wsl:
        case Persona::container: return fail(cudaErrorOperatingSystem);
        case Persona::hybrid_laptop: return fail(cudaErrorUnknown);
        default: return standing_error();
    }
}

GLsizeiptr size_of(const cudaGraphicsResource& resource) {
    return static_cast<GLsizeiptr>(resource.bytes.size());
}

}  // namespace

extern "C" {
const GLubyte* __real_glGetString(GLenum name);
int __real_uname(utsname* system);

const GLubyte* __wrap_glGetString(GLenum name) {
    const auto pick = [&](const char* vendor, const char* renderer) {
        return name == GL_VENDOR || name == GL_RENDERER
                   ? reinterpret_cast<const GLubyte*>(name == GL_VENDOR ? vendor : renderer)
                   : __real_glGetString(name);
    };
    switch (state().persona) {
        case Persona::wsl: return pick("Microsoft Corporation", "D3D12 (Pretend RTX)");
        case Persona::hybrid_laptop: return pick("Intel", "Mesa Intel(R) Graphics");
        case Persona::container: return pick("Mesa", "llvmpipe (pretend)");
        case Persona::two_cards:
        case Persona::lost_writes: return pick("NVIDIA Corporation", "Pretend T400/PCIe");
        default: return __real_glGetString(name);
    }
}

int __wrap_uname(utsname* system) {
    const int result = __real_uname(system);
    std::strncpy(system->release,
                 state().persona == Persona::wsl ? "5.15.0-microsoft-standard-WSL2" : "6.1.0",
                 sizeof system->release);
    return result;
}
}

// A persistently mapped buffer stands in for memory that both CUDA and OpenGL can reach.
mote::detail::ExternalBuffer mote::detail::make_external_buffer(std::size_t bytes, Caller caller) {
    if (state().persona == Persona::integrated)
        throw InteropError("import memory", "this driver cannot", caller);
    if (failure_is_due() || bytes > unallocated_bytes())
        throw AllocationError("share GPU memory", "the GPU is out of memory", caller);
    GlBuffer buffer("external", bytes, GlBuffer::Use::staging, caller);
    std::byte* address = buffer.map(caller);
    const auto lock = lock_state();
    state().blocks[address] = {bytes, cudaMemoryTypeDevice, 0, "its owner", thread_state().device};
    const auto release = [](const std::byte* memory) {
        const auto again = lock_state();
        state().blocks.erase(memory);
    };
    return {{address, release}, std::move(buffer)};
}

cudaError_t cudaGLGetDevices(unsigned* count, int* devices, unsigned, cudaGLDeviceList) {
    *count = 1;
    *devices = display_device();
    return interop_error();
}

cudaError_t cudaGraphicsGLRegisterBuffer(cudaGraphicsResource** out, GLuint vbo, unsigned) {
    if (const cudaError_t error = interop_error()) return error;
    if (glIsBuffer(vbo) == GL_FALSE) return misuse("registering what is not a buffer");
    if (failure_is_due()) return fail(cudaErrorMemoryAllocation);
    *out = track(new cudaGraphicsResource{vbo, thread_state().device});
    return cudaSuccess;
}

cudaError_t cudaGraphicsGLRegisterImage(cudaGraphicsResource** out, GLuint texture, GLenum, unsigned) {
    if (const cudaError_t error = interop_error()) return error;
    if (glIsTexture(texture) == GL_FALSE) return misuse("registering what is not a texture");
    if (failure_is_due()) return fail(cudaErrorMemoryAllocation);
    *out = track(new cudaGraphicsResource{.device = thread_state().device, .texture = texture});
    return cudaSuccess;
}

// The resource stands in for its array.
cudaError_t cudaGraphicsSubResourceGetMappedArray(cudaArray_t* array, cudaGraphicsResource_t resource,
                                                  unsigned, unsigned) {
    if (!resource->mapped) return misuse("asking for the array while unmapped");
    *array = reinterpret_cast<cudaArray_t>(resource);
    return cudaSuccess;
}

cudaError_t cudaMemcpy2DToArrayAsync(cudaArray_t array, size_t, size_t, const void* texels, size_t,
                                     size_t row_bytes, size_t rows, cudaMemcpyKind, cudaStream_t) {
    const GLuint texture = reinterpret_cast<cudaGraphicsResource*>(array)->texture;
    GLint format = 0;
    glGetTextureLevelParameteriv(texture, 0, GL_TEXTURE_INTERNAL_FORMAT, &format);
    const bool halves = format == GL_RGBA16F;
    glTextureSubImage2D(texture, 0, 0, 0, static_cast<GLsizei>(row_bytes / 8), static_cast<GLsizei>(rows),
                        halves ? GL_RGBA : GL_RG_INTEGER, halves ? GL_HALF_FLOAT : GL_UNSIGNED_INT, texels);
    return standing_error();
}

cudaError_t cudaGraphicsUnregisterResource(cudaGraphicsResource_t resource) {
    if (resource->mapped) return misuse("unregistering while mapped");
    if (!resource->exists()) return misuse("unregistering after the buffer or its context was gone");
    return destroy(resource, "cudaGraphicsUnregisterResource");
}

cudaError_t cudaGraphicsMapResources(int count, cudaGraphicsResource_t* resources, cudaStream_t) {
    if (failure_is_due()) return fail(cudaErrorMapBufferObjectFailed);
    if (const cudaError_t error = standing_error()) return error;
    for (cudaGraphicsResource* resource : std::span(resources, static_cast<size_t>(count))) {
        if (resource->mapped || !resource->exists()) return misuse("mapping twice, or without the context");
        resource->mapped = true;
        if (resource->texture != 0) continue;
        GLint64 size = 0;
        glGetNamedBufferParameteri64v(resource->vbo, GL_BUFFER_SIZE, &size);
        // The old bytes still exist while the new are allocated, so the address always changes.
        resource->bytes = std::vector<std::byte>(static_cast<size_t>(size));
        glGetNamedBufferSubData(resource->vbo, 0, size, resource->bytes.data());
        const auto lock = lock_state();
        state().blocks[resource->bytes.data()] = {resource->bytes.size(), cudaMemoryTypeDevice, 0,
                                                  "cudaGraphicsUnmapResources", resource->device};
    }
    return cudaSuccess;
}

cudaError_t cudaGraphicsResourceGetMappedPointer(void** address, size_t* bytes,
                                                 cudaGraphicsResource_t resource) {
    if (!resource->mapped) return misuse("asking for the address while unmapped");
    if (failure_is_due()) return fail(cudaErrorUnknown);
    *address = resource->bytes.data();
    *bytes = 0;  // the real runtime reports this for a buffer of 4 GiB
    return cudaSuccess;
}

cudaError_t cudaGraphicsUnmapResources(int count, cudaGraphicsResource_t* resources, cudaStream_t) {
    for (cudaGraphicsResource* resource : std::span(resources, static_cast<size_t>(count))) {
        if (!resource->mapped || !resource->exists())
            return misuse("unmapping twice, or without the context");
        resource->mapped = false;
        if (resource->texture != 0) continue;
        if (resource->device == display_device() && state().persona != Persona::lost_writes) {
            // Avoid glNamedBufferSubData, which the tests would count as an upload by mote.
            GLint bound = 0;
            glGetIntegerv(GL_COPY_WRITE_BUFFER_BINDING, &bound);
            glBindBuffer(GL_COPY_WRITE_BUFFER, resource->vbo);
            glBufferSubData(GL_COPY_WRITE_BUFFER, 0, size_of(*resource), resource->bytes.data());
            glBindBuffer(GL_COPY_WRITE_BUFFER, static_cast<GLuint>(bound));
        }
        std::memset(resource->bytes.data(), 0xDD, resource->bytes.size());
        const auto lock = lock_state();
        state().blocks.erase(resource->bytes.data());
    }
    return standing_error();
}
// NOLINTEND(readability-identifier-naming, readability-named-parameter,
// readability-inconsistent-declaration-parameter-name, bugprone-reserved-identifier)
