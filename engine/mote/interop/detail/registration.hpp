#pragma once

#include <cstddef>
#include <memory>
#include <vector>

#include <mote/cuda/stream.hpp>
#include <mote/gl/detail/context_link.hpp>

struct cudaGraphicsResource;  // NOLINT(readability-identifier-naming)

namespace mote::detail {

/// A VBO registered with CUDA. Every cudaGraphics call that mote makes is behind this class.
class Registration {
public:
    Registration(unsigned vbo, Caller caller);
    Registration(const Registration&) = delete;
    Registration& operator=(const Registration&) = delete;
    ~Registration() { leave_stream(); }

    /// Null unless mapped.
    [[nodiscard]] std::byte* address() const noexcept { return state_->address; }

    [[nodiscard]] StreamRef stream() const { return state_->mapped_in; }
    /// Finishes with the stream that it is mapped in, which may be gone by the time it can be unmapped.
    void leave_stream() noexcept;

    /// Each hands the whole group over in one call: it is the hand-over that costs, whatever the size.
    static void map(const std::vector<Registration*>& group, StreamRef stream, Caller caller);
    static void unmap(const std::vector<Registration*>& group, Caller caller);

private:
    struct State {
        cudaGraphicsResource* resource = nullptr;
        std::byte* address = nullptr;
        StreamRef mapped_in;
    };
    std::shared_ptr<State> state_;  // shared with the release, which may have to wait for the context
    ContextLink context_;
};

/// The CUDA device that the current OpenGL context runs on.
int gl_device_index(Caller caller);

}  // namespace mote::detail
