// Wraps the CUDA functions that use memory or order work: launches, copies, streams and events.
#include <cstring>
#include <optional>
#include <utility>

#include <mote/check/kernel_parameters.hpp>
#include <mote/check/wrap.hpp>

// Toolkits older than 12.1 lack this function.
// NOLINTNEXTLINE(readability-*)
extern "C" [[gnu::weak]] cudaError_t cudaGetKernel(cudaKernel_t* kernel, const void* function);

namespace mote::check {
namespace {

/// The site of the `<<<...>>>` that this thread is in. The launch itself comes from code that nvcc generated.
thread_local std::optional<CallSite> launch_site;

/// Whether work in a stream is being recorded into a graph, and so does not run now.
bool is_captured(cudaStream_t stream) {
    cudaStreamCaptureStatus status = cudaStreamCaptureStatusNone;
    if (stream != nullptr) cudaStreamIsCapturing(stream, &status);
    return status != cudaStreamCaptureStatusNone;
}

void before_work(const Call& call, const std::vector<const void*>& addresses, cudaStream_t stream) {
    if (!is_captured(stream)) locked_tracker()->before_cuda_work(call, addresses, stream);
}

void before_copy(Call call, const void* to, const void* from, cudaMemcpyKind kind, cudaStream_t stream) {
    call.involves_host = kind == cudaMemcpyHostToDevice || kind == cudaMemcpyDeviceToHost;
    before_work(call, {to, from}, stream);
}

/// Returns every word of a kernel's arguments as if it were an address, so that pointers in structs count
/// too. An argument that is a surface object stands for its array.
std::vector<const void*> addresses_in(cudaKernel_t kernel, void** arguments) {
    const LockedTracker tracker = locked_tracker();
    std::vector<const void*> addresses;
    for (const std::size_t size : parameter_sizes(kernel)) {
        const auto* argument = static_cast<const char*>(*arguments++);
        for (std::size_t at = 0; at + sizeof(void*) <= size; at += sizeof(void*))
            std::memcpy(static_cast<void*>(&addresses.emplace_back()), argument + at, sizeof(void*));
        if (size != sizeof(void*)) continue;
        const auto object =
            tracker->arrays_of_surfaces.find(reinterpret_cast<std::uintptr_t>(addresses.back()));
        if (object != tracker->arrays_of_surfaces.end()) addresses.back() = object->second;
    }
    return addresses;
}

void before_launch(const CallSite& caller, cudaKernel_t kernel, void** arguments, cudaStream_t stream) {
    const CallSite site = std::exchange(launch_site, {}).value_or(caller);
    if (kernel != nullptr && locked_tracker()->has_registered())
        before_work({"A kernel", site}, addresses_in(kernel, arguments), stream);
}

/// Passes a result on, and notes a wait of the host's that has succeeded.
template <class StreamOrEvent>
cudaError_t waited_for(StreamOrEvent what, cudaError_t error) {
    if (error == cudaSuccess) locked_tracker()->order.host_waits(what);
    return error;
}

}  // namespace

// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming)

MOTE_WRAP_OPTIONAL(unsigned, __cudaPushCallConfiguration, dim3 grid, dim3 block, std::size_t shared,
                   cudaStream_t stream) {
    launch_site = MOTE_CALLER;
    return __real___cudaPushCallConfiguration(grid, block, shared, stream);
}

// CUDA 13 launches `<<<...>>>` through this function, and CUDA 12 through the next.
MOTE_WRAP_OPTIONAL(cudaError_t, __cudaLaunchKernel, cudaKernel_t kernel, dim3 grid, dim3 block,
                   void** arguments, std::size_t shared, cudaStream_t stream) {
    before_launch(MOTE_CALLER, kernel, arguments, stream);
    return __real___cudaLaunchKernel(kernel, grid, block, arguments, shared, stream);
}

MOTE_WRAP(cudaError_t, cudaLaunchKernel, const void* function, dim3 grid, dim3 block, void** arguments,
          std::size_t shared, cudaStream_t stream) {
    cudaKernel_t kernel = nullptr;
    // The lookup can fail, and its error must then be cleared. That would also clear an error that the
    // program has yet to fetch, so there is no lookup while one is pending.
    if (&cudaGetKernel != nullptr && cudaPeekAtLastError() == cudaSuccess &&
        cudaGetKernel(&kernel, function) != cudaSuccess)
        cudaGetLastError();
    before_launch(MOTE_CALLER, kernel, arguments, stream);
    return __real_cudaLaunchKernel(function, grid, block, arguments, shared, stream);
}

MOTE_WRAP(cudaError_t, cudaMalloc, void** pointer, std::size_t bytes) {
    const cudaError_t error = __real_cudaMalloc(pointer, bytes);
    if (error == cudaSuccess) locked_tracker()->reused(*pointer, bytes);
    return error;
}

MOTE_WRAP(cudaError_t, cudaMemcpy, void* to, const void* from, std::size_t bytes, cudaMemcpyKind kind) {
    before_copy(MOTE_CALL, to, from, kind, nullptr);
    const cudaError_t error = __real_cudaMemcpy(to, from, bytes, kind);
    return kind == cudaMemcpyDeviceToDevice ? error : waited_for(cudaStream_t{}, error);
}

MOTE_WRAP(cudaError_t, cudaMemcpyAsync, void* to, const void* from, std::size_t bytes, cudaMemcpyKind kind,
          cudaStream_t stream) {
    before_copy(MOTE_CALL, to, from, kind, stream);
    return __real_cudaMemcpyAsync(to, from, bytes, kind, stream);
}

MOTE_WRAP(cudaError_t, cudaMemset, void* to, int value, std::size_t bytes) {
    before_work(MOTE_CALL, {to}, nullptr);
    return __real_cudaMemset(to, value, bytes);
}

MOTE_WRAP(cudaError_t, cudaMemsetAsync, void* to, int value, std::size_t bytes, cudaStream_t stream) {
    before_work(MOTE_CALL, {to}, stream);
    return __real_cudaMemsetAsync(to, value, bytes, stream);
}

MOTE_WRAP(cudaError_t, cudaMemcpy2DToArray, cudaArray_t to, std::size_t left, std::size_t top,
          const void* from, std::size_t pitch, std::size_t width, std::size_t height, cudaMemcpyKind kind) {
    before_copy(MOTE_CALL, to, from, kind, nullptr);
    return __real_cudaMemcpy2DToArray(to, left, top, from, pitch, width, height, kind);
}

MOTE_WRAP(cudaError_t, cudaMemcpy2DToArrayAsync, cudaArray_t to, std::size_t left, std::size_t top,
          const void* from, std::size_t pitch, std::size_t width, std::size_t height, cudaMemcpyKind kind,
          cudaStream_t stream) {
    before_copy(MOTE_CALL, to, from, kind, stream);
    return __real_cudaMemcpy2DToArrayAsync(to, left, top, from, pitch, width, height, kind, stream);
}

MOTE_WRAP(cudaError_t, cudaCreateSurfaceObject, cudaSurfaceObject_t* surface,
          const cudaResourceDesc* source) {
    const cudaError_t error = __real_cudaCreateSurfaceObject(surface, source);
    if (error == cudaSuccess) locked_tracker()->arrays_of_surfaces[*surface] = source->res.array.array;
    return error;
}

MOTE_WRAP(cudaError_t, cudaDestroySurfaceObject, cudaSurfaceObject_t surface) {
    locked_tracker()->arrays_of_surfaces.erase(surface);
    return __real_cudaDestroySurfaceObject(surface);
}

MOTE_WRAP(cudaError_t, cudaEventRecord, cudaEvent_t event, cudaStream_t stream) {
    if (!is_captured(stream)) locked_tracker()->order.record(event, stream);
    return __real_cudaEventRecord(event, stream);
}

MOTE_WRAP(cudaError_t, cudaEventRecordWithFlags, cudaEvent_t event, cudaStream_t stream, unsigned flags) {
    if (!is_captured(stream)) locked_tracker()->order.record(event, stream);
    return __real_cudaEventRecordWithFlags(event, stream, flags);
}

MOTE_WRAP(cudaError_t, cudaStreamWaitEvent, cudaStream_t stream, cudaEvent_t event, unsigned flags) {
    locked_tracker()->order.stream_waits(stream, event);
    return __real_cudaStreamWaitEvent(stream, event, flags);
}

MOTE_WRAP(cudaError_t, cudaStreamSynchronize, cudaStream_t stream) {
    return waited_for(stream, __real_cudaStreamSynchronize(stream));
}

MOTE_WRAP(cudaError_t, cudaStreamQuery, cudaStream_t stream) {
    return waited_for(stream, __real_cudaStreamQuery(stream));
}

MOTE_WRAP(cudaError_t, cudaEventSynchronize, cudaEvent_t event) {
    return waited_for(event, __real_cudaEventSynchronize(event));
}

MOTE_WRAP(cudaError_t, cudaEventQuery, cudaEvent_t event) {
    return waited_for(event, __real_cudaEventQuery(event));
}

MOTE_WRAP(cudaError_t, cudaDeviceSynchronize, void) {
    locked_tracker()->order.host_waits_for_device();
    return __real_cudaDeviceSynchronize();
}

MOTE_WRAP(cudaError_t, cudaDeviceReset, void) {
    locked_tracker()->device_was_reset();
    return __real_cudaDeviceReset();
}

// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming)

}  // namespace mote::check
