#pragma once

// The test data that the watch tests and the watched program share.

#include <vector>

#include <mote/core/host_device.hpp>
#include <mote/core/layout.hpp>
#include <mote/core/vector.hpp>

namespace mote::test {

/// An element that encodes its own step and index, so that a test can tell where recorded data came from.
struct Stamp {
    std::uint32_t step;
    std::uint32_t index;
    float value;

    MOTE_HOST_DEVICE static Stamp of(std::uint64_t step, std::size_t index) {
        return {static_cast<std::uint32_t>(step), static_cast<std::uint32_t>(index),
                static_cast<float>((step * 7) + index)};
    }
    friend bool operator==(const Stamp&, const Stamp&) = default;
};

inline std::vector<Stamp> stamps(std::uint64_t step, std::size_t count) {
    std::vector<Stamp> all(count);
    for (std::size_t index = 0; index < count; ++index) all[index] = Stamp::of(step, index);
    return all;
}

/// Returns a point of a flat grid, whose height tells its step.
MOTE_HOST_DEVICE inline Vec3 stamped_point(std::uint64_t step, std::size_t index) {
    const std::size_t row = index / 256;
    return {static_cast<float>(index % 256), static_cast<float>(row), static_cast<float>(step % 64)};
}

inline constexpr std::size_t subject_count = 50'001;
inline constexpr std::size_t small_count = 100;

/// Runs one of the watched program's scenarios that need a GPU, and returns its exit code.
int run_on_gpu(const std::string& scenario);

}  // namespace mote::test

MOTE_LAYOUT(mote::test::Stamp, step, index, value);
