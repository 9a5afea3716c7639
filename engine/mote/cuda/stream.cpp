#include <mote/core/detail/trace.hpp>
#include <mote/cuda/check.hpp>
#include <mote/cuda/stream.hpp>

namespace mote {

using detail::checked;

void detail::CudaDeleter::operator()(CUstream_st* stream) const noexcept {
    ignore(cudaStreamDestroy(stream));
}
void detail::CudaDeleter::operator()(CUevent_st* event) const noexcept {
    ignore(cudaEventDestroy(event));
}

void StreamRef::synchronize(Caller caller) const {
    const detail::Traced traced("cudaStreamSynchronize(", static_cast<const void*>(handle_), ')');
    checked("wait for a stream", caller, [&] { return cudaStreamSynchronize(handle_); });
}

Stream::Stream(Caller caller) {
    cudaStream_t stream = nullptr;
    checked("create a stream", caller, [&] { return cudaStreamCreate(&stream); });
    handle_.reset(stream);
}

Event::Event(Caller caller) {
    cudaEvent_t event = nullptr;
    checked("create an event", caller, [&] { return cudaEventCreate(&event); });
    handle_.reset(event);
}

void Event::record(StreamRef stream, Caller caller) {
    checked("record an event", caller, [&] { return cudaEventRecord(handle_.get(), stream.handle()); });
}

bool Event::done(Caller caller) const {
    bool pending = false;
    checked("query an event", caller, [&] {
        const cudaError_t result = cudaEventQuery(handle());
        pending = result == cudaErrorNotReady;
        return pending ? cudaSuccess : result;
    });
    return !pending;
}

void Event::synchronize(Caller caller) const {
    checked("wait for an event", caller, [&] { return cudaEventSynchronize(handle()); });
}

void Event::block(StreamRef stream, Caller caller) const {
    checked("order a stream after an event", caller,
            [&] { return cudaStreamWaitEvent(stream.handle(), handle(), 0); });
}

float Event::milliseconds_since(const Event& start, Caller caller) const {
    float milliseconds = 0;
    checked("measure the time between two events", caller,
            [&] { return cudaEventElapsedTime(&milliseconds, start.handle(), handle()); });
    return milliseconds;
}

}  // namespace mote
