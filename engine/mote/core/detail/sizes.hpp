#pragma once

#include <cstddef>
#include <string>

#include <mote/core/error.hpp>

namespace mote::detail {

static_assert(sizeof(std::size_t) == 8, "mote needs 64-bit sizes");

/// `count * element_size`, or an AllocationError where that overflows.
std::size_t checked_bytes(std::size_t count, std::size_t element_size, Caller caller);

/// Throws a RangeError unless `count` elements from `first` lie within `size`.
void require_range(const char* verb, std::size_t first, std::size_t count, std::size_t size, Caller caller);

/// "512 B", "1.5 MiB".
std::string format_bytes(std::size_t bytes);

}  // namespace mote::detail
