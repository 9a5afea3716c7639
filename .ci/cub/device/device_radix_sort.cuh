// Declares what mote uses of this header of CUB, which clang-tidy cannot read as C++.
#pragma once

namespace cub {

template <class T>
struct DoubleBuffer {
    DoubleBuffer(T* current, T* other);
    T* Current();
};

struct DeviceRadixSort {
    template <class... Arguments>
    static cudaError_t SortPairs(void* room, std::size_t& bytes, Arguments&&... arguments) {
        return cudaSuccess;
    }
};

}  // namespace cub
