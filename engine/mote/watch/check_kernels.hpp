#pragma once

// The kernels that copy and check a watched buffer on the GPU.

#include <cuda_runtime_api.h>

#include <mote/watch/check.hpp>
#include <mote/watch/strided_array.hpp>

namespace mote::watching {

/// Enqueues a check in `stream`. Its result must be in mapped host memory, which the GPU can write. `filter`
/// is null if the check has no condition, or looks for NaN and infinity.
cudaError_t launch_check(const Check& check, const jobs::Count* filter, cudaStream_t stream);

/// Enqueues a kernel that copies an array's elements to `packed`, one after another.
cudaError_t launch_pack(const StridedArray& array, std::byte* packed, cudaStream_t stream);

}  // namespace mote::watching
