#pragma once

#include <cstddef>

#include <mote/core/error.hpp>

namespace mote::detail {

/// What this process can still take without swapping, its container's limit included.
std::size_t available_host_bytes();

/// Linux grants almost any allocation and kills the process once it is used, so large ones ask first.
void require_host_room(std::size_t bytes, Caller caller);

}  // namespace mote::detail
