// Declares what mote uses of this header of CUB, which clang-tidy cannot read as C++.
#pragma once

namespace cub {

struct DeviceSelect {
    template <class... Arguments>
    static cudaError_t If(void* room, std::size_t& bytes, Arguments&&... arguments) {
        return cudaSuccess;
    }
};

}  // namespace cub
