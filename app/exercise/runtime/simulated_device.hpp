#pragma once

// The state of the simulated CUDA runtime. It does all work at once, in the order of the calls. Races
// between streams are found by the checking layer, and not by their effects.

#include <cuda_runtime_api.h>

#include <map>
#include <set>
#include <string>

namespace mote::simulated {

/// Device memory. The host cannot touch it, and nothing can touch what follows it, so that a mistake crashes
/// at its line and does not go unseen.
class DeviceMemory {
public:
    char* allocate(std::size_t bytes);
    bool release(void* address);
    /// Returns how many bytes its allocation has from an address on, or 0 for the host's memory.
    [[nodiscard]] std::size_t bytes_from(const void* address) const;

    /// Makes all device memory accessible while it lives.
    struct Access {
        Access();
        Access(const Access&) = delete;
        Access& operator=(const Access&) = delete;
        ~Access();
    };

private:
    void protect(int protection) const;

    std::map<char*, std::size_t, std::less<>> allocations_;
};

struct Device {
    DeviceMemory memory;
    std::set<const void*> host_allocations;
    cudaError_t last_error = cudaSuccess;
    bool is_in_kernel = false;
    /// Whether a kernel has used a surface since the host last waited. On a GPU, it could still be running.
    bool is_surface_in_use = false;
    int surface_count = 0;
    /// How many more queries say "not ready", so that a program must really wait for their answer.
    int unready_queries = 0;
};

Device& device();

/// Whether an address was given out for a registered buffer.
bool is_mapped_address(const void* address);

/// Fails a call that the checking layer has reported already.
cudaError_t fail(cudaError_t error);
/// Fails a call, and reports why.
cudaError_t fail(cudaError_t error, const std::string& why);

}  // namespace mote::simulated
