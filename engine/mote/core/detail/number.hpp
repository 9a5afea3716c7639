#pragma once

// Functions that read a number whose type is known only at run time, on the CPU or the GPU.

#include <cmath>
#include <cstring>

#include <mote/core/host_device.hpp>
#include <mote/core/layout.hpp>

namespace mote::detail {

template <class To, class From>
MOTE_HOST_DEVICE To bit_cast(From from) {
    static_assert(sizeof(To) == sizeof(From));
    To to;
    memcpy(static_cast<void*>(&to), static_cast<const void*>(&from), sizeof to);
    return to;
}

/// The bits of an IEEE 754 half-precision float.
struct Half {
    std::uint16_t bits;
};
/// The bits of a bfloat16, which are the top 16 bits of a float.
struct BrainFloat {
    std::uint16_t bits;
};

/// Converts a stored number, exactly, to a type that supports arithmetic. Only 16-bit floats change type.
template <class T>
MOTE_HOST_DEVICE T widened(T number) {
    return number;
}
MOTE_HOST_DEVICE inline float widened(BrainFloat number) {
    return bit_cast<float>(std::uint32_t{number.bits} << 16);
}
MOTE_HOST_DEVICE inline float widened(Half number) {
    const std::uint32_t sign = (number.bits & 0x8000U) << 16;
    const std::uint32_t rest = (number.bits & 0x7fffU) << 13;
    if ((number.bits & 0x7c00U) == 0x7c00U) return bit_cast<float>(sign | rest | 0x7f800000U);
    return bit_cast<float>(sign | rest) * 0x1p112F;  // the difference of the two exponents' biases
}

/// Calls `use` with a value of the C++ type that stores `type`.
template <class Use>
MOTE_HOST_DEVICE auto with_type(Scalar type, const Use& use) {
    switch (type) {
        case Scalar::i8: return use(std::int8_t{});
        case Scalar::u8: return use(std::uint8_t{});
        case Scalar::i16: return use(std::int16_t{});
        case Scalar::u16: return use(std::uint16_t{});
        case Scalar::i32: return use(std::int32_t{});
        case Scalar::u32: return use(std::uint32_t{});
        case Scalar::i64: return use(std::int64_t{});
        case Scalar::u64: return use(std::uint64_t{});
        case Scalar::f16: return use(Half{});
        case Scalar::bf16: return use(BrainFloat{});
        case Scalar::f64: return use(double{});
        default: return use(float{});
    }
}

/// Reads a `Stored` from `address` and widens it. Unless `aligned` is set, it copies bytes, because files
/// pack their fields without padding and a GPU faults on a misaligned load.
template <class Stored>
MOTE_HOST_DEVICE auto load(const std::byte* address, [[maybe_unused]] bool aligned = false) {
#ifdef __CUDA_ARCH__
    if (aligned) return widened(*reinterpret_cast<const Stored*>(address));
#endif
    Stored stored;
    memcpy(&stored, address, sizeof stored);
    return widened(stored);
}

MOTE_HOST_DEVICE inline bool is_real(Scalar type) {
    return type >= Scalar::f32;
}
MOTE_HOST_DEVICE inline bool is_signed_integer(Scalar type) {
    return type == Scalar::i8 || type == Scalar::i16 || type == Scalar::i32 || type == Scalar::i64;
}

/// Holds a number of any Scalar type exactly, as the bits of a double or as an integer extended to 64 bits.
using Word = std::uint64_t;

template <class T>
MOTE_HOST_DEVICE Word word_of(T number) {
    if constexpr (std::is_floating_point_v<T>) {
        return bit_cast<Word>(static_cast<double>(number));
    } else {
        return static_cast<Word>(static_cast<std::int64_t>(number));
    }
}

MOTE_HOST_DEVICE inline Word load_word(Scalar type, const std::byte* address, bool aligned = false) {
    return with_type(type, [&](auto stored) { return word_of(load<decltype(stored)>(address, aligned)); });
}

/// Converts a Word of the given type to a double. Integers of more than 53 bits are rounded.
MOTE_HOST_DEVICE inline double real_of(Scalar type, Word word) {
    if (is_real(type)) return bit_cast<double>(word);
    return type == Scalar::u64 ? static_cast<double>(word)
                               : static_cast<double>(static_cast<std::int64_t>(word));
}

/// Returns a - b for Words of any two types. Converting both to doubles first would lose the low bits of a
/// large integer; this result is zero only if they are equal, and always has the right sign.
MOTE_HOST_DEVICE inline double exact_difference(Scalar a_type, Word a, Scalar b_type, Word b) {
    // Without its lowest 11 bits, a 64-bit integer fits a double.
    const auto low_bits = [](Scalar type, Word word) -> Word {
        return !is_real(type) && fabs(real_of(type, word)) >= 0x1p53 ? word & 0x7ff : 0;
    };
    const Word a_low = low_bits(a_type, a);
    const Word b_low = low_bits(b_type, b);
    return (real_of(a_type, a - a_low) - real_of(b_type, b - b_low)) +
           (static_cast<double>(a_low) - static_cast<double>(b_low));
}

MOTE_HOST_DEVICE inline bool is_less(Scalar type, Word a, Word b) {
    if (is_real(type)) return bit_cast<double>(a) < bit_cast<double>(b);
    return type == Scalar::u64 ? a < b : static_cast<std::int64_t>(a) < static_cast<std::int64_t>(b);
}

inline double load_real(const Field& field, const std::byte* element) {
    return real_of(field.type, load_word(field.type, element + field.offset));
}

}  // namespace mote::detail
