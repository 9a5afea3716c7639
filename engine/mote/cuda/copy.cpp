#include <mote/core/detail/text.hpp>
#include <mote/cuda/check.hpp>
#include <mote/cuda/copy.hpp>
#include <mote/cuda/detail/fill.hpp>

namespace mote {
namespace {

using detail::checked;

cudaMemoryType memory_type(const void* address, Caller caller) {
    cudaPointerAttributes attributes{};
    checked<CopyError>("find what memory a pointer is in", caller,
                       [&] { return cudaPointerGetAttributes(&attributes, address); });
    return attributes.type;
}

/// Follows a call that queued work with the wait that a blocking call owes.
cudaError_t finish(cudaError_t queued, StreamRef stream) {
    return queued == cudaSuccess && stream.blocking() ? cudaStreamSynchronize(stream.handle()) : queued;
}

}  // namespace

void copy_elements(void* destination, const void* source, std::size_t count, std::size_t element_size,
                   StreamRef stream, Caller caller) {
    const std::size_t bytes = detail::checked_bytes(count, element_size, caller);
    if (bytes == 0) return;
    checked<CopyError>(
        [&] { return "copy " + detail::format_bytes(bytes); }, caller,
        [&] {
            return finish(cudaMemcpyAsync(destination, source, bytes, cudaMemcpyDefault, stream.handle()),
                          stream);
        });
}

void detail::set_bytes(void* destination, unsigned char byte, std::size_t bytes, StreamRef stream,
                       Caller caller) {
    if (bytes == 0) return;
    if (memory_type(destination, caller) == cudaMemoryTypeUnregistered) {
        fill_elements(destination, &byte, bytes, 1, stream, caller);
        return;
    }
    checked<CopyError>(
        [&] { return "set " + format_bytes(bytes); }, caller,
        [&] { return finish(cudaMemsetAsync(destination, byte, bytes, stream.handle()), stream); });
}

void detail::fill_elements(void* destination, const void* value, std::size_t count, std::size_t element_size,
                           StreamRef stream, Caller caller) {
    fill_anywhere(
        {static_cast<std::byte*>(destination), element_size, checked_bytes(count, element_size, caller)},
        value, stream, caller);
}

void detail::fill_anywhere(const FillRegion& region, const void* value, StreamRef stream, Caller caller) {
    if (region.row_bytes == 0 || region.rows == 0) return;
    if (memory_type(region.start, caller) == cudaMemoryTypeUnregistered) {
        stream.synchronize(caller);
        fill_on_host(region, value);
        return;
    }
    fill_on_device(region, value, stream, caller);
    checked<CopyError>("finish a fill", caller, [&] { return finish(cudaSuccess, stream); });
}

}  // namespace mote
