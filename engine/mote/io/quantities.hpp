#pragma once

// Numbers as people type them. Every failure is an InputError that says what is accepted.

#include <cstdint>
#include <string>
#include <string_view>

namespace mote {

/// "4096", "250k", "1.5M", "1e9": a whole number from `least` to `most`. `what` names it in errors.
std::uint64_t parse_whole(std::string_view what, std::string_view text, std::uint64_t least,
                          std::uint64_t most);

/// The shortest exact form that `parse_whole` reads: "16M", "250k", "4096".
std::string format_count(std::uint64_t count);

/// "0", "512M", "2GB", "1.5GiB".
std::size_t parse_bytes(std::string_view text);

}  // namespace mote
