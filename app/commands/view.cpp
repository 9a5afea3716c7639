#include "commands/view.hpp"

#include <fmt/core.h>

#include <mote/core/detail/names.hpp>

#include "commands/launch.hpp"
#include "desktop/desktop.hpp"
#include "headless.hpp"

namespace mote::app {
namespace {

Opening opening_of(const ViewOptions& options) {
    const FileOptions& file = options.run.file;
    const auto folder = recording_at(options.path);
    if (folder && !file.buffer && !file.position)
        return Opening::of_recording(Recording::open(*folder), file.step_number(),
                                     file.for_reading().progress);
    return Opening::of_table(read_path(options.path, file));
}

/// The first buffer that has the field to colour by, or else the first of all.
Paint paint_of(const ViewOptions& options, const Visualizer& visualizer) {
    Paint paint{.filter = options.where.value_or("")};
    if (!options.colour) return paint;
    std::vector<std::string> names;
    std::vector<std::pair<std::size_t, std::size_t>> places;
    for (std::size_t buffer = 0; buffer < (visualizer.scene_type().moves ? visualizer.buffers().size() : 1);
         ++buffer) {
        const NamedBuffer& named = visualizer.buffers()[buffer];
        if (buffer > 0 && (named.role != Role::state || named.buffer->size() != visualizer.count())) continue;
        for (std::size_t field = 0; field < named.layout.fields.size(); ++field) {
            names.push_back(label_of(named.layout.fields[field]));
            places.emplace_back(buffer, field);
        }
    }
    std::tie(paint.buffer, paint.field) = places[detail::find_name("field", *options.colour, names)];
    return paint;
}

}  // namespace

void view(const ViewOptions& options) {
    RunOptions display = options.run;
    display.file = {};
    RunPlan plan(display, {});
    if (options.run.headless && plan.screenshot.empty())
        throw InputError("view without a window", "add --screenshot FILE.png");
    plan.opening = opening_of(options);
    const auto show = [&](const Machine& machine) {
        auto visualizer = launch(plan, options.run, machine);
        const Paint paint = paint_of(options, *visualizer);
        visualizer->require_valid({.rows = {paint.buffer}, .filter = paint.filter});
        visualizer->set_paint(paint);
        if (options.run.palette && !visualizer->takes_palette())
            fmt::print(stderr, "mote: --palette has no effect with --colour, or on a file's own colours.\n");
        return visualizer;
    };

    if (options.run.headless) {
        const Headless headless({.cuda = plan.mode != Mode::cpu});
        save_screenshot(*show(headless.machine()), plan, plan.size);
        return;
    }
    Window window = open_window(plan, options.run);
    const auto visualizer = show(probe_machine());
    const DesktopResult result = run_desktop(window, *visualizer,
                                             {.substeps = plan.opening.type->substeps,
                                              .ui_scale = options.run.ui_scale,
                                              .inspecting = true,
                                              .screenshot_size = options.run.screenshot_size.value_or("")});
    save_screenshot(*visualizer, plan, options.run.size ? plan.size : result.last_size);
}

}  // namespace mote::app
