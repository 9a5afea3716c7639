#pragma once

#include <cstddef>
#include <string>

#include <mote/core/error.hpp>

namespace mote::detail {

/// What this process can still take without swapping, within the limits of its container or job.
/// `root` is where /proc and /sys are found.
std::size_t available_host_bytes(const std::string& root = {});

/// Linux grants almost any allocation and kills the process once it is used, so large ones ask first.
void require_host_room(std::size_t bytes, Caller caller);

}  // namespace mote::detail
