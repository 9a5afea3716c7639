#include <GL/glew.h>

#include <cuda_gl_interop.h>

#include <mote/core/detail/text.hpp>
#include <mote/core/detail/trace.hpp>
#include <mote/cuda/check.hpp>
#include <mote/interop/detail/registration.hpp>

namespace mote::detail {

Registration::Registration(unsigned name, Caller caller, Kind kind)
    : state_(std::make_shared<State>()), context_("register a VBO with CUDA", caller) {
    state_->kind = kind;
    state_->name = name;
    const bool is_vbo = kind == Kind::vbo;
    try {
        const Traced traced(
            is_vbo ? "cudaGraphicsGLRegisterBuffer(VBO " : "cudaGraphicsGLRegisterImage(texture ", name, ')');
        checked<InteropError>(
            [&] { return text(is_vbo ? "register VBO " : "register texture ", name, " with CUDA"); }, caller,
            [&] {
                // A texture is always overwritten whole, so it is registered as write-discard. A VBO cannot
                // be, because kernels read each side of a ping-pong pair in turn.
                return is_vbo ? cudaGraphicsGLRegisterBuffer(&state_->resource, name,
                                                             cudaGraphicsRegisterFlagsNone)
                              : cudaGraphicsGLRegisterImage(&state_->resource, name, GL_TEXTURE_2D,
                                                            cudaGraphicsRegisterFlagsWriteDiscard);
            });
    } catch (const InteropError& error) {
        if (error.code() != cudaErrorMemoryAllocation) throw;
        // OpenGL allocates lazily, so this is where a VBO turns out not to fit.
        throw AllocationError(error.action(), error.cause(), caller, {error.code(), error.earlier_code()});
    }
    context_.on_release([state = state_] {
        if (state->mapped) ignore(cudaGraphicsUnmapResources(1, &state->resource, state->mapped_in.handle()));
        const Traced traced("cudaGraphicsUnregisterResource(", state->kind == Kind::vbo ? "VBO " : "texture ",
                            state->name, ')');
        ignore(cudaGraphicsUnregisterResource(state->resource));
        *state = {};
    });
}

void Registration::detach_from_stream() noexcept {
    if (state_->mapped) ignore(cudaStreamSynchronize(stream().handle()));
    state_->mapped_in = {};
}

void Registration::map(const std::vector<Registration*>& group, StreamRef stream, Caller caller) {
    if (group.empty()) return;
    std::vector<cudaGraphicsResource*> resources;
    resources.reserve(group.size());
    for (const Registration* member : group) resources.push_back(member->state_->resource);
    const auto count = static_cast<int>(resources.size());

    checked<InteropError>([&] { return text("map ", count, " VBOs for CUDA"); }, caller,
                          [&] {
                              const Traced traced("cudaGraphicsMapResources(", count, " resources, stream ",
                                                  static_cast<const void*>(stream.handle()), ')');
                              return cudaGraphicsMapResources(count, resources.data(), stream.handle());
                          });
    try {
        for (const Registration* member : group) {
            member->state_->mapped = true;
            member->state_->mapped_in = stream;
            if (member->state_->kind == Kind::texture) continue;
            // The address may differ at every map. The size is not used: it is wrong from 2 GiB on.
            void* address = nullptr;
            std::size_t unreliable_size = 0;
            const Traced traced("cudaGraphicsResourceGetMappedPointer(VBO ", member->state_->name, ')');
            checked<InteropError>("find a mapped VBO's address", caller, [&] {
                return cudaGraphicsResourceGetMappedPointer(&address, &unreliable_size,
                                                            member->state_->resource);
            });
            traced.gave(address);
            member->state_->address = static_cast<std::byte*>(address);
        }
    } catch (...) {
        ignore(cudaGraphicsUnmapResources(count, resources.data(), stream.handle()));
        for (const Registration* member : group) member->state_->note_unmapped();
        throw;
    }
}

void Registration::unmap(const std::vector<Registration*>& group, Caller caller) {
    if (group.empty()) return;
    std::vector<cudaGraphicsResource*> resources;
    resources.reserve(group.size());
    for (const Registration* member : group) {
        resources.push_back(member->state_->resource);
        member->state_->note_unmapped();
    }
    const auto count = static_cast<int>(resources.size());
    const Traced traced("cudaGraphicsUnmapResources(", count, " resources)");
    checked<InteropError>([&] { return text("give ", count, " VBOs back to OpenGL"); }, caller,
                          [&] {
                              return cudaGraphicsUnmapResources(count, resources.data(),
                                                                group.front()->state_->mapped_in.handle());
                          });
}

void Registration::fill_texture(const void* texels, std::size_t row_bytes, std::size_t rows,
                                Caller caller) const {
    cudaArray_t array = nullptr;  // like a VBO's address, it may differ at every map
    checked<InteropError>("find a mapped texture's array", caller, [&] {
        return cudaGraphicsSubResourceGetMappedArray(&array, state_->resource, 0, 0);
    });
    const Traced traced("cudaMemcpy2DToArrayAsync(texture ", state_->name, ", ", rows, " rows of ", row_bytes,
                        " bytes)");
    checked<CopyError>("copy an image into a texture", caller, [&] {
        return cudaMemcpy2DToArrayAsync(array, 0, 0, texels, row_bytes, row_bytes, rows,
                                        cudaMemcpyDeviceToDevice, stream().handle());
    });
}

int gl_device_index(Caller caller) {
    constexpr const char* action = "find the CUDA device that OpenGL runs on";
    require_context(action, caller);
    unsigned count = 0;
    int device = 0;
    checked<InteropError>(action, caller,
                          [&] { return cudaGLGetDevices(&count, &device, 1, cudaGLDeviceListAll); });
    if (count == 0) throw InteropError(action, "there is none", caller);
    return device;
}

}  // namespace mote::detail
