#include <algorithm>

#include <mote/check/stream_order.hpp>

namespace mote::check {
namespace {

/// Gives the default stream one name, since CUDA has two for it.
cudaStream_t plain(cudaStream_t stream) {
    return stream == cudaStreamLegacy ? nullptr : stream;
}

}  // namespace

void StreamOrder::join(Clock& into, const Clock& other) {
    for (const auto& [stream, number] : other) into[stream] = std::max(into[stream], number);
}

StreamOrder::Work StreamOrder::enqueue(cudaStream_t stream) {
    stream = plain(stream);
    Stream& own = streams_[stream];
    unsigned flags = 0;
    if (stream != nullptr) cudaStreamGetFlags(stream, &flags);
    own.is_blocking = (flags & cudaStreamNonBlocking) == 0;
    join(own.clock, host_);
    for (const auto& [handle, other] : streams_) {
        const bool one_is_default = (stream == nullptr) != (handle == nullptr);
        if (one_is_default && own.is_blocking && other.is_blocking) join(own.clock, other.clock);
    }
    return {stream, ++own.clock[stream]};
}

bool StreamOrder::comes_after(cudaStream_t stream, const Work& earlier) {
    return streams_[plain(stream)].clock[earlier.stream] >= earlier.number;
}

void StreamOrder::record(cudaEvent_t event, cudaStream_t stream) {
    events_[event] = streams_[enqueue(stream).stream].clock;
}

void StreamOrder::stream_waits(cudaStream_t stream, cudaEvent_t event) {
    join(streams_[plain(stream)].clock, events_[event]);
}

void StreamOrder::host_waits(cudaStream_t stream) {
    join(host_, streams_[enqueue(stream).stream].clock);
}

void StreamOrder::host_waits(cudaEvent_t event) {
    join(host_, events_[event]);
}

void StreamOrder::host_waits_for_device() {
    for (const auto& [handle, stream] : streams_) join(host_, stream.clock);
}

}  // namespace mote::check
