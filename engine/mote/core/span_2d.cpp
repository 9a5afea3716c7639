#include <mote/core/detail/text.hpp>
#include <mote/core/span_2d.hpp>

namespace mote::detail {

void require_pitch(Size2D size, std::size_t element_size, std::size_t alignment, std::size_t pitch_bytes,
                   Caller caller) {
    const std::size_t row_bytes = checked_bytes(size.width, element_size, caller);
    checked_bytes(size.height, pitch_bytes, caller);
    if (pitch_bytes < row_bytes || pitch_bytes % alignment != 0) {
        throw RangeError(text("view rows of ", row_bytes, " bytes with a pitch of ", pitch_bytes),
                         text("a pitch is in bytes, at least a row long, and a multiple of ", alignment),
                         caller);
    }
}

void require_area(Size2D size, std::size_t count, Caller caller) {
    if (checked_bytes(size.width, size.height, caller) != count) {
        throw RangeError(text("view ", count, " elements as ", size.width, 'x', size.height),
                         "the sizes differ", caller);
    }
}

}  // namespace mote::detail
