#include <gtest/gtest.h>

#include <mote/core/detail/host_memory.hpp>

#include "support/files.hpp"

namespace mote::test {
namespace {

std::size_t available_with(const std::vector<std::pair<std::string, std::string>>& files) {
    const Scratch root;
    for (const auto& [name, contents] : files) {
        std::filesystem::create_directories((root / name).parent_path());
        static_cast<void>(root.write(name, contents));
    }
    return detail::available_host_bytes(root / "");
}

TEST(HostMemory, TheTightestLimitAboveTheProcessCounts) {
    EXPECT_EQ(available_with({{"proc/meminfo", "MemTotal: 90 kB\nMemAvailable: 50 kB\n"}}), 51200U);
    EXPECT_EQ(available_with({{"proc/meminfo", "MemAvailable: 50 kB\n"},
                              {"proc/self/cgroup", "0::/job/step\n"},
                              {"sys/fs/cgroup/job/step/memory.max", "max\n"},
                              {"sys/fs/cgroup/job/memory.max", "9000\n"},
                              {"sys/fs/cgroup/job/memory.stat", "anon 2000\nfile 6000\n"}}),
              7000U);
    EXPECT_EQ(available_with({{"proc/self/cgroup", "5:cpu:/other\n4:memory:/docker/1f\n"},
                              {"sys/fs/cgroup/memory/memory.limit_in_bytes", "800\n"},
                              {"sys/fs/cgroup/memory/memory.stat", "rss 1\ntotal_rss 300\n"}}),
              500U);
}

}  // namespace
}  // namespace mote::test
