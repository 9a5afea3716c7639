// Wraps the cudaGraphics functions.
#include <cuda_gl_interop.h>

#include <algorithm>

#include <mote/check/wrap.hpp>

namespace mote::check {
namespace {

Tracker::Resources listed(int count, const cudaGraphicsResource_t* resources) {
    return {resources, resources != nullptr ? static_cast<std::size_t>(std::max(count, 0)) : 0};
}

}  // namespace

// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming)

MOTE_WRAP(cudaError_t, cudaGraphicsGLRegisterBuffer, cudaGraphicsResource_t* resource, GLuint buffer,
          unsigned flags) {
    const Call call = MOTE_CALL;
    const GlName object{GlName::Kind::buffer, buffer};
    locked_tracker()->before_register(call, object);
    const cudaError_t error = __real_cudaGraphicsGLRegisterBuffer(resource, buffer, flags);
    if (error == cudaSuccess) locked_tracker()->registered(call, *resource, object);
    return error;
}

MOTE_WRAP(cudaError_t, cudaGraphicsGLRegisterImage, cudaGraphicsResource_t* resource, GLuint image,
          GLenum target, unsigned flags) {
    const Call call = MOTE_CALL;
    const GlName object{target == GL_RENDERBUFFER ? GlName::Kind::renderbuffer : GlName::Kind::texture,
                        image};
    locked_tracker()->before_register(call, object);
    const cudaError_t error = __real_cudaGraphicsGLRegisterImage(resource, image, target, flags);
    if (error == cudaSuccess) locked_tracker()->registered(call, *resource, object);
    return error;
}

MOTE_WRAP(cudaError_t, cudaGraphicsUnregisterResource, cudaGraphicsResource_t resource) {
    locked_tracker()->before_unregister(MOTE_CALL, resource);
    return __real_cudaGraphicsUnregisterResource(resource);
}

MOTE_WRAP(cudaError_t, cudaGraphicsMapResources, int count, cudaGraphicsResource_t* resources,
          cudaStream_t stream) {
    const Call call = MOTE_CALL;
    locked_tracker()->before_map(call, listed(count, resources));
    const cudaError_t error = __real_cudaGraphicsMapResources(count, resources, stream);
    if (error == cudaSuccess) locked_tracker()->mapped(call, listed(count, resources), stream);
    return error;
}

MOTE_WRAP(cudaError_t, cudaGraphicsUnmapResources, int count, cudaGraphicsResource_t* resources,
          cudaStream_t stream) {
    locked_tracker()->before_unmap(MOTE_CALL, listed(count, resources), stream);
    return __real_cudaGraphicsUnmapResources(count, resources, stream);
}

MOTE_WRAP(cudaError_t, cudaGraphicsResourceGetMappedPointer, void** pointer, std::size_t* bytes,
          cudaGraphicsResource_t resource) {
    locked_tracker()->before_asking_address(MOTE_CALL, resource);
    const cudaError_t error = __real_cudaGraphicsResourceGetMappedPointer(pointer, bytes, resource);
    if (error == cudaSuccess && pointer != nullptr) locked_tracker()->gave_address(resource, *pointer);
    return error;
}

MOTE_WRAP(cudaError_t, cudaGraphicsSubResourceGetMappedArray, cudaArray_t* array,
          cudaGraphicsResource_t resource, unsigned layer, unsigned level) {
    locked_tracker()->before_asking_address(MOTE_CALL, resource);
    const cudaError_t error = __real_cudaGraphicsSubResourceGetMappedArray(array, resource, layer, level);
    if (error == cudaSuccess) locked_tracker()->gave_address(resource, *array);
    return error;
}

// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming)

}  // namespace mote::check
