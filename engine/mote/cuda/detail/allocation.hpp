#pragma once

#include <cstddef>
#include <memory>

#include <mote/core/error.hpp>
#include <mote/cuda/host_flags.hpp>
#include <mote/cuda/stream.hpp>

namespace mote::detail {

/// Memory together with the one call that may release it, so that the two cannot be mismatched.
using Allocation = std::unique_ptr<std::byte, void (*)(std::byte*) noexcept>;

Allocation allocate_device(std::size_t bytes, Caller caller);
Allocation allocate_managed(std::size_t bytes, Caller caller);
Allocation allocate_pinned(std::size_t bytes, HostFlags flags, Caller caller);

/// Device memory, and in `pitch` the bytes from one row to the next.
Allocation allocate_pitched(std::size_t row_bytes, std::size_t rows, std::size_t& pitch, Caller caller);

/// Page-locks memory that someone else owns, until the result is dropped.
Allocation pin_in_place(std::byte* memory, std::size_t bytes, Caller caller);

/// For allocations that the driver would grant and then fail to back: managed memory and VBOs.
void require_device_room(std::size_t bytes, Caller caller);

/// Throws if `address` is in another card's memory, where a kernel of the current one would fault.
void require_on_current_device(const void* address, const char* action, Caller caller);

enum class Processor : bool { host, device };

/// Migrates managed memory in one go. The device needs `concurrent_managed_access`.
void prefetch(const std::byte* managed, std::size_t bytes, Processor to, StreamRef stream, Caller caller);

}  // namespace mote::detail
