#include "cli/view.hpp"

#include <fmt/ranges.h>

#include <thread>

#include <mote/core/detail/names.hpp>
#include <mote/inspect/index_text.hpp>
#include <mote/sources/file_source.hpp>
#include <mote/sources/running_programs.hpp>

#include "cli/launch.hpp"
#include "cli/view_report.hpp"
#include "common/headless.hpp"
#include "common/interrupt.hpp"
#include "common/quantities.hpp"
#include "common/standard_streams.hpp"
#include "config/live_status.hpp"
#include "config/opened_data.hpp"
#include "config/saved_view.hpp"
#include "figure/step_video.hpp"
#include "window/window_loop.hpp"

namespace mote::app {
namespace {

/// Waits until the folder holds a step or its program can be attached to, since that may not have started
/// yet.
void wait_for_a_step(const std::filesystem::path& folder, const ReadOptions& options,
                     RunningPrograms& programs) {
    for (bool has_said = false;; has_said = true) {
        const Series series = Series::scan(folder, options);
        programs.attach(series);
        if (!series.steps().empty() || programs.status().attached > 0) return;
        if (!has_said)
            print_message("mote: waiting for a recording or numbered files in '{}'; Ctrl+C cancels.\n",
                          folder.string());
        std::this_thread::sleep_for(std::chrono::milliseconds(200));
    }
}

/// Returns the buffers to draw, from --buffer and --draw, or else from a saved view.
std::vector<std::string> buffers_to_draw(const ViewOptions& options, const std::optional<SavedView>& saved) {
    std::vector<std::string> drawn =
        options.draw ? split_at_commas(*options.draw) : std::vector<std::string>();
    if (options.run.file.buffer) drawn.insert(drawn.begin(), *options.run.file.buffer);
    return drawn.empty() && saved ? saved->drawn : drawn;
}

/// Chooses the step to show, and reads it.
LoadRequest read_chosen_step(const OpenedData& data, StepRequest step, const ViewOptions& options,
                             const std::optional<SavedView>& saved) {
    const Series& series = data.series();
    step.step = data.asked_step();
    if (!step.step && saved && std::ranges::count(series.steps(), saved->step) > 0) step.step = saved->step;
    // A saved run would go on as a scene, which knows nothing of its other steps.
    if (options.run.video && series.run() && step.drawn.empty() && !series.tracks().empty())
        step.drawn = {series.tracks().front().name};
    // If there is nothing else to show, it matters why the program could not be attached to.
    const std::shared_ptr<const Series> present = with_present_step(data.shared_series(), *step.programs);
    if (const std::string problem = step.programs->status().problem;
        present->steps().empty() && !problem.empty())
        throw Error("attach to the program", problem);
    return read_series(present, step, data.options().for_reading().progress);
}

LoadRequest request_for(const ViewOptions& options, const std::optional<SavedView>& saved, bool may_use_gpu) {
    const FileOptions& file = options.run.file;
    const std::vector<std::filesystem::path> paths(options.paths.begin(), options.paths.end());
    const SortedPaths sorted =
        options.against ? SortedPaths{paths, {}} : sort_paths(paths, file.for_reading());
    if (sorted.with_steps.empty() && options.paths.size() == 1 && !options.draw)
        return SourceRequest::of_table(OpenedData(options.paths, file).read());

    StepRequest step{.drawn = buffers_to_draw(options, saved), .position = file.position};
    FileOptions of_tables = file;
    of_tables.buffer = of_tables.step = of_tables.frame = std::nullopt;
    for (const std::filesystem::path& path : sorted.tables)
        step.files.push_back(std::make_shared<const Table>(OpenedData({path}, of_tables).read()));
    if (sorted.with_steps.empty()) {
        if (file.step || file.frame)
            throw InputError("use --step or --frame", "these files are single tables");
        return read_series(nullptr, step, {});
    }
    if (options.against) step.against = OpenedData({*options.against}, file).shared_series();
    step.programs = std::make_shared<RunningPrograms>(may_use_gpu);
    for (const std::filesystem::path& path : sorted.with_steps) {
        if (const auto folder = recording_at(path);
            folder && !options.run.headless && can_open_window(options.run))
            wait_for_a_step(*folder, file.for_reading(), *step.programs);
    }
    // A figure's range covers all steps, but a window can show its first frame while it looks for the others.
    const auto need = options.run.headless || saved || options.against ? OpenedData::Need::all_frames
                                                                       : OpenedData::Need::chosen_frame;
    return read_chosen_step(OpenedData({sorted.with_steps.begin(), sorted.with_steps.end()}, file, need),
                            step, options, saved);
}

/// Throws unless every buffer of --draw has become a set.
void require_drawable(const ViewOptions& options, const Source& source) {
    const auto* files = dynamic_cast<const FileSource*>(&source);
    if (!options.draw || files == nullptr) return;
    std::vector<std::string> choices;
    for (const LoadedBuffer& buffer : files->loaded()->buffers) {
        if (!buffer.table().position.empty()) choices.push_back(buffer.name);
    }
    for (const std::string& name : split_at_commas(*options.draw)) {
        if (std::ranges::none_of(choices,
                                 [&](const std::string& choice) { return detail::same_name(choice, name); }))
            throw InputError(
                fmt::format("draw '{}'", name),
                fmt::format("it has no positions, and --buffer would show it as a map; the choices are {}",
                            choices.empty() ? "none" : fmt::to_string(fmt::join(choices, ", "))));
    }
}

/// Whether a saved run that is shown as data is of a scene whose y axis points up.
bool has_y_up(const Source& source) {
    const auto* files = dynamic_cast<const FileSource*>(&source);
    if (files == nullptr || !files->loaded()->series) return false;
    const std::string scene = files->loaded()->series->run().value_or(Manifest::Run{}).scene;
    return std::ranges::any_of(
        scene_types(), [&](const SceneType& type) { return type.name == scene && type.is_drawn_as_spheres; });
}

void print_what_was_loaded(const FileSource& files) {
    const LoadedStep& loaded = *files.loaded();
    if (loaded.series && !loaded.series->is_like_a_recording()) print_remarks(loaded.buffers.front().table());
    for (const auto* list : {&loaded.problems, &loaded.remarks}) {
        for (const std::string& remark : *list) print_message("mote: {}.\n", remark);
    }
    if (const std::string words = live_status_text(files); !words.empty())
        print_message("mote: {}.\n", words);
}

/// Gives the viewer the saved view, and then the options, which override it.
void set_up(Viewer& viewer, ViewOptions options, const std::optional<SavedView>& saved) {
    Display& display = viewer.display;
    const Source& source = viewer.workspace.source();
    // This comes first, since it may explain an error.
    if (const auto* files = dynamic_cast<const FileSource*>(&source)) print_what_was_loaded(*files);
    require_drawable(options, source);
    std::vector<std::string> remarks;
    DataView view = display.view();
    if (saved) {
        const ViewSettings named = display.settings();
        remarks = saved->apply_to(viewer);
        if (named.style) display.settings().style = named.style;
        if (named.palette) display.settings().palette = named.palette;
        view = display.view();
    } else if (options.run.headless) {
        // A map means little without its numbers, but a picture of points gets only what is asked for.
        view.shows_axes = view.shows_legend = view.map || options.map || options.slice;
    }
    display.set_view(with_options(view, options, viewer.workspace.state(), remarks));
    if (!saved) {
        display.fit_to(Fit::Steps::all);
        display.reset_camera();
        if (!options.up && has_y_up(source)) options.up = "y";
    }
    apply_camera_options(options, display, source);

    if (options.radius && display.draw_params({}).style() == Style::glow)
        remarks.emplace_back("--radius has no effect in the style glow");
    if ((options.colour || options.radius) && display.draw_params({}).style() == Style::surface)
        remarks.emplace_back("--colour and --radius have no effect in the style surface");
    if (const auto& stop = viewer.debugger.stop()) remarks.push_back(stop->sentence());
    for (const std::string& remark : remarks) print_message("mote: {}.\n", remark);
}

void save_figure(Viewer& viewer, const RunPlan& plan, Extent size) {
    if (plan.screenshot.empty()) return;
    write_png(plan.screenshot, Figure(size).draw(viewer));
    print_message("mote: saved the picture as {}\n",
                  std::filesystem::absolute(plan.screenshot).lexically_normal().string());
}

void view_headless(Viewer& viewer, const RunPlan& plan, const ViewOptions& options, int frames_per_second) {
    const Extent size = plan.screenshot_size.value_or(plan.size);
    if (!options.view) {
        Figure(size).zoom_to_fill(viewer);
    } else if (plan.screenshot.empty()) {
        std::ignore = Figure(size).draw(viewer);  // the report is about what is drawn
    }
    save_figure(viewer, plan, size);
    report_view(viewer, size, options.run.json);
    if (plan.video.empty()) return;

    if (!options.view && size != plan.size) Figure(plan.size).zoom_to_fill(viewer);
    const Interrupt interrupt;
    StepVideo video(
        viewer, plan.video, plan.size, frames_per_second,
        options.run.file.step || options.run.file.frame ? viewer.workspace.source().step_number() : 0);
    while (!Interrupt::was_received() && video.add_next_step(viewer)) {
    }
    video.finish();
    Interrupt::reraise();
}

void view_in_window(WindowHost& window, Viewer& viewer, const RunPlan& plan, const ViewOptions& options) {
    std::optional<Interrupt> interrupt;
    if (!plan.screenshot.empty() || plan.serve) interrupt.emplace();
    const Simulation* simulation = viewer.workspace.simulation();
    const WindowResult result =
        run_window(window, viewer,
                   {.substeps = simulation != nullptr ? simulation->type().substeps : 1,
                    .inspecting = true,
                    .keeps_zoom = options.view.has_value(),
                    .table_filter = options.where.value_or(""),
                    .screenshot_size = options.run.screenshot_size.value_or("")});
    const Extent size = plan.screenshot_size.value_or(options.run.size ? plan.size : result.last_size);
    if (result.fills_view && !plan.screenshot.empty()) Figure(size).zoom_to_fill(viewer);
    save_figure(viewer, plan, size);
    if (options.run.json) report_view(viewer, size, true);
}

}  // namespace

void view(ViewOptions options) {
    if (detail::same_name(options.run.renderer.value_or(""), "none"))
        throw InputError("view with --renderer none",
                         "it draws nothing; `mote info` and `mote dump` need no picture");
    require_well_formed(options);
    const auto frames_per_second =
        static_cast<int>(parse_whole("the frame rate", options.frames_per_second.value_or("30"), 1, 240));
    options.run.headless = options.run.headless || options.run.video;
    const std::optional<SavedView> saved =
        options.view ? std::optional(SavedView::read(*options.view)) : std::nullopt;
    if (saved && !options.run.file.position) options.run.file.position = saved->position;

    RunOptions display = options.run;
    display.file = {};
    RunPlan plan(display, {});
    if (saved && !options.run.size && options.run.headless) plan.size = saved->size;
    if (saved && !options.run.renderer) plan.renderer = saved->renderer;
    if (options.run.headless && plan.screenshot.empty() && plan.video.empty() && !options.run.json)
        throw InputError("view without a window", "add --screenshot FILE.png, --video FILE.mp4 or --json");

    // The request is let go once it is shown, since it would keep a live step's memory from the program.
    LoadRequest request = request_for(options, saved, plan.mode != Mode::cpu);
    if (options.run.headless) {
        const Headless headless({.cuda = plan.mode != Mode::cpu});
        const auto viewer = launch(std::exchange(request, {}), plan, options.run, headless.machine());
        set_up(*viewer, options, saved);
        view_headless(*viewer, plan, options, frames_per_second);
        return;
    }
    {
        const std::unique_ptr<WindowHost> window = open_window(plan, options.run);
        const auto viewer = launch(std::exchange(request, {}), plan, options.run, probe_machine());
        set_up(*viewer, options, saved);
        window->announce();
        view_in_window(*window, *viewer, plan, options);
    }
    Interrupt::reraise();
}

}  // namespace mote::app
