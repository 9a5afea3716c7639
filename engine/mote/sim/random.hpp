#pragma once

#include <cstdint>

#include <mote/core/vector.hpp>

namespace mote {

/// Scrambles all bits into all bits. The multipliers are the "lowbias32" pair that Chris Wellons found.
MOTE_HOST_DEVICE inline std::uint32_t scramble(std::uint32_t x) {
    x = (x ^ (x >> 16)) * 0x7feb352dU;
    x = (x ^ (x >> 15)) * 0x846ca68bU;
    return x ^ (x >> 16);
}

/// Random numbers that depend on their keys alone, so that any thread, on any processor, draws the same.
class Random {
public:
    MOTE_HOST_DEVICE Random(std::uint32_t seed, std::uint32_t key) : state_(scramble(seed ^ scramble(key))) {}

    /// From 0 to just under 1.
    MOTE_HOST_DEVICE float uniform() {
        state_ += 0x9e3779b9U;
        return static_cast<float>(scramble(state_) >> 8) * 0x1p-24F;
    }

    /// From -1 to just under 1.
    MOTE_HOST_DEVICE float centred() { return 2 * uniform() - 1; }

    /// A unit vector, somewhat likelier along diagonals. It needs no sine, which CPU and GPU round
    /// differently.
    MOTE_HOST_DEVICE Vec3 direction() {
        const Vec3 in_cube{centred(), centred(), centred()};
        return in_cube * (1 / (length(in_cube) + 1e-12F));
    }

private:
    std::uint32_t state_;
};

}  // namespace mote
