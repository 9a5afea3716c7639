#include <limits>

#include <mote/cuda/launch.hpp>

#include "support/machine.hpp"

namespace mote::test {
namespace {

TEST(LaunchSizes, RoundUpWithoutWrapping) {
    constexpr std::size_t two_to_32 = std::size_t{1} << 32;
    EXPECT_EQ(block_count(0, 256), 0U);
    EXPECT_EQ(block_count(256, 256), 1U);
    EXPECT_EQ(block_count(257, 256), 2U);
    EXPECT_EQ(block_count(two_to_32 - 1, 256), two_to_32 / 256);
    EXPECT_EQ(padded_thread_count(two_to_32 - 1, 256), two_to_32);
    EXPECT_EQ(padded_thread_count(two_to_32 + 1, 1000), 4'294'968'000U);
    EXPECT_EQ(block_count(std::numeric_limits<std::size_t>::max(), 2), std::size_t{1} << 63);
    EXPECT_REFUSED(padded_thread_count(std::numeric_limits<std::size_t>::max(), 2), LaunchError, "overflows");
    EXPECT_REFUSED(block_count(0, 0), LaunchError, "block size is zero");
}

}  // namespace
}  // namespace mote::test
