#include "config/gallery.hpp"

#include <utility>

#include <mote/io/embedded.hpp>

#include "config/run_plan.hpp"

namespace mote::app {

Image GalleryItem::picture() const {
    return decode_png(embedded_file(std::filesystem::path(path).replace_extension(".png").string()));
}

void GalleryItem::show_in(Viewer& viewer) const {
    RunOptions options;
    const std::vector<ConfigParameter> parameters = read_config(path, config, options);
    const RunPlan plan(options, parameters);
    viewer.open(plan.request);
    plan.apply_to(viewer.display.settings());
}

std::vector<GalleryItem> gallery() {
    std::vector<GalleryItem> items;
    for (const auto& [path, bytes] : embedded_files()) {
        if (!path.starts_with("assets/gallery/") || !path.ends_with(".ini")) continue;
        std::string_view rest = bytes;
        const auto next_comment = [&] {
            const std::size_t end = rest.find('\n');
            return std::exchange(rest, rest.substr(end + 1)).substr(2, end - 2);
        };
        items.push_back({path, next_comment(), next_comment(), bytes});
    }
    return items;
}

}  // namespace mote::app
