#pragma once

#include <memory>

#include <mote/core/error.hpp>

// What cudaStream_t and cudaEvent_t point to. Naming them keeps this header usable without the toolkit.
struct CUstream_st;
struct CUevent_st;

namespace mote {

/// The stream that an operation runs in, borrowed. Any `cudaStream_t` or `Stream` converts to it.
/// Left out, it is the default stream, and copies and fills wait until they are done.
class StreamRef {
public:
    constexpr StreamRef() = default;
    constexpr StreamRef(CUstream_st* handle) : handle_(handle), blocking_(false) {}

    [[nodiscard]] constexpr CUstream_st* handle() const { return handle_; }
    [[nodiscard]] constexpr bool blocking() const { return blocking_; }
    void synchronize(Caller caller = Caller::here()) const;

private:
    CUstream_st* handle_ = nullptr;
    bool blocking_ = true;
};

namespace detail {
struct CudaDeleter {
    void operator()(CUstream_st* stream) const noexcept;
    void operator()(CUevent_st* event) const noexcept;
};
}  // namespace detail

/// An owned stream on the current device. Blocking calls wait for it, as for any ordinary stream.
class Stream {
public:
    explicit Stream(Caller caller = Caller::here());

    [[nodiscard]] CUstream_st* handle() const { return handle_.get(); }
    operator StreamRef() const { return handle(); }
    void synchronize(Caller caller = Caller::here()) const { StreamRef(handle()).synchronize(caller); }

private:
    std::unique_ptr<CUstream_st, detail::CudaDeleter> handle_;
};

/// A point in a stream, to wait for or to measure from.
class Event {
public:
    explicit Event(Caller caller = Caller::here());

    [[nodiscard]] CUevent_st* handle() const { return handle_.get(); }
    void record(StreamRef stream = {}, Caller caller = Caller::here());
    [[nodiscard]] bool done(Caller caller = Caller::here()) const;
    void synchronize(Caller caller = Caller::here()) const;
    /// Holds back what is later put into `stream` until this event is done. The host does not wait.
    void block(StreamRef stream, Caller caller = Caller::here()) const;
    /// Both events must be done.
    [[nodiscard]] float milliseconds_since(const Event& start, Caller caller = Caller::here()) const;

private:
    std::unique_ptr<CUevent_st, detail::CudaDeleter> handle_;
};

}  // namespace mote
