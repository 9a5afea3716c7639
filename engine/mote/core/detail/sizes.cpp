#include <array>
#include <cmath>
#include <limits>

#include <mote/core/detail/sizes.hpp>
#include <mote/core/detail/text.hpp>

namespace mote::detail {

std::size_t checked_bytes(std::size_t count, std::size_t element_size, Caller caller) {
    // Pointer differences and OpenGL sizes are signed.
    constexpr std::size_t largest = std::numeric_limits<std::ptrdiff_t>::max();
    if (element_size != 0 && count > largest / element_size) {
        throw AllocationError(text("hold ", count, " elements of ", element_size, " bytes"),
                              "the size in bytes overflows", caller);
    }
    return count * element_size;
}

void require_range(const char* verb, std::size_t first, std::size_t count, std::size_t size, Caller caller) {
    if (first > size || count > size - first) {
        throw RangeError(text(verb, ' ', count, " elements from index ", first),
                         text("the range is out of bounds, as there are only ", size), caller);
    }
}

std::string format_bytes(std::size_t bytes) {
    constexpr std::array units{"B", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB"};
    auto amount = static_cast<double>(bytes);
    std::size_t unit = 0;
    for (; amount >= 1024; ++unit) amount /= 1024;
    return text(amount >= 10 ? std::round(amount) : std::round(amount * 10) / 10, ' ', units.at(unit));
}

}  // namespace mote::detail
