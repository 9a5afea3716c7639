#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include <mote/core/error.hpp>

namespace mote {

/// As CUDA counts them: 13000 is 13.0. `driver` is 0 with no driver, `runtime` in a build without CUDA.
struct CudaVersions {
    int driver = 0;
    int runtime = 0;
};

struct Device {
    int index = 0;
    std::string name;
    int compute_capability = 0;  ///< 90 for sm_90
    int multiprocessors = 0;
    int max_threads_per_block = 0;
    int max_threads_per_multiprocessor = 0;
    std::size_t shared_bytes_per_block = 0;
    std::size_t l2_bytes = 0;
    std::size_t memory_bytes = 0;
    bool maps_host_memory = false;
    bool has_managed_memory = false;
    bool concurrent_managed_access = false;
};

struct DeviceMemoryUse {
    std::size_t free_bytes = 0;
    std::size_t total_bytes = 0;
};

CudaVersions cuda_versions() noexcept;

/// Every CUDA device; none where there is no driver or no card. A driver that is too old or broken throws.
std::vector<Device> list_devices(Caller caller = Caller::here());

/// Selection is per thread, as in CUDA.
void select_device(int index, Caller caller = Caller::here());
Device current_device(Caller caller = Caller::here());
DeviceMemoryUse device_memory_use(Caller caller = Caller::here());
void synchronize_device(Caller caller = Caller::here());

}  // namespace mote
