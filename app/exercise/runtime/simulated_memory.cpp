// The simulated runtime's memory, copies and errors.
#include <sys/mman.h>
#include <unistd.h>

#include <cstdlib>
#include <cstring>
#include <utility>

#include <mote/core/detail/text.hpp>

#include "exercise/runtime/faults.hpp"
#include "exercise/runtime/simulated_device.hpp"

namespace mote::simulated {
namespace {

constexpr std::size_t guard_bytes = std::size_t{64} << 20;
constexpr std::size_t most_bytes = std::size_t{1} << 30;

std::size_t rounded_up(std::size_t bytes, std::size_t unit) {
    return (bytes + unit - 1) / unit * unit;
}

/// An allocation ends where its last page ends. This returns how far before it the first page begins.
std::size_t lead_of(std::size_t bytes) {
    return rounded_up(bytes, static_cast<std::size_t>(getpagesize())) - rounded_up(bytes, 16);
}

std::string why_it_crashed(const void* address) {
    if (reinterpret_cast<std::uintptr_t>(address) < 4096)
        return device().is_in_kernel ? "A kernel uses a null pointer." : "The host uses a null pointer.";
    if (device().is_in_kernel) return "A kernel reads or writes outside its buffer.";
    return device().memory.bytes_from(address) > 0
               ? "The host reads or writes through a pointer to device memory."
               : "";
}

/// Checks one side of a copy: that it is the kind of memory that the call says, and is large enough.
cudaError_t check_side(const void* address, std::size_t bytes, bool must_be_device, bool must_be_host) {
    const std::size_t room = device().memory.bytes_from(address);
    if (address == nullptr) return fail(cudaErrorInvalidValue, "A copy is given a null pointer.");
    if ((must_be_device && room == 0) || (must_be_host && room > 0))
        return fail(cudaErrorInvalidValue, "A copy is given host memory for device memory, or the reverse.");
    if (room > 0 && room < bytes)
        return fail(cudaErrorInvalidValue,
                    detail::text("A copy of ", bytes, " bytes is given a buffer of ", room, '.'));
    return cudaSuccess;
}

}  // namespace

Device& device() {
    exercise::explain_crash = why_it_crashed;
    static Device& state = *new Device;  // a program's static destructors may still call CUDA
    return state;
}

cudaError_t fail(cudaError_t error) {
    return device().last_error = error;
}

cudaError_t fail(cudaError_t error, const std::string& why) {
    exercise::report_fault("cuda-error", why);
    return fail(error);
}

char* DeviceMemory::allocate(std::size_t bytes) {
    if (bytes > most_bytes) return nullptr;
    void* pages =
        mmap(nullptr, bytes + guard_bytes, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (pages == MAP_FAILED) return nullptr;
    return allocations_.emplace(static_cast<char*>(pages) + lead_of(bytes), bytes).first->first;
}

bool DeviceMemory::release(void* address) {
    const auto found = allocations_.find(address);
    if (found == allocations_.end()) return false;
    munmap(found->first - lead_of(found->second), found->second + guard_bytes);
    allocations_.erase(found);
    return true;
}

std::size_t DeviceMemory::bytes_from(const void* address) const {
    const auto above = allocations_.upper_bound(address);
    if (above == allocations_.begin()) return 0;
    const auto [begin, bytes] = *std::prev(above);
    const auto offset = static_cast<std::size_t>(static_cast<const char*>(address) - begin);
    return offset < bytes ? bytes - offset : 0;
}

void DeviceMemory::protect(int protection) const {
    for (const auto& [begin, bytes] : allocations_)
        mprotect(begin - lead_of(bytes), lead_of(bytes) + bytes, protection);
}

DeviceMemory::Access::Access() {
    device().memory.protect(PROT_READ | PROT_WRITE);
}

DeviceMemory::Access::~Access() {
    device().memory.protect(PROT_NONE);
}

// NOLINTBEGIN(readability-identifier-naming, readability-inconsistent-declaration-parameter-name)
extern "C" {

cudaError_t cudaMalloc(void** pointer, std::size_t bytes) {
    *pointer = device().memory.allocate(bytes);
    return *pointer != nullptr
               ? cudaSuccess
               : fail(cudaErrorMemoryAllocation, "The simulated device allocates at most 1 GiB.");
}

cudaError_t cudaFree(void* pointer) {
    if (pointer == nullptr || (!is_mapped_address(pointer) && device().memory.release(pointer)))
        return cudaSuccess;
    return fail(cudaErrorInvalidValue, "cudaFree is given a pointer that did not come from cudaMalloc.");
}

cudaError_t cudaHostAlloc(void** pointer, std::size_t bytes, unsigned /*flags*/) {
    *pointer = std::malloc(bytes);
    device().host_allocations.insert(*pointer);
    return cudaSuccess;
}

cudaError_t cudaMallocHost(void** pointer, std::size_t bytes) {
    return cudaHostAlloc(pointer, bytes, 0);
}

cudaError_t cudaFreeHost(void* pointer) {
    if (pointer != nullptr && device().host_allocations.erase(pointer) == 0)
        return fail(cudaErrorInvalidValue,
                    "cudaFreeHost is given a pointer that is not to page-locked memory.");
    std::free(pointer);
    return cudaSuccess;
}

cudaError_t cudaMemcpy(void* to, const void* from, std::size_t bytes, cudaMemcpyKind kind) {
    const bool is_between_devices = kind == cudaMemcpyDeviceToDevice;
    const bool goes_up = kind == cudaMemcpyHostToDevice;
    const bool goes_down = kind == cudaMemcpyDeviceToHost;
    cudaError_t error = check_side(to, bytes, goes_up || is_between_devices, goes_down);
    if (error == cudaSuccess) error = check_side(from, bytes, goes_down || is_between_devices, goes_up);
    const DeviceMemory::Access access;
    if (error == cudaSuccess) std::memmove(to, from, bytes);
    if (goes_down) device().is_surface_in_use = false;  // the host waits for such a copy
    return error;
}

cudaError_t cudaMemcpyAsync(void* to, const void* from, std::size_t bytes, cudaMemcpyKind kind,
                            cudaStream_t /*stream*/) {
    return cudaMemcpy(to, from, bytes, kind);
}

cudaError_t cudaMemset(void* to, int value, std::size_t bytes) {
    const cudaError_t error = check_side(to, bytes, true, false);
    const DeviceMemory::Access access;
    if (error == cudaSuccess) std::memset(to, value, bytes);
    return error;
}

cudaError_t cudaMemsetAsync(void* to, int value, std::size_t bytes, cudaStream_t /*stream*/) {
    return cudaMemset(to, value, bytes);
}

cudaError_t cudaGetLastError() {
    return std::exchange(device().last_error, cudaSuccess);
}

cudaError_t cudaPeekAtLastError() {
    return device().last_error;
}

const char* cudaGetErrorString(cudaError_t error) {
    return error == cudaSuccess ? "no error" : "the simulated runtime refused the call";
}

const char* cudaGetErrorName(cudaError_t error) {
    return cudaGetErrorString(error);
}
}
// NOLINTEND(readability-identifier-naming, readability-inconsistent-declaration-parameter-name)

}  // namespace mote::simulated
