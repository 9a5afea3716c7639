#pragma once

#include <cstdint>
#include <optional>

#include <mote/viewer/viewer.hpp>

#include "teaching/lesson_run.hpp"
#include "video/video_recorder.hpp"
#include "window/window_host.hpp"

namespace mote::app {

struct Controls;

struct WindowOptions {
    unsigned substeps = 1;
    std::optional<std::uint64_t> steps;  ///< The window closes after this many steps.
    bool show_panels = true;
    bool starts_tour = false;
    bool keeps_result =
        false;                ///< The run will be reported or saved, so a passing pointer must not change it.
    bool inspecting = false;  ///< It starts paused, as for data that was opened.
    bool keeps_zoom = false;  ///< The data is not zoomed to fill the window, since a saved view says how.
    std::string table_filter;  ///< The filter that the inspector starts with.
    std::optional<std::filesystem::path> save_folder;
    std::string screenshot_size;        ///< As the user typed it.
    VideoRecorder* recorder = nullptr;  ///< It gets what the window shows, with the panels.
    KernelFile* kernel_file = nullptr;  ///< The window takes it over.
    std::optional<LessonRun> lesson_run;
    std::function<void(Controls&)> before_frame;  ///< It is also called while the window is minimised.
};

struct WindowResult {
    std::uint64_t steps = 0;
    double ms_per_frame = 0;
    Extent last_size;
    bool fills_view = false;  ///< As in Controls.
    std::string refusal;      ///< The library's error for a planted misuse, if there was one.
};

/// Shows `viewer` in the host's window, with its panels, until the user closes it.
WindowResult run_window(WindowHost& host, Viewer& viewer, const WindowOptions& options);

}  // namespace mote::app
