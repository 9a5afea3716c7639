// The part of copy.hpp that needs no CUDA runtime.
#include <algorithm>
#include <cstring>

#include <mote/core/detail/text.hpp>
#include <mote/cuda/copy.hpp>
#include <mote/cuda/detail/fill.hpp>

namespace mote::detail {

void require_same_size(std::size_t destination, std::size_t source, Caller caller) {
    if (destination != source) {
        throw CopyError(text("copy ", source, " elements into ", destination), "the sizes differ", caller);
    }
}

void fill_on_host(const FillRegion& region, const void* value) noexcept {
    if (region.row_bytes == 0) return;
    // The filled part doubles until it is a cache-sized block, which is then repeated.
    const std::size_t block = region.element_size * std::max<std::size_t>(1, 16384 / region.element_size);
    for (std::size_t y = 0; y < region.rows; ++y) {
        std::byte* row = region.start + (y * region.pitch);
        std::memmove(row, value, region.element_size);
        for (std::size_t done = region.element_size; done < region.row_bytes;) {
            const std::size_t bytes = std::min({done, block, region.row_bytes - done});
            std::memcpy(row + done, row, bytes);
            done += bytes;
        }
    }
}

}  // namespace mote::detail
