// The commands of Controls that concern the user's own data.

#include <fmt/core.h>

#include <mote/io/output_file.hpp>
#include <mote/sources/file_source.hpp>

#include "common/quantities.hpp"
#include "config/saved_view.hpp"
#include "ui/controls.hpp"

namespace mote::app {

std::shared_ptr<const LoadedStep> Controls::files() const {
    const auto* shown = dynamic_cast<const FileSource*>(&source());
    return shown != nullptr ? shown->loaded() : nullptr;
}

bool Controls::change_view(const std::function<void(DataView&)>& change) {
    bool has_changed = false;
    attempt([&] {
        DataView view = viewer.display.view();
        change(view);
        if (view != viewer.display.view()) viewer.display.set_view(std::move(view));
        has_changed = true;
    });
    return has_changed;
}

void Controls::fit(Fit::Steps steps) {
    attempt([&] {
        if (simulation() != nullptr) {
            viewer.display.fit_to(steps);
            return;
        }
        viewer.display.fit_again(steps);
        fills_view = true;
    });
}

void Controls::reset_camera() {
    fills_view = true;
    viewer.display.reset_camera();
    const std::optional<ShownMap>& shown = viewer.display.map();
    change_view([&](DataView& view) {
        if (!view.map || !shown) return;
        const HeatMap& map = shown->map;
        view.map->plane = Plane::through(map.plane.index_at(0, 0, map.shape), map.plane.rows.axis,
                                         map.plane.columns.axis, map.shape);
    });
}

void Controls::choose_panels_for_data() {
    constexpr int wide_window = 1600;
    show_demo = show_plot = false;
    element_to_inspect.reset();
    show_inspector = simulation() != nullptr || !first_filter.empty() || picture_size.width >= wide_window;
}

void Controls::find(const std::string& condition) {
    if (!files()) return;
    search = std::make_unique<BackgroundTask<SearchResult>>(
        "Searching", [opened = files(), condition](const Progress& progress) {
            return mote::search(*opened, {.condition = condition, .progress = progress});
        });
}

void Controls::compare_with(const std::string& path) {
    const std::shared_ptr<const LoadedStep> shown = files();
    if (!shown || !shown->series) return;
    loader =
        std::make_unique<BackgroundTask<LoadRequest>>("Comparing", [shown, path](const Progress& progress) {
            StepRequest request = shown->request;
            request.step.reset();
            request.against =
                path.empty()
                    ? nullptr
                    : std::make_shared<const Series>(Series::scan(recording_at(path).value_or(path)));
            return read_series(shown->series, request, progress);
        });
}

Extent Controls::figure_size() const {
    return screenshot_size.empty() ? picture_size : parse_extent(screenshot_size);
}

void Controls::zoom_for_figure() {
    if (fills_view && simulation() == nullptr) Figure(figure_size()).zoom_to_fill(viewer);
}

void Controls::save_view() {
    attempt([&] {
        zoom_for_figure();
        const std::filesystem::path path = unused_path("mote-view", ".json");
        SavedView::of(viewer, figure_size()).write(path);
        notify(fmt::format("Saved {}. Give it to `mote view` with --view.",
                           std::filesystem::absolute(path).string()));
    });
}

void Controls::start_video() {
    attempt([&] {
        const FolderFollower* folder = playback.folder();
        const auto rate = static_cast<int>(folder != nullptr ? std::lround(folder->steps_per_second()) : 30);
        zoom_for_figure();
        video = std::make_unique<StepVideo>(viewer, unused_path("mote-video", ".mp4"), figure_size(), rate);
        step_before_video = files();
    });
}

void Controls::end_video() {
    attempt([&, ended = std::shared_ptr(std::move(video))] {
        if (files()) viewer.show_step(std::exchange(step_before_video, nullptr));
        if (!ended) return;
        ended->finish();
        notify("Saved " + std::filesystem::absolute(ended->path()).string());
    });
}

void Controls::update_data() {
    if (video) {
        std::optional<bool> goes_on;
        attempt([&] { goes_on = video->add_next_step(viewer); });
        if (!goes_on) video.reset();  // a video that failed is not saved
        if (goes_on != true) end_video();
        return;
    }
    attempt([&] { playback.update(); });
    if (!search || !search->is_done()) return;
    attempt([&, done = std::shared_ptr(std::move(search))] {
        const SearchResult result = done->take();
        FolderFollower* folder = playback.folder();
        if (result.finding && folder != nullptr) {
            folder->go_to(*result.finding);
            change_view([&](DataView& view) {
                if (view.map)
                    view.map = MapSettings{result.finding->buffer, view.map->buffer == result.finding->buffer
                                                                       ? view.map->colour
                                                                       : ColourSettings{}};
            });
        } else if (!result.finding) {
            notify(
                fmt::format("It holds nowhere in {} steps{}.", result.steps_searched,
                            result.untested_steps.empty() ? "" : ", and the others lack some of its fields"));
        }
        if (!result.problems.empty()) warn("Not all was searched: mote " + result.problems.front() + ".");
    });
}

}  // namespace mote::app
