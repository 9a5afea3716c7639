#pragma once

#include <string>
#include <string_view>
#include <vector>

#include <mote/viewer/viewer.hpp>

namespace mote::app {

/// A gallery item is a config file in assets/gallery/, whose first two lines are its title and its caption,
/// and the picture beside it.
struct GalleryItem {
    std::string_view path;
    std::string_view title;
    std::string_view caption;
    std::string_view config;

    [[nodiscard]] Image picture() const;
    /// Opens the item's scene in the viewer, with as many particles as suit the machine.
    void show_in(Viewer& viewer) const;
};

std::vector<GalleryItem> gallery();

}  // namespace mote::app
