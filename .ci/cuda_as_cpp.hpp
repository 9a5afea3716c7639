// Lets clang-tidy read a .cu file as C++. Outside nvcc, the toolkit's headers define CUDA's keywords away.
#pragma once

#include <cuda_runtime.h>
#include <device_launch_parameters.h>

#include <cstddef>

// NOLINTBEGIN
#define __launch_bounds__(...)

template <class T>
T tex3D(cudaTextureObject_t texture, float x, float y, float z);

namespace mote {
std::size_t thread_index();
}
// NOLINTEND
