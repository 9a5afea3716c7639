#pragma once

#include <filesystem>
#include <functional>

#include <mote/watch/watch.hpp>

namespace mote::watching {

/// What the MOTE_WATCH variables say.
struct Settings {
    bool is_on = true;
    std::filesystem::path folder;  ///< empty for a new temporary one
    std::uint64_t every = 1;       ///< calls to a snapshot; 0 for none
    std::size_t disk_bytes = std::size_t{2} << 30;
    std::size_t memory_bytes = std::size_t{2} << 30;
    std::optional<std::string> condition;
    std::optional<Then> then;
    std::optional<bool> blocking;
    std::optional<bool> keep_all;

    /// A value that cannot be read is passed to `warn`, and left at its default.
    static Settings from_environment(const std::function<void(const std::string&)>& warn);

    [[nodiscard]] WatchOptions applied_to(WatchOptions options) const;
};

}  // namespace mote::watching
