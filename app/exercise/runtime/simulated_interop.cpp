// The simulated runtime's interop. A map copies a buffer or texture from OpenGL into simulated device memory,
// and the unmap copies it back.
#define GL_GLEXT_PROTOTYPES
#include <cuda_gl_interop.h>

#include <bit>
#include <span>

#include <mote/check/gl_state.hpp>
#include <mote/core/detail/text.hpp>

#include "exercise/runtime/faults.hpp"
#include "exercise/runtime/simulated_device.hpp"
#include "exercise/runtime/simulated_launch.hpp"

// These reach OpenGL past the checking layer, which must judge the student's calls alone.
// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming)
extern "C" decltype(glGetNamedBufferSubData) __real_glGetNamedBufferSubData;
extern "C" decltype(glNamedBufferSubData) __real_glNamedBufferSubData;
extern "C" decltype(glTextureSubImage2D) __real_glTextureSubImage2D;

struct cudaArray {
    cudaGraphicsResource* owner;
    char* texels;
};

struct cudaGraphicsResource {
    mote::check::GlName object;
    unsigned register_flags = 0;
    bool discards = false;
    bool is_read_only = false;
    std::size_t bytes = 0;
    // For a texture:
    int width = 0;
    int height = 0;
    GLenum component_type = GL_UNSIGNED_BYTE;

    bool is_mapped = false;
    /// The maps take turns with these two, since a real map may give a new address too.
    std::array<cudaArray, 2> copies{};
    std::size_t map_count = 0;

    cudaArray& copy() { return copies.at(map_count % 2); }
    [[nodiscard]] bool is_texture() const { return width > 0; }
};
// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming)

namespace mote::simulated {
namespace {

using Resource = cudaGraphicsResource;

std::set<Resource*>& registered() {
    static auto& all = *new std::set<Resource*>;
    return all;
}

cudaError_t add(Resource** handle, const Resource& wanted) {
    auto* resource = new Resource(wanted);  // it is never freed, so that a stale pointer into it does no harm
    resource->discards = (wanted.register_flags & cudaGraphicsRegisterFlagsWriteDiscard) != 0;
    resource->is_read_only = (wanted.register_flags & cudaGraphicsRegisterFlagsReadOnly) != 0;
    for (cudaArray& copy : resource->copies) {
        copy = {resource, device().memory.allocate(wanted.bytes)};
        if (copy.texels == nullptr)
            return fail(cudaErrorMemoryAllocation, "The simulated device allocates at most 1 GiB.");
    }
    registered().insert(*handle = resource);
    return cudaSuccess;
}

/// Moves a resource's bytes between OpenGL and its present copy, unless OpenGL has lost its storage.
void transfer(Resource& resource, bool is_to_opengl) {
    const GLuint name = resource.object.name;
    char* bytes = resource.copy().texels;
    const DeviceMemory::Access access;
    if (!is_to_opengl && resource.discards) {
        std::fill_n(bytes, resource.bytes, '\xff');
    } else if (!resource.is_texture()) {
        if (glIsBuffer(name) == GL_FALSE || check::size_of(resource.object) != resource.bytes) return;
        const auto size = static_cast<GLsizeiptr>(resource.bytes);
        is_to_opengl ? __real_glNamedBufferSubData(name, 0, size, bytes)
                     : __real_glGetNamedBufferSubData(name, 0, size, bytes);
        glFinish();
    } else if (glIsTexture(name) == GL_TRUE &&
               check::size_of(resource.object) ==
                   std::size_t(resource.width) * std::size_t(resource.height)) {
        is_to_opengl ? __real_glTextureSubImage2D(name, 0, 0, 0, resource.width, resource.height, GL_RGBA,
                                                  resource.component_type, bytes)
                     : glGetTextureImage(name, 0, GL_RGBA, resource.component_type,
                                         static_cast<GLsizei>(resource.bytes), bytes);
        glFinish();
    }
}

/// Whether the present copy differs from what OpenGL has. It is OpenGL's again afterwards.
bool was_written(Resource& resource) {
    const auto contents = [&] {
        const DeviceMemory::Access access;
        return std::string(resource.copy().texels, resource.bytes);
    };
    const std::string at_unmap = contents();
    transfer(resource, false);
    return contents() != at_unmap;
}

cudaError_t set_mapped(int count, Resource** resources, bool is_mapped) {
    if (count < 1 || resources == nullptr)
        return fail(cudaErrorInvalidValue, "The call is given no resources.");
    if (!check::has_current_context()) return fail(cudaErrorInvalidGraphicsContext);
    for (Resource* resource : std::span(resources, static_cast<std::size_t>(count))) {
        if (!registered().contains(resource)) return fail(cudaErrorInvalidResourceHandle);
        if (resource->is_mapped == is_mapped)
            return fail(is_mapped ? cudaErrorAlreadyMapped : cudaErrorNotMapped);
        resource->is_mapped = is_mapped;
        device().unready_queries = 3;
        if (is_mapped) ++resource->map_count;
        if (is_mapped || !resource->is_read_only) {
            transfer(*resource, !is_mapped);
        } else if (was_written(*resource)) {
            exercise::report_fault("cuda-error",
                                   "CUDA has written to a resource that it was told is read-only.");
        }
    }
    return cudaSuccess;
}

}  // namespace

bool is_mapped_address(const void* address) {
    return std::ranges::any_of(registered(), [&](const Resource* resource) {
        return std::ranges::count(resource->copies, address, &cudaArray::texels) > 0;
    });
}

void* texel_of(cudaSurfaceObject_t surface, int x_in_bytes, int y, std::size_t bytes) {
    const auto* array = std::bit_cast<const cudaArray*>(surface);
    if (array == nullptr)
        exercise::end_with_fault("cuda-error", "A kernel is given a surface that was never created.");
    const std::size_t row = array->owner->bytes / static_cast<std::size_t>(array->owner->height);
    const auto x = static_cast<std::size_t>(x_in_bytes);
    if (x_in_bytes < 0 || x + bytes > row || x % bytes != 0 || y < 0 || y >= array->owner->height)
        exercise::end_with_fault("crash", "A kernel writes outside its surface, or between two pixels.");
    device().is_surface_in_use = true;
    return array->texels + (row * static_cast<std::size_t>(y)) + x;
}

// NOLINTBEGIN(readability-identifier-naming, readability-inconsistent-declaration-parameter-name)
extern "C" {

cudaError_t cudaGLGetDevices(unsigned* count, int* devices, unsigned /*room*/, cudaGLDeviceList /*which*/) {
    if (!check::has_current_context())
        return fail(cudaErrorInvalidGraphicsContext,
                    "cudaGLGetDevices is called with no current OpenGL context.");
    *count = 1;
    *devices = 0;
    return cudaSuccess;
}

cudaError_t cudaGraphicsGLRegisterBuffer(Resource** resource, GLuint buffer, unsigned flags) {
    if (!check::has_current_context()) return fail(cudaErrorInvalidGraphicsContext);
    const check::GlName object{check::GlName::Kind::buffer, buffer};
    if (glIsBuffer(buffer) == GL_FALSE || check::size_of(object) == 0)
        return fail(cudaErrorInvalidValue,
                    detail::text("Buffer ", buffer, " cannot be registered, since it has no storage."));
    return add(resource, {.object = object, .register_flags = flags, .bytes = check::size_of(object)});
}

cudaError_t cudaGraphicsGLRegisterImage(Resource** resource, GLuint image, GLenum target, unsigned flags) {
    if (!check::has_current_context()) return fail(cudaErrorInvalidGraphicsContext);
    Resource wanted{.object = {check::GlName::Kind::texture, image}, .register_flags = flags};
    if (target != GL_TEXTURE_2D || glIsTexture(image) == GL_FALSE || check::size_of(wanted.object) == 0)
        return fail(cudaErrorInvalidValue,
                    detail::text("Texture ", image,
                                 " cannot be registered, since it is no GL_TEXTURE_2D with storage."));
    GLint format = 0;
    glGetTextureLevelParameteriv(image, 0, GL_TEXTURE_INTERNAL_FORMAT, &format);
    glGetTextureLevelParameteriv(image, 0, GL_TEXTURE_WIDTH, &wanted.width);
    glGetTextureLevelParameteriv(image, 0, GL_TEXTURE_HEIGHT, &wanted.height);
    if (format != GL_RGBA8 && format != GL_RGBA && format != GL_RGBA32F)
        return fail(cudaErrorNotSupported,
                    "The simulated runtime registers only textures of GL_RGBA8 or GL_RGBA32F.");
    if (format == GL_RGBA32F) wanted.component_type = GL_FLOAT;
    wanted.bytes = check::size_of(wanted.object) * (format == GL_RGBA32F ? 16 : 4);
    return add(resource, wanted);
}

cudaError_t cudaGraphicsUnregisterResource(Resource* resource) {
    return registered().erase(resource) == 1 ? cudaSuccess : fail(cudaErrorInvalidResourceHandle);
}

cudaError_t cudaGraphicsResourceSetMapFlags(Resource* resource, unsigned flags) {
    if (!registered().contains(resource) || resource->is_mapped)
        return fail(cudaErrorInvalidResourceHandle,
                    "Map flags are set for a resource that is mapped, or not registered.");
    resource->discards = flags == cudaGraphicsMapFlagsWriteDiscard;
    resource->is_read_only = flags == cudaGraphicsMapFlagsReadOnly;
    return cudaSuccess;
}

cudaError_t cudaGraphicsMapResources(int count, Resource** resources, cudaStream_t /*stream*/) {
    return set_mapped(count, resources, true);
}

cudaError_t cudaGraphicsUnmapResources(int count, Resource** resources, cudaStream_t /*stream*/) {
    return set_mapped(count, resources, false);
}

cudaError_t cudaGraphicsResourceGetMappedPointer(void** pointer, std::size_t* bytes, Resource* resource) {
    if (!registered().contains(resource) || !resource->is_mapped) return fail(cudaErrorNotMapped);
    if (resource->is_texture())
        return fail(cudaErrorNotMappedAsPointer, "A pointer is asked of a texture, which has none.");
    if (pointer == nullptr)
        return fail(cudaErrorInvalidValue, "The call is given null as the place for the pointer.");
    *pointer = resource->copy().texels;
    if (bytes != nullptr) *bytes = resource->bytes;
    return cudaSuccess;
}

cudaError_t cudaGraphicsSubResourceGetMappedArray(cudaArray_t* array, Resource* resource, unsigned layer,
                                                  unsigned level) {
    if (!registered().contains(resource) || !resource->is_mapped) return fail(cudaErrorNotMapped);
    if (!resource->is_texture() || layer != 0 || level != 0)
        return fail(cudaErrorNotMappedAsArray,
                    "An array is asked of a buffer, or of a layer or level that the texture lacks.");
    *array = &resource->copy();
    return cudaSuccess;
}

cudaError_t cudaCreateSurfaceObject(cudaSurfaceObject_t* surface, const cudaResourceDesc* source) {
    if (source->resType != cudaResourceTypeArray || source->res.array.array == nullptr)
        return fail(cudaErrorInvalidValue, "A surface is made of something that is no array.");
    if ((source->res.array.array->owner->register_flags & cudaGraphicsRegisterFlagsSurfaceLoadStore) == 0)
        return fail(cudaErrorInvalidValue,
                    "A surface is made of a texture whose registration does not allow that.");
    if (++device().surface_count > 8)
        exercise::report_fault("leak", "Surfaces are made again and again, and never destroyed.");
    *surface = std::bit_cast<cudaSurfaceObject_t>(source->res.array.array);
    return cudaSuccess;
}

cudaError_t cudaDestroySurfaceObject(cudaSurfaceObject_t /*surface*/) {
    --device().surface_count;
    // One of several surfaces may well be finished with, so only the last is judged.
    if (device().is_surface_in_use && device().surface_count == 0)
        exercise::report_fault("cuda-error", "A surface is destroyed while its kernel may still be running.");
    return cudaSuccess;
}

cudaError_t cudaMemcpy2DToArray(cudaArray_t to, std::size_t left, std::size_t top, const void* from,
                                std::size_t pitch, std::size_t width, std::size_t height,
                                cudaMemcpyKind /*kind*/) {
    const auto rows = static_cast<std::size_t>(to->owner->height);
    const std::size_t row_bytes = to->owner->bytes / rows;
    if (left + width > row_bytes || top + height > rows || pitch < width)
        return fail(cudaErrorInvalidValue, "A copy does not fit into its array.");
    const DeviceMemory::Access access;
    for (std::size_t row = 0; row < height; ++row)
        std::copy_n(static_cast<const char*>(from) + (row * pitch), width,
                    to->texels + ((top + row) * row_bytes) + left);
    return cudaSuccess;
}

cudaError_t cudaMemcpy2DToArrayAsync(cudaArray_t to, std::size_t left, std::size_t top, const void* from,
                                     std::size_t pitch, std::size_t width, std::size_t height,
                                     cudaMemcpyKind kind, cudaStream_t /*stream*/) {
    return cudaMemcpy2DToArray(to, left, top, from, pitch, width, height, kind);
}
}
// NOLINTEND(readability-identifier-naming, readability-inconsistent-declaration-parameter-name)

}  // namespace mote::simulated
