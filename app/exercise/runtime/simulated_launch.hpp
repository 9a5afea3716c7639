#pragma once

// Lets a CUDA source compile as plain C++, with its kernels running on the CPU. `mote exercise` includes this
// file first, and rewrites `kernel<<<grid, block>>>(a, b)` as `kernel * Launch(grid, block)(a, b)`.

#include <cuda_runtime.h>
#include <math.h>    // NOLINT(modernize-deprecated-headers): nvcc too declares these names without std::
#include <stdio.h>   // NOLINT(modernize-deprecated-headers)
#include <stdlib.h>  // NOLINT(modernize-deprecated-headers)
#include <string.h>  // NOLINT(modernize-deprecated-headers)

#include <algorithm>
#include <array>
#include <functional>
#include <tuple>
#include <type_traits>
#include <vector>

namespace mote::simulated {

/// What a simulated launch gives to cudaLaunchKernel in place of a kernel's address.
struct Kernel {
    std::vector<std::size_t> parameter_sizes;
    std::vector<bool> is_pointer;
    std::function<void()> run_one_thread;
};

/// Returns the bytes of a surface at a place. It ends the program if the place is outside.
void* texel_of(cudaSurfaceObject_t surface, int x_in_bytes, int y, std::size_t bytes);

template <class... Arguments>
struct LaunchWith;

struct Launch {
    Launch(dim3 blocks, dim3 threads, std::size_t /*shared_bytes*/ = 0, cudaStream_t queue = nullptr)
        : grid(blocks), block(threads), stream(queue) {}

    template <class... Arguments>
    LaunchWith<Arguments...> operator()(Arguments... arguments) const {
        return {*this, {arguments...}};
    }

    dim3 grid;
    dim3 block;
    cudaStream_t stream;
};

template <class... Arguments>
struct LaunchWith {
    Launch launch;
    std::tuple<Arguments...> arguments;
};

template <class... Parameters, class... Arguments>
void operator*(void (*function)(Parameters...), const LaunchWith<Arguments...>& call) {
    std::tuple<Parameters...> values(call.arguments);
    auto addresses =
        std::apply([](auto&... each) { return std::array<void*, sizeof...(each)>{&each...}; }, values);
    const Kernel kernel{
        {sizeof(Parameters)...}, {std::is_pointer_v<Parameters>...}, [&] { std::apply(function, values); }};
    cudaLaunchKernel(static_cast<const void*>(&kernel), call.launch.grid, call.launch.block, addresses.data(),
                     0, call.launch.stream);
}

}  // namespace mote::simulated

// NOLINTBEGIN(readability-identifier-naming, bugprone-reserved-identifier)

// The threads run one after another, so one set of indices serves them all.
inline uint3 threadIdx;
inline uint3 blockIdx;
inline dim3 blockDim;
inline dim3 gridDim;

// Threads that run one after another cannot share memory or wait for each other, so these do not compile.
#undef __shared__
#define __shared__ shared_memory_is_not_simulated

using std::max;
using std::min;

inline float rsqrtf(float value) {
    return 1 / sqrtf(value);
}

template <class T, class Amount>
T atomicAdd(T* address, Amount amount) {
    const T old = *address;
    *address = old + static_cast<T>(amount);
    return old;
}

// A __device__ or __constant__ variable is a plain one here.
template <class T>
cudaError_t cudaMemcpyToSymbol(T& symbol, const void* from, size_t bytes, size_t offset = 0,
                               cudaMemcpyKind /*kind*/ = cudaMemcpyHostToDevice) {
    if (offset + bytes > sizeof symbol) return cudaErrorInvalidValue;
    memcpy(reinterpret_cast<char*>(&symbol) + offset, from, bytes);
    return cudaSuccess;
}

template <class T>
cudaError_t cudaMemcpyFromSymbol(void* to, T& symbol, size_t bytes, size_t offset = 0,
                                 cudaMemcpyKind /*kind*/ = cudaMemcpyDeviceToHost) {
    if (offset + bytes > sizeof symbol) return cudaErrorInvalidValue;
    memcpy(to, reinterpret_cast<const char*>(&symbol) + offset, bytes);
    return cudaSuccess;
}

template <class T>
void surf2Dwrite(T value, cudaSurfaceObject_t surface, int x, int y) {
    memcpy(mote::simulated::texel_of(surface, x, y, sizeof value), &value, sizeof value);
}

// NOLINTEND(readability-identifier-naming, bugprone-reserved-identifier)
