#pragma once

// A stand-in for the CUDA runtime, linked in its place. "Device" memory is heap memory, so that sanitizers
// see every access, and a mapped VBO is a fresh copy at a fresh address each time. Work is done at once: it
// says nothing about the order of streams.

#include <cuda_runtime_api.h>

#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <vector>

namespace mote::test::fake {

enum class Persona : std::uint8_t {
    desktop,
    wsl,
    hybrid_laptop,
    container,
    old_driver,
    two_cards,
    lost_writes
};

struct Block {
    std::size_t bytes = 0;
    cudaMemoryType type = cudaMemoryTypeDevice;
    unsigned flags = 0;
    const char* released_by = "";
    int device = 0;
};

struct State {
    Persona persona = Persona::desktop;
    int device = 0;
    cudaError_t last_error = cudaSuccess;
    cudaError_t sticky_error = cudaSuccess;
    cudaError_t kernel_fault = cudaSuccess;  ///< what the next launch will turn out to have done
    cudaError_t undiscovered_fault = cudaSuccess;

    std::map<const std::byte*, Block> blocks;
    std::set<const void*> handles;  ///< streams, events, arrays, textures and registrations
    std::vector<std::string> misuses;

    long calls_until_failure = -1;  ///< counts down the calls that can fail
    int interop_attempts = 0;
    int launches = 0;

    [[nodiscard]] std::size_t live_things() const { return blocks.size() + handles.size(); }
};

State& state();

/// True for the one call that was chosen to fail.
bool failure_is_due();

/// Notes `error` as the runtime does, and returns it.
cudaError_t fail(cudaError_t error);
cudaError_t misuse(const std::string& what);

/// The error that every call gives in this state, if any.
cudaError_t standing_error();

/// The block that holds `address`, if there is one.
const Block* block_at(const void* address);

template <class Handle>
Handle* track(Handle* handle) {
    state().handles.insert(handle);
    return handle;
}

template <class Handle>
cudaError_t destroy(Handle* handle, const char* function) {
    if (state().handles.erase(handle) == 0) return misuse(std::string(function) + " of something not alive");
    delete handle;
    return cudaSuccess;
}

}  // namespace mote::test::fake
