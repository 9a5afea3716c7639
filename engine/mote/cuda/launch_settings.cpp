// The part of launch.hpp that needs no CUDA runtime.
#include <atomic>
#include <cstdlib>
#include <limits>
#include <string_view>

#include <mote/core/detail/text.hpp>
#include <mote/cuda/launch.hpp>

namespace mote {
namespace {

std::atomic<bool>& synchronized() noexcept {
    static std::atomic<bool> on = [] {
        const char* value = std::getenv("MOTE_SYNC_LAUNCHES");
        return value != nullptr && *value != '\0' && std::string_view(value) != "0";
    }();
    return on;
}

}  // namespace

std::size_t block_count(std::size_t threads, unsigned block_size, Caller caller) {
    if (block_size == 0) throw LaunchError("size a launch", "the block size is zero", caller);
    // The familiar (threads + block_size - 1) / block_size wraps for the largest counts.
    return (threads / block_size) + (threads % block_size != 0 ? 1 : 0);
}

std::size_t padded_thread_count(std::size_t threads, unsigned block_size, Caller caller) {
    const std::size_t blocks = block_count(threads, block_size, caller);
    if (blocks > std::numeric_limits<std::size_t>::max() / block_size) {
        throw LaunchError(detail::text("pad ", threads, " threads to whole blocks"), "the count overflows",
                          caller);
    }
    return blocks * block_size;
}

void synchronize_launches(bool on) noexcept {
    synchronized() = on;
}
bool detail::launches_are_synchronized() noexcept {
    return synchronized();
}

}  // namespace mote
