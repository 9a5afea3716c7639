#pragma once

#include <optional>

#include "desktop/controls.hpp"

namespace mote::app {

/// A live table of one side of one buffer. It scrolls by element index, since ImGui's own scrolling, in float
/// pixels, cannot address millions of rows.
class DumpPanel {
public:
    void show(Controls& controls);

private:
    void show_choices(Controls& controls);
    void show_table(const NamedBuffer& named, const RowFetcher& fetched, float width) const;
    void scroll(std::size_t size, float height);

    Rows wanted_;
    std::optional<std::size_t> marked_;
    bool hex_ = false;
    float wheel_remainder_ = 0;
};

}  // namespace mote::app
