#include <mote/core/detail/text.hpp>
#include <mote/cuda/copy_2d.hpp>
#include <mote/cuda/detail/fill.hpp>
#include <mote/cuda/detail/queue.hpp>

namespace mote::detail {

void copy_rows(PitchedBytes<void*> destination, PitchedBytes<const void*> source, StreamRef stream,
               Caller caller) {
    const Size2D size = source.size;
    const auto action = [&] {
        return text("copy ", size.width, 'x', size.height, " elements into ", destination.size.width, 'x',
                    destination.size.height);
    };
    if (destination.size != size) {
        const bool transposed = destination.size == Size2D{size.height, size.width};
        throw CopyError(action(), transposed ? "width and height are transposed" : "the sizes differ",
                        caller);
    }
    if (size.width == 0 || size.height == 0) return;
    checked<CopyError>(action, caller, [&] {
        return finish(cudaMemcpy2DAsync(destination.data, destination.pitch, source.data, source.pitch,
                                        size.width * source.element_size, size.height, cudaMemcpyDefault,
                                        stream.handle()),
                      stream);
    });
}

void fill_rows(PitchedBytes<void*> destination, const void* value, StreamRef stream, Caller caller) {
    const auto [data, size, pitch, element_size] = destination;
    fill_anywhere(
        {static_cast<std::byte*>(data), element_size, size.width * element_size, size.height, pitch}, value,
        stream, caller);
}

void set_row_bytes(PitchedBytes<void*> destination, unsigned char byte, StreamRef stream, Caller caller) {
    const FillRegion region{static_cast<std::byte*>(destination.data), 1,
                            destination.size.width * destination.element_size, destination.size.height,
                            destination.pitch};
    if (region.row_bytes == 0 || region.rows == 0) return;
    if (is_pageable(region.start, caller)) {
        fill_anywhere(region, &byte, stream, caller);
        return;
    }
    checked<CopyError>("set the bytes of pitched rows", caller, [&] {
        return finish(cudaMemset2DAsync(region.start, region.pitch, byte, region.row_bytes, region.rows,
                                        stream.handle()),
                      stream);
    });
}

}  // namespace mote::detail
