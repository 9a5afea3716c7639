#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <vector>

#include <mote/cuda/stream.hpp>
#include <mote/gl/detail/context_link.hpp>

struct cudaGraphicsResource;  // NOLINT(readability-identifier-naming)

namespace mote::detail {

/// A VBO or a 2D texture, registered with CUDA. Every cudaGraphics call of the engine is behind this class.
class Registration {
public:
    enum class Kind : std::uint8_t { vbo, texture };

    Registration(unsigned name, Caller caller, Kind kind = Kind::vbo);
    Registration(const Registration&) = delete;
    Registration& operator=(const Registration&) = delete;
    ~Registration() { leave_stream(); }

    /// Null unless it is a VBO, and mapped.
    [[nodiscard]] std::byte* address() const noexcept { return state_->address; }

    /// Overwrites a mapped texture from device memory, in the stream that it is mapped in.
    void fill_texture(const void* texels, std::size_t row_bytes, std::size_t rows, Caller caller) const;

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
        Kind kind = Kind::vbo;
        unsigned name = 0;
        bool mapped = false;

        void note_unmapped() {
            mapped = false;
            address = nullptr;
        }
    };
    std::shared_ptr<State> state_;  // shared with the release, which may have to wait for the context
    ContextLink context_;
};

/// The CUDA device that the current OpenGL context runs on.
int gl_device_index(Caller caller);

}  // namespace mote::detail
