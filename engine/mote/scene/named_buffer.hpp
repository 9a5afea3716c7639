#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include <mote/core/layout.hpp>
#include <mote/inspect/elements.hpp>
#include <mote/memory/any_buffer.hpp>

namespace mote {

/// What a buffer is for. This decides which memory it lives in, and which tools look at it.
enum class Role : std::uint8_t {
    state,    ///< A ping-pong pair that steps read and write. It is in the memory mode's memory.
    data,     ///< Values from outside, such as a file's rows. They are in `scratch_memory`.
    drawn,    ///< Float4 points from outside, which are drawn as they are. They are in the memory mode's
              ///< memory.
    scratch,  ///< Intermediate results, which are neither saved nor swapped. They are in `scratch_memory`.
    alias,    ///< Another buffer of the same source, seen through another layout.
};

/// Returns the memory for buffers that are never drawn: device memory in every CUDA mode, and otherwise
/// host memory.
inline Memory scratch_memory(const Memory& mode_memory) {
    return mode_memory.uses_cuda() ? device_memory() : host_memory();
}

/// The numbers of the steps that a buffer's two sides hold.
struct SideSteps {
    std::uint64_t write = 0;
    std::uint64_t read = 0;

    friend bool operator==(const SideSteps&, const SideSteps&) = default;
};

/// One buffer of a Source, with all that the inspector needs to show it. It does not own the buffer.
struct NamedBuffer {
    std::string name;
    Layout layout;
    AnyBuffer* buffer = nullptr;
    Role role = Role::state;
    std::string help;
    std::vector<std::size_t> shape;  ///< The sides of a grid of any rank, with the slowest axis first.
    std::vector<Field> aliases;      ///< Other names by which filters know its fields.
    /// Set if the sides need not hold the source's step and the one before, as in a folder that skips steps.
    std::optional<SideSteps> steps;
    bool is_named = true;        ///< False if the names of its fields are a guess.
    bool is_stale = false;       ///< True if it changes from step to step, but was not saved at this one.
    FieldCategories categories;  ///< The names that the values of some fields stand for.

    /// Whether it holds the values that the source is about, and not a copy or an intermediate result.
    [[nodiscard]] bool is_primary() const { return role != Role::scratch && role != Role::alias; }
    /// Whether it lives in the memory mode's memory, and so may be a VBO.
    [[nodiscard]] bool follows_mode() const { return role == Role::state || role == Role::drawn; }
    /// Describes one side for an inspection job. A VBO has an address only while it is mapped.
    [[nodiscard]] Elements elements(Side side = Side::read) const;
};

/// Returns where one side of a buffer is now, or null for an empty buffer or an unmapped VBO.
std::byte* address_of(const AnyBuffer& buffer, Side side = Side::read);

}  // namespace mote
