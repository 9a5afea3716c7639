#pragma once

#include "ui/controls.hpp"
#include "ui/inspector/inspector_panel.hpp"
#include "ui/panels/data_panel.hpp"
#include "ui/panels/drag_hint.hpp"
#include "ui/panels/gallery_panel.hpp"
#include "ui/panels/plot_panel.hpp"
#include "ui/panels/sweep_panel.hpp"

namespace mote::app {

/// Lays out all the panels. They read the Viewer, and change it only through its commands.
class Panels {
public:
    void show(Controls& controls);

private:
    void show_main_panel(Controls& controls, float margin, float width);
    void show_data_sections(Controls& controls);
    void show_side_panel(Controls& controls, float margin, float width);

    DataPanel data_;
    PlotPanel plot_;
    InspectorPanel inspector_;
    GalleryPanel gallery_;
    SweepPanel sweep_;
    DragHint hint_;
};

// These functions draw the sections of the main panel.
void show_modes(Controls& controls);
void show_timing(const Viewer& viewer);
void show_scene(Controls& controls);
void show_kernels(Controls& controls);
void show_renderers(Controls& controls);
void show_view(Controls& controls);
void show_camera(Controls& controls);
void show_figure(Controls& controls);
void show_open(Controls& controls);
void show_teaching(Controls& controls);

void show_stepper(Controls& controls);
void show_lesson(Controls& controls, const LessonRun& lesson_run);
void show_compiler_errors(const KernelFile& file);
void show_keys(Controls& controls);
/// Shows the controls for time, between `left` and `right` and below `top`. Returns their bottom, or 0
/// without any.
float show_time_panel(Controls& controls, float left, float right, float top);
void show_program(Controls& controls, FolderFollower& follower);
void show_series_time(Controls& controls, FolderFollower& follower);
void show_loading(Controls& controls);
/// Draws the slab's handles, and a ring around the selected point.
void draw_handles_and_selection(const Controls& controls);
/// Plots the scene's readings, between `left` and `right` and above `bottom`. Returns the top of the plots.
float show_readings(const Viewer& viewer, float left, float right, float bottom);

}  // namespace mote::app
