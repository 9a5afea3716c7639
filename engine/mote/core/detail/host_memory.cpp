#include <algorithm>
#include <fstream>
#include <limits>
#include <optional>
#include <string>
#include <string_view>

#include <mote/core/detail/host_memory.hpp>
#include <mote/core/detail/sizes.hpp>
#include <mote/core/detail/text.hpp>

namespace mote::detail {
namespace {

/// The number that follows `key` in a kernel status file; with no key, the file's first word.
std::optional<std::size_t> number_in(const char* path, std::string_view key = {}) {
    std::ifstream file(path);
    for (std::string word; !key.empty() && file >> word && word != key;) {
    }
    std::size_t number = 0;
    return file >> number ? std::optional(number) : std::nullopt;
}

}  // namespace

std::size_t available_host_bytes() {
    std::size_t available = std::numeric_limits<std::size_t>::max();
    if (const auto kib = number_in("/proc/meminfo", "MemAvailable:")) available = *kib * 1024;
    if (const auto limit = number_in("/sys/fs/cgroup/memory.max")) {
        const std::size_t used = number_in("/sys/fs/cgroup/memory.stat", "anon").value_or(0);
        available = std::min(available, *limit - std::min(*limit, used));
    }
    return available;
}

void require_host_room(std::size_t bytes, Caller caller) {
    constexpr std::size_t worth_asking = std::size_t{64} << 20;
    if (bytes < worth_asking) return;
    if (const std::size_t available = available_host_bytes(); bytes > available) {
        throw AllocationError(text("allocate ", format_bytes(bytes), " of host memory"),
                              text("only ", format_bytes(available), " is available"), caller);
    }
}

}  // namespace mote::detail
