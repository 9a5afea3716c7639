#pragma once

// Memory on the host or on a GPU that two processes map. One allocates it, and sends the other a file
// descriptor. The memory lasts until both have let go of it, so either may die at any time.

#include <memory>
#include <string>
#include <vector>

#include <mote/watch/descriptor.hpp>

namespace mote::watching {

struct SharedMemory {
    std::byte* data = nullptr;
    std::size_t bytes = 0;
    /// A random number that names the memory in messages. On a GPU it is also in the last eight bytes, where
    /// the other process looks for it to see that sharing works.
    std::uint64_t id = 0;
    std::string gpu;  ///< one of `gpu_identities`, or empty for host memory
    int device = -1;  ///< that GPU's number in this process
    Descriptor descriptor;
};

std::uint64_t random_memory_id();

// These throw an Error if the machine refuses. The pointer's deleter unmaps the memory.

std::shared_ptr<SharedMemory> make_shared_host_memory(std::size_t bytes);
std::shared_ptr<SharedMemory> make_shared_gpu_memory(int device, std::size_t bytes);

/// These map memory that another process has described, for reading.
std::shared_ptr<SharedMemory> map_shared_host_memory(const SharedMemory& offered);
std::shared_ptr<SharedMemory> map_shared_gpu_memory(const SharedMemory& offered);

/// Returns a text for each GPU that is the same in every process, whatever the GPU's number is there.
std::vector<std::string> gpu_identities();

}  // namespace mote::watching
