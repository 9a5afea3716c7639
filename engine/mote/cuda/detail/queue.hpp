#pragma once

// What the copies and fills share.

#include <mote/cuda/check.hpp>
#include <mote/cuda/stream.hpp>

namespace mote::detail {

/// Follows a call that queued work with the wait that a blocking call owes.
inline cudaError_t finish(cudaError_t queued, StreamRef stream) {
    return queued == cudaSuccess && stream.blocking() ? cudaStreamSynchronize(stream.handle()) : queued;
}

/// Ordinary host memory, which kernels and cudaMemset cannot reach.
inline bool is_pageable(const void* address, Caller caller) {
    cudaPointerAttributes attributes{};
    checked<CopyError>("find what memory a pointer is in", caller,
                       [&] { return cudaPointerGetAttributes(&attributes, address); });
    return attributes.type == cudaMemoryTypeUnregistered;
}

}  // namespace mote::detail
