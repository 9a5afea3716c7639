#pragma once

// `mote::watch` records a buffer of your own program, and catches the step at which it goes bad:
//
//     mote::watch("positions", pointer, count, stream);
//
// It prints the `mote view` command that opens the recording. See docs/watching.md for details.

#if __cplusplus <= 201703L
#error "mote needs C++20: compile with -std=c++20"
#endif

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include <mote/core/layout.hpp>
#include <mote/core/span_2d.hpp>
#include <mote/memory/ping_pong.hpp>
#include <mote/memory/pitched_buffer.hpp>

namespace mote {

/// Selects what happens after a condition has held, and its steps have been saved and reported. With
/// `pause`, the program finishes its step, and then waits until a viewer lets it go on.
enum class Then : std::uint8_t { go_on, throw_error, trap, pause };

/// The options of one `watch` call. The MOTE_WATCH environment variables override them.
struct WatchOptions {
    /// The step's number. By default it is the number of earlier calls with the same name.
    std::optional<std::uint64_t> step;
    /// The filter expression to test for, or "" for none. By default it finds NaN and infinity.
    std::optional<std::string_view> condition;
    Then then = Then::go_on;
    bool blocking = false;  ///< waits for the stream, so that the call at fault is the one that reports
    bool keep_all = false;  ///< waits for a slow disk, instead of dropping snapshots
    std::size_t stride_bytes = 0;  ///< the distance between elements; 0 if they are contiguous
};

/// The exception for `Then::throw_error`. It is the only one that `watch` and `flush_watch` throw.
class WatchError : public Error {
public:
    WatchError(const std::string& message, std::string buffer, std::uint64_t step, std::size_t index,
               Caller caller)
        : Error("go on", message, caller),
          buffer_(std::make_shared<std::string>(std::move(buffer))),
          step_(step),
          index_(index) {}

    [[nodiscard]] const std::string& buffer() const noexcept { return *buffer_; }
    [[nodiscard]] std::uint64_t step() const noexcept { return step_; }
    /// Returns the index of the first element for which the condition held.
    [[nodiscard]] std::size_t index() const noexcept { return index_; }

private:
    std::shared_ptr<const std::string> buffer_;
    std::uint64_t step_;
    std::size_t index_;
};

namespace detail {

/// A type-erased description of the elements to watch.
struct Watched {
    Layout (*layout)() = nullptr;
    const void* data = nullptr;
    std::size_t count = 0;
    std::size_t width = 0;  ///< the elements in a pitched row; 0 if there are no rows
    std::size_t pitch = 0;
    const AnyBuffer* buffer = nullptr;  ///< if not null, it is read instead of `data`
};

template <class T>
Watched watched(Span2D<T> rows) {
    return {layout_of<std::remove_cv_t<T>>, rows.data(), rows.size().width * rows.size().height,
            rows.size().width, rows.pitch_bytes()};
}
template <class T>
Watched watched(const PitchedBuffer<T>& rows) {
    return watched(rows.view());
}
template <class T>
Watched watched(const Buffer<T>& buffer) {
    return {layout_of<T>, nullptr, buffer.size(), 0, 0, &buffer};
}
template <class T>
Watched watched(const PingPong<T>& buffer) {
    return {layout_of<T>, nullptr, buffer.size(), 0, 0, &buffer};
}
template <Contiguous Range>
Watched watched(const Range& range) {
    return {layout_of<std::remove_cv_t<ElementOf<const Range>>>, range.data(), range.size()};
}

template <class Source>
concept Watchable = requires(const Source& source) { watched(source); };

void watch(std::string_view name, const Watched& what, StreamRef stream, const WatchOptions& options,
           Caller caller);

}  // namespace detail

/// Records and checks `count` elements under `name`. `data` may be device, managed, pinned or host memory. It
/// is read in the order of `stream`, and the call does not wait for that, except on the machines that
/// docs/watching.md names.
template <class T>
void watch(std::string_view name, const T* data, std::size_t count, StreamRef stream,
           const WatchOptions& options = {}, Caller caller = Caller::here()) {
    detail::watch(name, {layout_of<T>, data, count}, stream, options, caller);
}

/// Records and checks `count` elements in the default stream. Memory that the host can write has been read by
/// the time that this returns.
template <class T>
void watch(std::string_view name, const T* data, std::size_t count, const WatchOptions& options = {},
           Caller caller = Caller::here()) {
    detail::watch(name, {layout_of<T>, data, count}, {}, options, caller);
}

/// Records and checks a Buffer, a PingPong's read side, a PitchedBuffer, a Span2D, or any container that has
/// `data()` and `size()`.
template <detail::Watchable Source>
void watch(std::string_view name, const Source& source, StreamRef stream, const WatchOptions& options = {},
           Caller caller = Caller::here()) {
    detail::watch(name, detail::watched(source), stream, options, caller);
}

template <detail::Watchable Source>
void watch(std::string_view name, const Source& source, const WatchOptions& options = {},
           Caller caller = Caller::here()) {
    detail::watch(name, detail::watched(source), {}, options, caller);
}

/// Waits until every call so far has been checked and written, and reports what was found. A normal exit does
/// the same, but does not throw. Call it before cudaDeviceReset, which can crash the program while the
/// library's thread is still reading the GPU.
void flush_watch();

}  // namespace mote
