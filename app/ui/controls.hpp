#pragma once

#include <array>
#include <functional>
#include <string>

#include <mote/sources/search.hpp>
#include <mote/viewer/playback.hpp>

#include "config/gallery.hpp"
#include "figure/annotations.hpp"
#include "figure/step_video.hpp"
#include "teaching/lesson_run.hpp"
#include "teaching/sweep.hpp"
#include "ui/background_task.hpp"
#include "ui/frame_rate.hpp"
#include "ui/host.hpp"
#include "ui/tour.hpp"

namespace mote::app {

/// The names of what a drag does, in the order of Tool.
inline constexpr std::array tool_names{"orbit", "stir", "push", "attract"};

/// A line of text for the user, which disappears after a while.
struct Notice {
    std::string text;
    bool is_warning = false;
    Stopwatch age;
};

/// The state of the user interface, and the commands that both keys and panels give.
struct Controls {
    Viewer& viewer;
    Host& host;
    Playback playback{viewer};
    FrameStepper stepper{viewer};

    unsigned substeps = 1;
    Tool tool = Tool::none;
    bool quit = false;
    bool show_panels = true;
    bool show_inspector = false;
    bool show_keys = false;
    bool show_gallery = false;
    std::optional<Tour> tour;
    bool stirs_on_hover = true;          ///< It is off for a run whose result is asked for.
    bool drifts = true;                  ///< The camera sways, until the next input.
    std::optional<float> drift_seconds;  ///< How far it sways in each frame, if not by the time that passed.
    Extent picture_size;                 ///< The size of the present frame, in pixels.
    std::string screenshot_size;         ///< As the user typed it. It is empty for `picture_size`.
    Notice notice;
    FrameRate frame_rate;
    std::string stopped_by;  ///< Describes the breakpoint or blow-up that has stopped the run, if one has.
    std::size_t stop_count = 0;         ///< Counts the stops, so that the inspector can turn to each new one.
    std::string refused_break;          ///< A condition with a mistake, kept for the user to mend.
    std::string refused_program_break;  ///< The same, for a running program.
    std::optional<std::filesystem::path> save_folder;
    std::unique_ptr<BackgroundTask<LoadRequest>> loader;

    Annotations annotations;
    ScreenArea free_area;    ///< What the panels leave of the window.
    bool show_demo = false;  ///< Whether the scenes and the lab are offered while data is open.
    bool show_plot = false;
    bool fills_view = true;    ///< Data is zoomed to fill the free area, until the user moves the camera.
    std::string first_filter;  ///< The filter that the inspector starts with.
    /// An element for the inspector to turn to, as the index of its buffer and its row.
    std::optional<std::pair<std::size_t, std::size_t>> element_to_inspect;
    std::unique_ptr<BackgroundTask<SearchResult>> search;
    std::unique_ptr<StepVideo> video;
    std::shared_ptr<const LoadedStep> step_before_video;

    bool show_lab = false;
    bool show_stepper = false;
    std::optional<std::size_t> replayed_step;  ///< The stepper's place in the recording, while it shows that.
    bool has_stepper_chosen_gl = false;
    std::optional<KernelFile> kernel_file;
    std::optional<LessonRun> lesson_run;
    std::string typed_prediction;  ///< Digits that were typed without a click in the lesson's field.
    std::unique_ptr<Sweep> sweep;

    [[nodiscard]] const Source& source() const { return viewer.workspace.source(); }
    /// The running scene. It is null while a file is shown.
    [[nodiscard]] const Simulation* simulation() const { return viewer.workspace.simulation(); }

    void notify(std::string text) { notice = {std::move(text), false, {}}; }
    void warn(std::string text) { notice = {std::move(text), true, {}}; }
    /// Runs a command. If it is refused, the notice says why, and the scene goes on as it was.
    void attempt(const std::function<void()>& command);

    void set_scene(const SceneType& type);
    /// Takes the number of substeps that suits the source.
    void reset_substeps();
    void show_gallery_item(const GalleryItem& item);
    /// Starts to read files and folders in the background. If that fails, the scene stays as it is. A saved
    /// view is applied to what is shown.
    void open(const std::vector<std::filesystem::path>& paths);
    /// Shows what `open` has read, once it is ready.
    void finish_loading();
    /// Goes one step on, or one phase while the frame stepper is shown.
    void step_once();
    /// Pauses and opens the inspector at a new breakpoint or blow-up, and clears its notice once it is past.
    void pause_if_stopped();
    void save_screenshot();
    void save_recording();

    // The commands for data, in controls_data.cpp.
    /// The files that are shown. It is null for any other source.
    [[nodiscard]] std::shared_ptr<const LoadedStep> files() const;
    /// Changes a copy of the display's view, and shows that. Returns false, with a notice, if it is refused.
    bool change_view(const std::function<void(DataView&)>& change);
    void fit(Fit::Steps steps);
    void reset_camera();
    /// Decides whether newly opened data starts with the inspector, which would leave a small window no room.
    void choose_panels_for_data();
    /// Starts to search a folder for the first step at which a condition holds.
    void find(const std::string& condition);
    /// Starts to open the shown data again, coloured by its difference from the run at `path`, or by itself
    /// if that is empty.
    void compare_with(const std::string& path);
    void save_view();
    void start_video();
    void end_video();
    /// Shows the result of a search, and goes on with a video or with the playback. Call it once a frame.
    void update_data();
    [[nodiscard]] Extent figure_size() const;
    /// Zooms the camera for a figure of that size, unless the user has set it.
    void zoom_for_figure();

    // The teaching tools, in controls_teaching.cpp.

    void toggle_stepper();
    void run_phase();
    void toggle_sweep();
    void plant(std::optional<PlantedFault> fault);
    void start_lesson(const Lesson& lesson);
    void leave_lesson();
    /// Goes to the lesson's next page, and sets its scene up. It throws if that fails.
    void turn_page();
    void turn_back();
    /// Opens the panels that a page has asked for, and pauses if they need that.
    void arrange_for(const LessonContext& context);
    void predict(std::string_view typed);
    /// Reloads a changed kernel, goes on with the sweep, and reports a planted misuse. Call it once a frame.
    void update_teaching();
};

}  // namespace mote::app
