#pragma once

// Maps numbers to colours, and packs a colour and a radius into the fourth component of a drawn point.

#include <cfloat>

#include <mote/core/detail/maths.hpp>
#include <mote/core/detail/number.hpp>

namespace mote {

/// Says how values are spread over the colours.
enum class Scale : std::uint8_t {
    linear,
    log,         ///< Equal ratios get equal differences of colour.
    diverging,   ///< It is linear, with two hues that meet in the middle of the range.
    categories,  ///< Each distinct value has a colour of its own.
};

/// The most categories that have colours of their own.
inline constexpr int max_categories = 20;

/// Returns the colour of a category, in linear light. The second ten are paler shades of the first ten.
MOTE_HOST_DEVICE inline Vec3 category_colour(int category) {
    static constexpr FixedArray<Vec3, 10> hues{{{0.04F, 0.30F, 0.90F},
                                                {1.00F, 0.33F, 0.02F},
                                                {0.03F, 0.55F, 0.16F},
                                                {0.75F, 0.03F, 0.04F},
                                                {0.40F, 0.14F, 0.78F},
                                                {0.92F, 0.78F, 0.03F},
                                                {0.03F, 0.68F, 0.74F},
                                                {0.92F, 0.26F, 0.60F},
                                                {0.28F, 0.11F, 0.04F},
                                                {0.42F, 0.80F, 0.05F}}};
    return mix(hues[category % 10], {1, 1, 1}, category % max_categories < 10 ? 0 : 0.42F);
}

/// Turns values into colours in linear light. Kernels take it by value.
struct ColourMap {
    Scale scale = Scale::linear;
    double low = 0;
    double high = 1;
    FixedArray<Vec3, 5> stops{};  ///< evenly spaced colours from `low` to `high`
    /// The number of `categories`. With none, there were too many to list, and their colours repeat.
    int category_count = 0;
    FixedArray<double, max_categories> categories{};

    MOTE_HOST_DEVICE static Vec3 not_finite() { return {1, 0, 0.25F}; }
    /// The colour of a value that the scale has no place for, such as zero on a logarithmic scale.
    MOTE_HOST_DEVICE static Vec3 off_scale() { return {0.3F, 0.3F, 0.3F}; }

    /// The part of `place_of` that is the same for all values.
    struct Placing {
        double start;
        double inverse_span;
    };
    [[nodiscard]] MOTE_HOST_DEVICE Placing placing() const {
        return {along_scale(low), min_of(1 / (along_scale(high) - along_scale(low)), DBL_MAX)};
    }

    /// Returns where a value lies in the range: 0 at `low`, and 1 at `high`.
    [[nodiscard]] MOTE_HOST_DEVICE double place_of(double value, const Placing& known) const {
        if (high <= low) return value == low ? 0.5 : static_cast<double>(value > low);
        return (along_scale(value) - known.start) * known.inverse_span;
    }
    [[nodiscard]] double place_of(double value) const { return place_of(value, placing()); }

    [[nodiscard]] MOTE_HOST_DEVICE Vec3 at_place(double place) const {
        const auto steps = static_cast<float>(4 * min_of(max_of(place, 0.0), 1.0));
        const int stop = min_of(static_cast<int>(steps), 3);
        return mix(stops[stop], stops[stop + 1], steps - static_cast<float>(stop));
    }

    [[nodiscard]] MOTE_HOST_DEVICE Vec3 of(double value, const Placing& known) const {
        if (const bool is_number = fabs(value) < HUGE_VAL; !is_number) return not_finite();
        if (scale == Scale::log && value <= 0) return off_scale();
        if (scale != Scale::categories) return at_place(place_of(value, known));
        if (category_count == 0)
            return category_colour(static_cast<int>(fmod(fabs(value), double{max_categories})));
        for (int category = 0; category < category_count; ++category) {
            if (categories[category] == value) return category_colour(category);
        }
        return off_scale();
    }
    [[nodiscard]] Vec3 of(double value) const { return of(value, placing()); }

    /// Returns a value's logarithm on a logarithmic scale. Otherwise it halves the value, so that the
    /// difference of two cannot overflow.
    [[nodiscard]] MOTE_HOST_DEVICE double along_scale(double value) const {
        return scale == Scale::log ? log(value) : value / 2;
    }
};

/// The fourth component of a drawn point has one of two packed forms. Both store the square root of each
/// channel, since few bits of that show no banding.
namespace point_packing {

MOTE_HOST_DEVICE inline std::uint32_t channel_bits(Vec3 roots, unsigned bits) {
    const auto top = static_cast<float>((1U << bits) - 1);
    const auto level = [top](float root) {
        return static_cast<std::uint32_t>(rintf(min_of(max_of(root, 0.0F), 1.0F) * top));
    };
    return (((level(roots.x) << bits) | level(roots.y)) << bits) | level(roots.z);
}

/// Returns the number 0xRRGGBB, which a float holds exactly.
MOTE_HOST_DEVICE inline float colour(Vec3 roots) {
    return static_cast<float>(channel_bits(roots, 8));
}

/// A radius is stored as a share of the set's largest, in a tiny float with 4 bits of exponent and 7 of
/// mantissa. That is exact to 0.4%, down to a share of 2^-16. This is the 32-bit float that the code 0 means.
inline constexpr std::uint32_t least_share_bits = (((127U - 16) << 7) + 1) << 16;

/// Returns 11 bits of radius above 21 bits of colour. The result is not a number; only its bits count.
MOTE_HOST_DEVICE inline float colour_and_radius(Vec3 roots, float radius_share) {
    const auto share_bits = detail::bit_cast<std::uint32_t>(min_of(max_of(radius_share, 0x1p-17F), 1.0F));
    const std::uint32_t code = (max_of(share_bits, least_share_bits) - least_share_bits + 0x8000U) >> 16;
    return detail::bit_cast<float>((code << 21) | channel_bits(roots, 7));
}

/// These two decode what `colour_and_radius` returns. shaders/sphere.vert does the same.
MOTE_HOST_DEVICE inline float radius_share_in(float word) {
    return detail::bit_cast<float>(((detail::bit_cast<std::uint32_t>(word) >> 21) << 16) + least_share_bits);
}

MOTE_HOST_DEVICE inline Vec3 colour_beside_radius(float word) {
    const auto bits = detail::bit_cast<std::uint32_t>(word);
    const Vec3 root = Vec3{static_cast<float>((bits >> 14) & 127), static_cast<float>((bits >> 7) & 127),
                           static_cast<float>(bits & 127)} *
                      (1.0F / 127);
    return {root.x * root.x, root.y * root.y, root.z * root.z};
}

}  // namespace point_packing

}  // namespace mote
