#pragma once

#include <mote/inspect/filter_program.hpp>

namespace mote::watching {

/// The memory of an array with any strides: packed, pitched, sliced, transposed or broadcast.
struct StridedArray {
    static constexpr int max_rank = 8;

    const std::byte* data = nullptr;  ///< the element whose indices are all 0
    std::size_t element_size = 0;
    std::size_t count = 1;
    int rank = 0;
    FixedArray<std::size_t, max_rank> lengths{};     ///< the slowest axis is first
    FixedArray<std::ptrdiff_t, max_rank> strides{};  ///< in bytes

    static StridedArray packed(const std::byte* first, std::size_t element_size, std::size_t count) {
        StridedArray array{first, element_size};
        array.add_axis(count, static_cast<std::ptrdiff_t>(element_size));
        return array;
    }

    /// Appends a faster axis. It joins the one before if the two step through memory as a single axis would.
    void add_axis(std::size_t length, std::ptrdiff_t stride) {
        count *= length;
        if (length == 1) return;
        const bool joins = rank > 0 && static_cast<std::size_t>(strides[rank - 1]) ==
                                           length * static_cast<std::size_t>(stride);
        if (!joins) lengths[rank++] = 1;
        lengths[rank - 1] *= length;
        strides[rank - 1] = stride;
    }

    [[nodiscard]] MOTE_HOST_DEVICE std::size_t bytes() const { return count * element_size; }
    /// Returns the distance from each element to the next, if they lie one after another in a row. Otherwise
    /// it returns 0.
    [[nodiscard]] MOTE_HOST_DEVICE std::size_t even_stride() const {
        if (count <= 1) return element_size;
        const auto stride = static_cast<std::size_t>(strides[0]);
        return rank == 1 && stride >= element_size && stride <= UINT32_MAX ? stride : 0;
    }
    [[nodiscard]] MOTE_HOST_DEVICE bool is_packed() const { return even_stride() == element_size; }

    [[nodiscard]] MOTE_HOST_DEVICE const std::byte* address_of(std::size_t index) const {
        std::ptrdiff_t offset = 0;
        for (int axis = rank - 1; axis > 0; index /= lengths[axis--])
            offset += static_cast<std::ptrdiff_t>(index % lengths[axis]) * strides[axis];
        return data + offset + (static_cast<std::ptrdiff_t>(index) * strides[0]);
    }
};

}  // namespace mote::watching
