#pragma once

#include <mote/inspect/job_runner.hpp>
#include <mote/scene/source.hpp>

namespace mote {

/// A source's buffers while they are mapped, as the debugging tools see them. Here `Side::read` always means
/// the newest state, whether or not the frame has swapped the sides yet.
struct MappedState {
    const Source& source;
    JobRunner& runner;
    StreamRef stream;
    Side newest = Side::read;  ///< The side of the storage that holds the newest state.

    /// Translates a side as the tools mean it into the side of the storage.
    [[nodiscard]] Side storage_side(Side side) const {
        return (side == Side::read) == (newest == Side::read) ? Side::read : Side::write;
    }
    [[nodiscard]] std::byte* address(const AnyBuffer& buffer, Side side = Side::read) const {
        return address_of(buffer, storage_side(side));
    }
    [[nodiscard]] Elements elements(std::size_t buffer, Side side = Side::read) const;
    /// Returns `buffer`, and then the other buffers whose fields a filter on it may name.
    [[nodiscard]] std::vector<Elements> joined(std::size_t buffer, Side side = Side::read) const;
    /// Returns the indices of the buffers that make up a simulation's state.
    [[nodiscard]] std::vector<std::size_t> state_buffers() const;
    /// Queues a copy in the stream. Without `uses_cuda`, both ends must be on the host.
    void copy(std::byte* to, const std::byte* from, std::size_t bytes, bool uses_cuda) const;
};

}  // namespace mote
