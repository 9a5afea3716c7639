#pragma once

#include <mote/core/layout.hpp>

namespace mote::detail {

constexpr std::size_t size_of(Scalar type) {
    if (type == Scalar::i8 || type == Scalar::u8) return 1;
    if (type == Scalar::i16 || type == Scalar::u16 || type == Scalar::f16 || type == Scalar::bf16) return 2;
    return type == Scalar::i32 || type == Scalar::u32 || type == Scalar::f32 ? 4 : 8;
}

/// One field of the element at `element`: the shortest decimal that reads back exactly, or its bits in hex.
std::string format_field(const Field& field, const void* element, bool hex = false);

}  // namespace mote::detail
