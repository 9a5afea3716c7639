// The simulated runtime's launches, streams, events and devices.
#include <mote/check/kernel_parameters.hpp>
#include <mote/core/detail/text.hpp>

#include "exercise/runtime/faults.hpp"
#include "exercise/runtime/simulated_device.hpp"
#include "exercise/runtime/simulated_launch.hpp"

// NOLINTBEGIN(readability-identifier-naming)
struct CUstream_st {
    unsigned flags;
};
struct CUevent_st {};
// NOLINTEND(readability-identifier-naming)

std::vector<std::size_t> mote::check::parameter_sizes(cudaKernel_t kernel) {
    return reinterpret_cast<const simulated::Kernel*>(kernel)->parameter_sizes;
}

namespace mote::simulated {
namespace {

std::size_t volume_of(dim3 size) {
    return std::size_t{size.x} * size.y * size.z;
}

uint3 place_in(dim3 size, std::size_t index) {
    return {static_cast<unsigned>(index % size.x), static_cast<unsigned>(index / size.x % size.y),
            static_cast<unsigned>(index / size.x / size.y)};
}

cudaError_t host_waits() {
    device().is_surface_in_use = false;
    device().unready_queries = 0;
    return cudaSuccess;
}

cudaError_t host_asks() {
    return device().unready_queries-- > 0 ? cudaErrorNotReady : host_waits();
}

/// Ends the program if a kernel is given a pointer that a GPU could not follow. A null pointer may be meant,
/// and crashes if the kernel uses it.
void check_pointers(const Kernel& kernel, void** arguments) {
    for (std::size_t i = 0; i < kernel.is_pointer.size(); ++i) {
        const void* pointer = kernel.is_pointer[i] ? *static_cast<const void**>(arguments[i]) : nullptr;
        if (pointer != nullptr && device().memory.bytes_from(pointer) == 0 &&
            device().memory.bytes_from(static_cast<const char*>(pointer) - 1) ==
                0 &&  // it may mark the end of a buffer

            !device().host_allocations.contains(pointer))
            exercise::end_with_fault(
                "cuda-error",
                detail::text("Argument ", i + 1, " of a kernel does not point to device memory."));
    }
}

}  // namespace

// NOLINTBEGIN(readability-identifier-naming, readability-inconsistent-declaration-parameter-name)
extern "C" {

cudaError_t cudaGetKernel(cudaKernel_t* kernel, const void* function) {
    *kernel = static_cast<cudaKernel_t>(const_cast<void*>(function));
    return cudaSuccess;
}

cudaError_t cudaLaunchKernel(const void* function, dim3 grid, dim3 block, void** arguments,
                             std::size_t /*shared*/, cudaStream_t /*stream*/) {
    if (volume_of(grid) == 0 || volume_of(block) == 0 || volume_of(block) > 1024)
        return fail(
            cudaErrorInvalidConfiguration,
            detail::text("A kernel is launched with ", volume_of(grid), " blocks of ", volume_of(block),
                         " threads. It needs at least one block, of 1 to 1024 threads."));
    const auto& kernel = *static_cast<const Kernel*>(function);
    check_pointers(kernel, arguments);
    const DeviceMemory::Access access;
    device().is_in_kernel = true;
    gridDim = grid;
    blockDim = block;
    for (std::size_t each_block = 0; each_block < volume_of(grid); ++each_block) {
        blockIdx = place_in(grid, each_block);
        for (std::size_t thread = 0; thread < volume_of(block); ++thread) {
            threadIdx = place_in(block, thread);
            kernel.run_one_thread();
        }
    }
    device().is_in_kernel = false;
    device().unready_queries = 3;
    return cudaSuccess;
}

// A stream or an event is never freed, so that no later one can have its handle.
cudaError_t cudaStreamCreateWithFlags(cudaStream_t* stream, unsigned flags) {
    *stream = new CUstream_st{flags};
    return cudaSuccess;
}

cudaError_t cudaStreamCreate(cudaStream_t* stream) {
    return cudaStreamCreateWithFlags(stream, cudaStreamDefault);
}

cudaError_t cudaStreamGetFlags(cudaStream_t stream, unsigned* flags) {
    const bool is_built_in = stream == nullptr || stream == cudaStreamLegacy || stream == cudaStreamPerThread;
    *flags = is_built_in ? 0 : stream->flags;
    return cudaSuccess;
}

cudaError_t cudaStreamIsCapturing(cudaStream_t /*stream*/, cudaStreamCaptureStatus* status) {
    *status = cudaStreamCaptureStatusNone;
    return cudaSuccess;
}

cudaError_t cudaEventCreateWithFlags(cudaEvent_t* event, unsigned /*flags*/) {
    *event = new CUevent_st;
    return cudaSuccess;
}

cudaError_t cudaEventCreate(cudaEvent_t* event) {
    return cudaEventCreateWithFlags(event, cudaEventDefault);
}

cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t /*stream*/) {
    return event != nullptr
               ? cudaSuccess
               : fail(cudaErrorInvalidResourceHandle, "An event is recorded that was never created.");
}

cudaError_t cudaEventRecordWithFlags(cudaEvent_t event, cudaStream_t stream, unsigned /*flags*/) {
    return cudaEventRecord(event, stream);
}

cudaError_t cudaEventElapsedTime(float* milliseconds, cudaEvent_t /*start*/, cudaEvent_t /*end*/) {
    *milliseconds = 0;
    return cudaSuccess;
}

cudaError_t cudaGetDevice(int* index) {
    *index = 0;
    return cudaSuccess;
}

cudaError_t cudaGetDeviceCount(int* count) {
    *count = 1;
    return cudaSuccess;
}

cudaError_t cudaSetDevice(int index) {
    return index == 0 ? cudaSuccess : fail(cudaErrorInvalidDevice, "The only simulated device is number 0.");
}

// All work is done by the time that its call returns, so there is nothing to wait for.
cudaError_t cudaStreamWaitEvent(cudaStream_t /*stream*/, cudaEvent_t /*event*/, unsigned /*flags*/) {
    return cudaSuccess;
}
cudaError_t cudaStreamSynchronize(cudaStream_t /*stream*/) {
    return host_waits();
}
cudaError_t cudaStreamQuery(cudaStream_t /*stream*/) {
    return host_asks();
}
cudaError_t cudaStreamDestroy(cudaStream_t /*stream*/) {
    return cudaSuccess;
}
cudaError_t cudaEventSynchronize(cudaEvent_t /*event*/) {
    return host_waits();
}
cudaError_t cudaEventQuery(cudaEvent_t /*event*/) {
    return host_asks();
}
cudaError_t cudaEventDestroy(cudaEvent_t /*event*/) {
    return cudaSuccess;
}
cudaError_t cudaDeviceSynchronize() {
    return host_waits();
}
cudaError_t cudaDeviceReset() {
    return cudaSuccess;
}
}
// NOLINTEND(readability-identifier-naming, readability-inconsistent-declaration-parameter-name)

}  // namespace mote::simulated
