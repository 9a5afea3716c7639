// Lets clang-tidy read a .cu file as C++. Outside nvcc, the toolkit's headers define CUDA's keywords away.
#pragma once

#include <cuda_runtime.h>
#include <device_launch_parameters.h>

#include <cmath>
#include <cstddef>

// NOLINTBEGIN
#define __launch_bounds__(...)
#define MOTE_SLIDER(name, usual, least, most) const float name = usual
#undef __grid_constant__
#define __grid_constant__

template <class T>
T tex3D(cudaTextureObject_t texture, float x, float y, float z);

template <class T>
T atomicAdd(T* address, T value);
template <class T>
T atomicSub(T* address, T value);
template <class T>
T atomicMax(T* address, T value);
template <class T>
T __shfl_sync(unsigned lanes, T value, int from);
template <class T>
T __shfl_xor_sync(unsigned lanes, T value, int distance);
template <class T>
T __shfl_up_sync(unsigned lanes, T value, unsigned distance);
template <class T>
T __shfl_down_sync(unsigned lanes, T value, unsigned distance);
template <class T>
T __ldcs(const T* address);
template <class T>
void __stcs(T* address, T value);
unsigned __activemask();
unsigned __match_any_sync(unsigned lanes, unsigned value);
int __all_sync(unsigned lanes, int condition);
int __any_sync(unsigned lanes, int condition);
unsigned __ballot_sync(unsigned lanes, int condition);
float __uint_as_float(unsigned bits);
int __popc(unsigned bits);
unsigned __float_as_uint(float value);
void __syncwarp();
void __syncthreads();
int __syncthreads_or(int condition);
void __threadfence();
void __threadfence_system();

namespace mote {
std::size_t thread_index();
}
// NOLINTEND
