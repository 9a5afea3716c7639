#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <vector>

#include <mote/core/span.hpp>
#include <mote/cuda/stream.hpp>
#include <mote/memory/memory.hpp>

namespace mote {

/// In a single buffer the two sides are the same storage.
enum class Side : std::uint8_t { read, write };

enum class Buffering : std::uint8_t { single, ping_pong };

/// Asks a constructor to skip zeroing the elements.
struct Uninitialized {
    constexpr explicit Uninitialized(int /*unused*/) {}  // no default, so that `{}` means a stream
};
inline constexpr Uninitialized uninitialized{0};

class AnyBuffer;

/// Buffers of any element types: `{positions, velocities}`.
using BufferList = std::vector<std::reference_wrapper<AnyBuffer>>;

namespace detail {

/// A buffer's storage, or two of them, before any element type is put on it.
struct Sides {
    std::shared_ptr<Storage> read;  // shared only so that views and mappings can notice its end
    std::shared_ptr<Storage> write;
    Memory memory = host_memory();
    std::size_t count = 0;
    bool borrowed = false;
    std::size_t guard_count = 0;  ///< elements of room after the last, in which an overrun can be seen
};

const std::shared_ptr<Storage>& storage_of(const AnyBuffer& buffer, Side side);

struct Move {
    BufferList buffers;
    Memory to;
    std::size_t guard_count = 0;
};

/// `move_together` for groups that go to different memories.
void move_groups(const std::vector<Move>& groups, StreamRef stream = {}, Caller caller = Caller::here());

}  // namespace detail

/// What Buffer<T> and PingPong<T> have in common, whatever T is.
/// An operation that throws for want of memory leaves the buffer as it was.
class AnyBuffer {
public:
    AnyBuffer(const AnyBuffer&) = delete;
    AnyBuffer& operator=(const AnyBuffer&) = delete;

    /// Elements on one side.
    [[nodiscard]] std::size_t size() const { return sides_.count; }
    [[nodiscard]] std::size_t size_bytes() const { return sides_.count * element_size_; }
    [[nodiscard]] std::size_t element_size() const { return element_size_; }
    [[nodiscard]] bool empty() const { return sides_.count == 0; }
    [[nodiscard]] Memory memory() const { return sides_.memory; }
    [[nodiscard]] Buffering buffering() const { return buffering_; }
    /// True for a VBO while a Mapping holds it.
    [[nodiscard]] bool mapped() const;

    /// Keeps the elements that fit and zeroes new ones. Waits for the stream, and ends all views.
    void resize(std::size_t count, StreamRef stream = {}, Caller caller = Caller::here());

    /// Keeps the contents of both sides. Waits for the stream, and ends all views.
    void move_to(const Memory& memory, StreamRef stream = {}, Caller caller = Caller::here());

    /// Copies `count` elements from index `first` to host memory at `destination`.
    void download_elements(Side side, void* destination, std::size_t first, std::size_t count,
                           StreamRef stream = {}, Caller caller = Caller::here()) const;

protected:
    AnyBuffer(std::size_t element_size, detail::Sides sides);
    ~AnyBuffer() = default;

private:
    template <class T>
    friend class Buffer;
    template <class T>
    friend class PingPong;
    friend const std::shared_ptr<detail::Storage>& detail::storage_of(const AnyBuffer& buffer, Side side);
    friend void detail::move_groups(const std::vector<detail::Move>& groups, StreamRef stream, Caller caller);

    AnyBuffer(std::size_t element_size, Buffering buffering)
        : element_size_(element_size), buffering_(buffering) {}
    AnyBuffer(AnyBuffer&& other) noexcept;
    AnyBuffer& operator=(AnyBuffer&& other) noexcept;

    void allocate(std::size_t count, const Memory& memory, Caller caller);
    void zero(Side side, StreamRef stream, Caller caller);
    void swap_sides() noexcept { sides_.read.swap(sides_.write); }
    [[nodiscard]] void* stable_address(Side side, Caller caller) const;
    void upload_elements(Side side, const void* source, std::size_t first, std::size_t count,
                         StreamRef stream, Caller caller);
    void fill_elements(Side side, const void* value, StreamRef stream, Caller caller);
    void copy_elements_from(const AnyBuffer& source, StreamRef stream, Caller caller);

    [[nodiscard]] detail::Sides new_sides(std::size_t count, const Memory& memory, Caller caller,
                                          std::size_t guard_count = 0) const;
    [[nodiscard]] detail::Sides copied_sides(std::size_t count, const Memory& memory, StreamRef stream,
                                             Caller caller, std::size_t guard_count = 0) const;

    std::size_t element_size_;
    Buffering buffering_;
    detail::Sides sides_;
};

/// `move_to` for several buffers: all of them move, or none does.
void move_together(const BufferList& buffers, const Memory& memory, StreamRef stream = {},
                   Caller caller = Caller::here());

}  // namespace mote
