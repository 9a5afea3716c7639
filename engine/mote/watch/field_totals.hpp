#pragma once

// The checksum and the summary of one field, computed in the same way by the CPU and the GPU.

#include <mote/inspect/filter_program.hpp>

namespace mote::watching {

/// Where a field is in an element.
struct FieldPlace {
    std::uint32_t offset;
    Scalar type;
};

/// Some of one field's values: `count` of them, `pitch` bytes apart. A value's *position* is its number among
/// all values of all fields, in the order of the elements.
struct FieldValues {
    const std::byte* first;
    std::size_t pitch;
    unsigned count;
    std::uint64_t position;
    std::uint64_t position_step;
    bool is_aligned;
};

/// Maps a number to an unsigned integer, such that a greater number gives a greater integer.
MOTE_HOST_DEVICE inline std::uint64_t ordered_bits(Scalar type, detail::Word word) {
    constexpr std::uint64_t sign = std::uint64_t{1} << 63;
    if (type == Scalar::u64) return word;
    return detail::is_real(type) && word >= sign ? ~word : word ^ sign;
}

/// Undoes `ordered_bits`.
inline detail::Word word_of_ordered(Scalar type, std::uint64_t bits) {
    constexpr std::uint64_t sign = std::uint64_t{1} << 63;
    if (type == Scalar::u64) return bits;
    return detail::is_real(type) && bits < sign ? ~bits : bits ^ sign;
}

/// The totals of a field. They start as zero bytes, and two of them merge by maxima and sums alone, so that a
/// kernel can do that with atomic operations.
struct FieldTotals {
    /// Doubles beyond 2^900 are added up apart, and scaled by this, so that neither sum can overflow.
    static constexpr double shrinking = 0x1p-64;

    unsigned long long inverted_least;  ///< the complement of the least finite value's `ordered_bits`
    unsigned long long greatest;
    unsigned long long not_finite;
    /// The sum of a hash of each value's bits and position. It is the same in any order of adding, but
    /// changes if any one value does, or if two values change places.
    unsigned long long checksum;
    double sum;
    double shrunk_sum;

    MOTE_HOST_DEVICE void merge(const FieldTotals& other) {
        inverted_least = max_of(inverted_least, other.inverted_least);
        greatest = max_of(greatest, other.greatest);
        not_finite += other.not_finite;
        checksum += other.checksum;
        sum += other.sum;
        shrunk_sum += other.shrunk_sum;
    }

    MOTE_HOST_DEVICE void add(Scalar type, const FieldValues& values) {
        if (values.count == 0) return;
        detail::with_type(type, [&](auto stored) { this->add_as<decltype(stored)>(type, values); });
    }

private:
    /// An odd number near 2^64 over the golden ratio, whose multiples are evenly spread.
    static constexpr std::uint64_t spreading = 0x9e3779b97f4a7c15;

    /// Scrambles 64 bits. Each step can be undone, so no two inputs give the same result.
    MOTE_HOST_DEVICE static std::uint64_t hash(std::uint64_t bits) {
        bits = (bits ^ (bits >> 32)) * 0xd6e8feb86659fd93;
        bits = (bits ^ (bits >> 32)) * spreading;
        return bits ^ (bits >> 32);
    }

    template <class Stored>
    MOTE_HOST_DEVICE void add_as(Scalar type, const FieldValues& values) {
        using Bits =
            std::conditional_t<sizeof(Stored) <= 2,
                               std::conditional_t<sizeof(Stored) == 1, std::uint8_t, std::uint16_t>,
                               std::conditional_t<sizeof(Stored) == 4, std::uint32_t, std::uint64_t>>;
        using T = decltype(detail::widened(Stored{}));
        T low = detail::load<Stored>(values.first, values.is_aligned);
        T high = low;
        if constexpr (std::is_floating_point_v<T>) high = -(low = INFINITY);
        std::uint64_t key = (values.position + 1) * spreading;
        const std::uint64_t key_step = values.position_step * spreading;
        FieldTotals part{};
        unsigned bad = 0;
        const auto take = [&](Bits bits) {
            part.checksum += hash(key ^ bits);
            key += key_step;
            const T value = detail::widened(detail::bit_cast<Stored>(bits));
            if constexpr (std::is_floating_point_v<T>) {
                if (const bool is_finite = std::abs(value) < INFINITY; !is_finite) {
                    ++bad;
                    return;
                }
            }
            low = min_of(value, low);
            high = max_of(value, high);
            if (std::is_same_v<T, double> && fabs(static_cast<double>(value)) > 0x1p900) {
                part.shrunk_sum += static_cast<double>(value) * shrinking;
            } else {
                part.sum += static_cast<double>(value);
            }
        };

        constexpr int batch = 8;
        const std::byte* address = values.first;
        unsigned left = values.count;
        for (; left >= batch && values.is_aligned; left -= batch) {
            FixedArray<Bits, batch> loaded;  // the whole batch is loaded first, so that the loads overlap
            MOTE_UNROLL
            for (int k = 0; k < batch; ++k, address += values.pitch)
                loaded[k] = detail::load<Bits>(address, true);
            MOTE_UNROLL
            for (int k = 0; k < batch; ++k) take(loaded[k]);
        }
        for (; left > 0; --left, address += values.pitch)
            take(detail::load<Bits>(address, values.is_aligned));

        part.not_finite = bad;
        if (bad < values.count) {
            part.inverted_least = ~ordered_bits(type, detail::word_of(low));
            part.greatest = ordered_bits(type, detail::word_of(high));
        }
        merge(part);
    }
};

}  // namespace mote::watching
