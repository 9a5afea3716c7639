#include "ui/controls.hpp"

#include <fmt/core.h>

#include <cctype>
#include <filesystem>
#include <utility>

#include <mote/io/output_file.hpp>
#include <mote/sources/save_buffers.hpp>
#include <mote/viewer/saving.hpp>

#include "common/quantities.hpp"
#include "common/standard_streams.hpp"
#include "config/saved_view.hpp"

namespace mote::app {

void Controls::attempt(const std::function<void()>& command) {
    try {
        command();
    } catch (const Error& error) {
        if (error.sticky()) throw;
        warn(error.summary());
        print_message("mote: {}\n", notice.text);
        notice.text.front() = static_cast<char>(std::toupper(notice.text.front()));
    } catch (const std::bad_alloc&) {
        warn("Cannot do that: out of host memory");
    }
}

void Controls::set_scene(const SceneType& type) {
    viewer.set_scene(type);
    reset_substeps();
}

void Controls::reset_substeps() {
    substeps = simulation() != nullptr ? simulation()->type().substeps : 1;
}

void Controls::show_gallery_item(const GalleryItem& item) {
    attempt([&] {
        item.show_in(viewer);
        reset_substeps();
        playback.set_paused(false);
        show_gallery = false;
        drifts = true;
    });
}

void Controls::open(const std::vector<std::filesystem::path>& paths) {
    if (paths.size() == 1 && paths.front().extension() == ".json" && !recording_at(paths.front())) {
        attempt([&] {
            for (const std::string& remark : SavedView::read(paths.front()).apply_to(viewer)) notify(remark);
            fills_view = false;
        });
    } else if (!paths.empty()) {
        loader = std::make_unique<BackgroundTask<LoadRequest>>(
            "Reading " + paths.front().filename().string(),
            [paths](const Progress& progress) { return read_paths(paths, {.progress = progress}); });
    }
}

void Controls::finish_loading() {
    if (!loader || !loader->is_done()) return;
    attempt([&, done = std::shared_ptr(std::move(loader))] {
        const LoadRequest request = done->take();
        search.reset();
        video.reset();
        viewer.open(request);
        notice = {};
        if (simulation() == nullptr) fit(Fit::Steps::all);
        reset_substeps();
        playback.set_paused(true);
        choose_panels_for_data();
    });
}

void Controls::step_once() {
    if (show_stepper) {
        run_phase();
    } else {
        attempt([&] { playback.step_forward(); });
    }
}

void Controls::save_recording() {
    attempt([&] {
        const std::filesystem::path folder = save_folder.value_or(unused_path("mote-recording", ""));
        if (const std::shared_ptr<const LoadedStep> shown = files(); shown && shown->series) {
            save_buffers(*shown, folder);
        } else {
            save_step(viewer.workspace, folder, Saving::with_step_before);
        }
        notify(fmt::format("Saved step {} in {}", viewer.workspace.source().step_number(),
                           std::filesystem::absolute(folder).string()));
    });
}

void Controls::pause_if_stopped() {
    const auto& stop = viewer.debugger.stop();
    const auto& blow_up = viewer.workspace.blow_up();
    const std::string earlier = std::exchange(stopped_by, stop ? stop->sentence() : "");
    if (blow_up && !stop) stopped_by = blow_up->sentence();
    if (!stopped_by.empty() && stopped_by != earlier) {
        ++stop_count;
        playback.set_paused(true);
        show_inspector = true;
        if (stop) warn(fmt::format("Paused, because {}.", stop->sentence()));
    }
    if (blow_up) {
        warn(fmt::format("Paused, because {}. Step back, or reset; a preset also restores the parameters.",
                         blow_up->sentence()));
    } else if (stopped_by.empty() && !earlier.empty()) {
        notice = {};
        const bool has_restarted = source().step_number() == 0 && viewer.debugger.history().is_empty();
        if (has_restarted) playback.set_paused(false);
    } else if (!stopped_by.empty() && simulation() != nullptr &&
               (!playback.is_paused() || playback.has_step_due())) {
        stopped_by.clear();  // the run goes on, so the next stop is a new one
        notice = {};
    }
}

void Controls::save_screenshot() {
    attempt([&] {
        std::filesystem::path path;
        std::error_code unreadable;  // writing will then fail, and say why
        for (int number = 1; path.empty() || std::filesystem::exists(path, unreadable); ++number) {
            path = fmt::format("mote-{:03}.png", number);
        }
        zoom_for_figure();
        const bool is_annotated = viewer.display.view().shows_axes || simulation() == nullptr ||
                                  viewer.display.painted(0) != nullptr;
        write_png(path, is_annotated ? Figure(figure_size()).draw(viewer) : viewer.picture(figure_size()));
        notify("Saved " + std::filesystem::absolute(path).string());
    });
}

}  // namespace mote::app
