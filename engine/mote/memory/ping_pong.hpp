#pragma once

#include <type_traits>
#include <utility>
#include <vector>

#include <mote/memory/any_buffer.hpp>

namespace mote {

/// Two equal arrays: a step reads one and writes the other, then they swap roles. With `Buffering::single`
/// both roles fall on one array. Operations wait until they are done, unless given a stream.
template <class T>
class PingPong : public AnyBuffer {
    static_assert(std::is_trivially_copyable_v<T>, "elements are copied as bytes");

public:
    PingPong() : AnyBuffer(sizeof(T), Buffering::ping_pong) {}

    PingPong(std::size_t count, const Memory& memory, Buffering buffering, Uninitialized /*tag*/,
             Caller caller = Caller::here())
        : AnyBuffer(sizeof(T), buffering) {
        allocate(count, memory, caller);
    }

    /// `count` elements a side, whose bytes are zero.
    PingPong(std::size_t count, const Memory& memory, Buffering buffering = Buffering::ping_pong,
             StreamRef stream = {}, Caller caller = Caller::here())
        : PingPong(count, memory, buffering, uninitialized, caller) {
        zero(Side::read, stream, caller);
        if (buffering == Buffering::ping_pong) zero(Side::write, stream, caller);
    }

    /// The read side holds `host_data`; a separate write side is zero.
    PingPong(Span<const T> host_data, const Memory& memory, Buffering buffering = Buffering::ping_pong,
             StreamRef stream = {}, Caller caller = Caller::here())
        : PingPong(host_data.size(), memory, buffering, uninitialized, caller) {
        upload(Side::read, host_data, 0, stream, caller);
        if (buffering == Buffering::ping_pong) zero(Side::write, stream, caller);
    }

    explicit PingPong(detail::Sides sides) : AnyBuffer(sizeof(T), std::move(sides)) {}

    /// What was written becomes what is read. No bytes move, so it is allowed while mapped.
    void swap() noexcept { swap_sides(); }

    /// Valid until the buffer is resized, moved to another memory or destroyed. A VBO's comes from a Mapping.
    [[nodiscard]] Span<T> view(Side side, Caller caller = Caller::here()) {
        return {static_cast<T*>(stable_address(side, caller)), size()};
    }
    [[nodiscard]] Span<const T> view(Side side, Caller caller = Caller::here()) const {
        return {static_cast<const T*>(stable_address(side, caller)), size()};
    }
    [[nodiscard]] Span<const T> read(Caller caller = Caller::here()) const {
        return view(Side::read, caller);
    }
    [[nodiscard]] Span<T> write(Caller caller = Caller::here()) { return view(Side::write, caller); }

    /// Copies all of `host_data` to the elements from `first` on.
    void upload(Side side, Span<const T> host_data, std::size_t first = 0, StreamRef stream = {},
                Caller caller = Caller::here()) {
        upload_elements(side, host_data.data(), first, host_data.size(), stream, caller);
    }

    /// Fills all of `host_data` with the elements from `first` on.
    void download(Side side, Span<T> host_data, std::size_t first = 0, StreamRef stream = {},
                  Caller caller = Caller::here()) const {
        download_elements(side, host_data.data(), first, host_data.size(), stream, caller);
    }

    /// Always waits.
    [[nodiscard]] std::vector<T> to_vector(Side side, StreamRef stream = {},
                                           Caller caller = Caller::here()) const {
        std::vector<T> elements(size());
        download(side, elements, 0, stream, caller);
        if (!stream.blocking()) stream.synchronize(caller);
        return elements;
    }

    void fill(Side side, const T& value, StreamRef stream = {}, Caller caller = Caller::here()) {
        fill_elements(side, &value, stream, caller);
    }
};

}  // namespace mote
