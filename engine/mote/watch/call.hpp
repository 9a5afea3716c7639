#pragma once

// One call of `mote::watch` or of the C interface, as the watcher passes it around.

#include <span>

#include <mote/watch/strided_array.hpp>
#include <mote/watch/watch.hpp>

namespace mote::watching {

/// The arguments of a call. Nothing in it has been checked, and it owns nothing.
struct Call {
    detail::Watched what;
    StreamRef stream;
    WatchOptions options;
    Caller caller;

    // The C interface gives these instead of the layout, the count and the rows of `what`.
    std::string_view layout_text;
    std::span<const std::size_t> shape;
    const std::ptrdiff_t* strides = nullptr;  ///< one for each axis; null if the elements are packed
    const char* mistake = nullptr;            ///< why the arguments could not be taken, if they could not

    // Only the Python package gives these.
    /// The bytes from one field of an element to the next, if they do not lie side by side.
    std::optional<std::ptrdiff_t> field_stride;
    bool is_on_host = false;  ///< true if CUDA need not be asked where the data is, which would start it

    /// Returns the layout as an .npy file needs it. Throws if it is not valid.
    [[nodiscard]] Layout layout() const;
    /// Returns the axes of the elements. It is empty if they are a plain list.
    [[nodiscard]] std::vector<std::size_t> grid_shape() const;
    [[nodiscard]] bool is_empty() const;
    /// Describes the memory of the elements, whose first is at `data`. With a `field_stride`, it is an array
    /// of single fields. Throws if that cannot be right.
    [[nodiscard]] StridedArray array_at(const void* data, const Layout& layout) const;
};

/// Says which call a check or a copy belongs to.
struct Label {
    std::uint64_t call = 0;   ///< counts the calls under its name from 1; 0 if there is no copy
    std::uint64_t order = 0;  ///< counts the calls under all names from 1
    std::uint64_t round = 0;  ///< see Rounds
    std::uint64_t step = 0;
    std::size_t count = 0;
    std::vector<std::size_t> shape;  ///< the axes of a grid, or empty

    /// Returns what is added to the checksum of the elements, so that the same bytes in another grid differ.
    [[nodiscard]] std::uint64_t shape_checksum() const {
        std::uint64_t sum = 0;
        for (const std::size_t length : shape) sum = (sum + length + 1) * 0x9e3779b97f4a7c15;
        return sum;
    }
};

}  // namespace mote::watching
