#pragma once

#include <mote/core/detail/stopwatch.hpp>

#include "config/gallery.hpp"
#include "ui/input_event.hpp"

namespace mote::app {

struct Controls;

/// Goes through the gallery, with a caption for each look in place of the panels. It moves on by itself until
/// the presenter presses a key.
class Tour {
public:
    /// Shows the first look.
    explicit Tour(Controls& controls);

    /// Acts on one of the keys that a presenter's clicker sends, and returns whether it was one.
    bool take_key(Controls& controls, Key key);
    /// Moves on if that is due, and draws the caption. Call it once a frame.
    void show(Controls& controls);

private:
    void turn_to(Controls& controls, std::size_t index);

    std::vector<GalleryItem> items_ = gallery();
    std::size_t index_ = 0;
    bool moves_on_ = true;
    bool is_blank_ = false;
    Stopwatch shown_for_;
};

}  // namespace mote::app
