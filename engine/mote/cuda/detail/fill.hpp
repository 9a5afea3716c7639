#pragma once

#include <cstddef>

#include <mote/core/error.hpp>
#include <mote/cuda/stream.hpp>

namespace mote::detail {

/// Rows of elements that are all to get one value. A plain range is a single row.
struct FillRegion {
    std::byte* start = nullptr;
    std::size_t element_size = 0;
    std::size_t row_bytes = 0;
    std::size_t rows = 1;
    std::size_t pitch = 0;
};

void fill_on_host(const FillRegion& region, const void* value) noexcept;

/// Queues a kernel, and does not wait. `value` is in host memory, and is not needed once this returns.
void fill_on_device(const FillRegion& region, const void* value, StreamRef stream, Caller caller);

/// Whichever of the two can reach the region.
void fill_anywhere(const FillRegion& region, const void* value, StreamRef stream, Caller caller);

}  // namespace mote::detail
