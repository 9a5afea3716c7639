#pragma once

// The messages that a browser's tab sends. Each is a JSON object, whose "type" says what it is.

#include <string>
#include <string_view>

#include <mote/gl/extent.hpp>

#include "ui/input_event.hpp"

namespace mote::app {

/// The room that the tab has for the picture. Its size is zero while it is hidden.
struct SizeMessage {
    Extent pixels;
    float density = 1;  ///< The screen's pixels for each of the page's.
    bool is_fullscreen = false;
};

/// Confirms that an update has been drawn.
struct ShownMessage {
    std::uint32_t number = 0;
};

/// Asks for an update that repeats this number, once a frame has been drawn after the input before it. This
/// shows that mote is still there, and how long its answer takes.
struct MarkMessage {
    std::uint32_t number = 0;
};

struct PasteMessage {
    std::string text;
};

/// Says that the tab has lost the keyboard, so that no key or button counts as held any longer.
struct ReleaseMessage {};

/// In an event of the pointer, the position is a fraction of the picture's width and height.
using Message =
    std::variant<SizeMessage, ShownMessage, MarkMessage, PasteMessage, ReleaseMessage, InputEvent>;

/// Throws an InputError unless the text is a well-formed message within the limits. The error never quotes
/// the text.
Message parse_message(std::string_view text);

}  // namespace mote::app
