// The linker's --wrap sends CUDA calls here; OpenGL's come by way of GLEW's function pointers.
#include "support/spy.hpp"

#include <GL/glew.h>

#include <cuda_runtime_api.h>

#include <utility>

namespace {

// NOLINTBEGIN(cppcoreguidelines-avoid-non-const-global-variables)
mote::test::Calls unwatched;
mote::test::Calls* seen = &unwatched;
PFNGLNAMEDBUFFERSTORAGEPROC real_storage;
PFNGLTEXTURESTORAGE2DPROC real_texture_storage;
PFNGLNAMEDBUFFERSUBDATAPROC real_upload;
PFNGLCOPYNAMEDBUFFERSUBDATAPROC real_copy;
// NOLINTEND(cppcoreguidelines-avoid-non-const-global-variables)

cudaMemoryType type_of(const void* address) {
    cudaPointerAttributes attributes{};
    cudaPointerGetAttributes(&attributes, address);
    return attributes.type;
}

std::size_t& tally_for(const void* to, const void* from) {
    if (type_of(from) != cudaMemoryTypeDevice) return seen->other_cuda_copies;
    if (type_of(to) == cudaMemoryTypeDevice) return seen->device_to_device;
    return type_of(to) == cudaMemoryTypeHost ? seen->device_to_pinned : seen->device_to_pageable;
}

}  // namespace

// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming, bugprone-macro-parentheses)
#define WRAP(function, note, arguments, ...)                \
    extern "C" cudaError_t __real_##function(__VA_ARGS__);  \
    extern "C" cudaError_t __wrap_##function(__VA_ARGS__) { \
        if (seen != &unwatched) (note);                     \
        return __real_##function arguments;                 \
    }

WRAP(cudaMalloc, ++seen->allocations, (out, bytes), void** out, size_t bytes)
WRAP(cudaMallocManaged, ++seen->allocations, (out, bytes, flags), void** out, size_t bytes, unsigned flags)
WRAP(cudaHostAlloc, ++seen->allocations, (out, bytes, flags), void** out, size_t bytes, unsigned flags)
WRAP(cudaGraphicsMapResources, (++seen->maps, seen->mapped_resources += count), (count, resources, stream),
     int count, cudaGraphicsResource_t* resources, cudaStream_t stream)
WRAP(cudaGraphicsUnmapResources, ++seen->unmaps, (count, resources, stream), int count,
     cudaGraphicsResource_t* resources, cudaStream_t stream)
WRAP(cudaMemcpyAsync, tally_for(to, from) += bytes, (to, from, bytes, kind, stream), void* to,
     const void* from, size_t bytes, cudaMemcpyKind kind, cudaStream_t stream)
#if CUDART_VERSION >= 13000
WRAP(cudaMemPrefetchAsync, seen->migrated += bytes, (at, bytes, to, flags, stream), const void* at,
     size_t bytes, cudaMemLocation to, unsigned flags, cudaStream_t stream)
#else
WRAP(cudaMemPrefetchAsync, seen->migrated += bytes, (at, bytes, to, stream), const void* at, size_t bytes,
     int to, cudaStream_t stream)
#endif
// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming, bugprone-macro-parentheses)

namespace mote::test {

Spy::Spy() {
    seen = &calls_;
    real_storage = std::exchange(glNamedBufferStorage,
                                 [](GLuint name, GLsizeiptr bytes, const void* data, GLbitfield flags) {
                                     ++seen->allocations;
                                     real_storage(name, bytes, data, flags);
                                 });
    real_texture_storage = std::exchange(
        glTextureStorage2D, [](GLuint name, GLsizei levels, GLenum format, GLsizei width, GLsizei height) {
            ++seen->allocations;
            real_texture_storage(name, levels, format, width, height);
        });
    real_upload = std::exchange(glNamedBufferSubData,
                                [](GLuint name, GLintptr offset, GLsizeiptr bytes, const void* data) {
                                    seen->to_opengl += static_cast<std::size_t>(bytes);
                                    real_upload(name, offset, bytes, data);
                                });
    real_copy = std::exchange(glCopyNamedBufferSubData,
                              [](GLuint from, GLuint to, GLintptr at, GLintptr onto, GLsizeiptr bytes) {
                                  seen->to_opengl += static_cast<std::size_t>(bytes);
                                  real_copy(from, to, at, onto, bytes);
                              });
}

Spy::~Spy() {
    seen = &unwatched;
    glNamedBufferStorage = real_storage;
    glTextureStorage2D = real_texture_storage;
    glNamedBufferSubData = real_upload;
    glCopyNamedBufferSubData = real_copy;
}

}  // namespace mote::test
