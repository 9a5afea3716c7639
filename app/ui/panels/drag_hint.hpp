#pragma once

#include "ui/controls.hpp"

namespace mote::app {

/// Says what the mouse can do, for the first seconds of each scene. It points at the ball if there is one.
class DragHint {
public:
    /// Draws the hint around `centre` and below `top`, until it has faded or the user has dragged.
    void show(const Controls& controls, float centre, float top);

private:
    std::uint64_t layout_version_ = 0;  // of the source that it is about
    Stopwatch age_;
    bool is_done_ = false;
};

}  // namespace mote::app
