#pragma once

#include <optional>
#include <vector>

#include <mote/memory/buffer.hpp>

namespace mote {

/// Some neighbouring elements of a buffer, as they were at one moment.
struct Rows {
    std::size_t buffer = 0;  ///< which buffer, in the caller's numbering
    Side side = Side::read;
    std::size_t first = 0;
    std::size_t count = 0;

    friend bool operator==(const Rows&, const Rows&) = default;
};

/// Brings a few rows of a live buffer to the host without making the frame wait: the copy is queued behind
/// the kernels, and picked up by a later frame.
class RowFetcher {
public:
    /// True while a copy is on its way, during which no other can start.
    [[nodiscard]] bool busy() const { return in_flight_.has_value(); }

    /// Starts copying `rows` from `storage_side` of `source`, which is `rows.side` unless a swap is due.
    void start(const Rows& rows, const AnyBuffer& source, Side storage_side, StreamRef stream);
    /// Takes delivery if the copy has arrived.
    void poll();
    /// Drops what was fetched, and what is on its way.
    void clear();

    [[nodiscard]] const Rows& rows() const { return arrived_; }
    [[nodiscard]] const std::vector<std::byte>& bytes() const { return bytes_; }

private:
    Buffer<std::byte> landing_;  // page-locked for CUDA sources, or the copy would block
    std::size_t landing_bytes_ = 0;
    std::optional<Event> arrival_;
    std::optional<Rows> in_flight_;
    Rows arrived_;
    std::vector<std::byte> bytes_;
};

}  // namespace mote
