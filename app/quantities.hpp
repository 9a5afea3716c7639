#pragma once

// Numbers as people type them. Every failure is an InputError that says what is accepted.

#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>

#include <mote/gl/extent.hpp>

namespace mote::app {

inline constexpr std::uint64_t most_particles = 1'000'000'000'000;

/// "4096", "250k", "1.5M", "1e9": a whole number from `least` to `most`. `what` names it in errors.
std::uint64_t parse_whole(std::string_view what, std::string_view text, std::uint64_t least,
                          std::uint64_t most);

inline std::size_t parse_count(std::string_view text) {
    return parse_whole("the count", text, 1, most_particles);
}

/// The shortest exact form that `parse_whole` reads: "16M", "250k", "4096".
std::string format_count(std::uint64_t count);

/// "0", "512M", "2GB", "1.5GiB".
std::size_t parse_bytes(std::string_view text);

/// STEM + ENDING, or else STEM-2 + ENDING and so on: the first that does not exist.
std::filesystem::path unused_path(const std::string& stem, const std::string& ending);

/// In steps.
float parse_trails(std::string_view text);

/// "1920x1080".
Extent parse_extent(std::string_view text);

}  // namespace mote::app
