#pragma once

#include <cuda_runtime_api.h>

#include <vector>

using cudaKernel_t = struct CUkern_st*;  // NOLINT(readability-identifier-naming): CUDA 12.0 lacks this name

namespace mote::check {

/// Returns the size in bytes of each of a kernel's parameters. It is empty with a driver older than
/// CUDA 12.4.
std::vector<std::size_t> parameter_sizes(cudaKernel_t kernel);

}  // namespace mote::check
