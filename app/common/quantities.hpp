#pragma once

// These functions parse counts and sizes as people type them. Every failure is an InputError that says what
// is accepted.

#include <cstdint>
#include <string>
#include <string_view>

#include <mote/gl/extent.hpp>
#include <mote/io/quantities.hpp>

namespace mote::app {

inline constexpr std::uint64_t max_particles = 1'000'000'000'000;

inline std::size_t parse_count(std::string_view text) {
    return parse_whole("the count", text, 1, max_particles);
}

/// Parses the half-life of trails, in steps.
float parse_trails(std::string_view text);

/// Parses a size in pixels, such as "1920x1080".
Extent parse_extent(std::string_view text);

}  // namespace mote::app
