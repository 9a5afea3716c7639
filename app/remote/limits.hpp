#pragma once

// The limits on what a browser may ask of mote. docs/remote.md states them, and assets/remote/view.js keeps
// within them.

#include <cstddef>

namespace mote::app::limits {

inline constexpr std::size_t message_bytes = 65'536;
inline constexpr int messages_per_second = 1000;
/// A stalled link delivers its messages all at once, so this many may come ahead of the rate.
inline constexpr int messages_at_once = 5000;
inline constexpr int least_picture_side = 64;
inline constexpr int most_picture_side = 4096;
inline constexpr int controlling_tabs = 8;
inline constexpr int watching_tabs = 16;
/// This also counts the connections that have not yet shown a token.
inline constexpr unsigned connections = 256;
/// A connection that has not made its request by then is closed.
inline constexpr unsigned request_seconds = 5;
/// A tab that has not answered for so long is closed.
inline constexpr unsigned silent_seconds = 60;

}  // namespace mote::app::limits
