#include "cli/launch.hpp"

#include <fmt/core.h>

#include "common/headless.hpp"
#include "common/standard_streams.hpp"
#include "desktop/glfw_host.hpp"
#include "remote/notebook_host.hpp"
#include "remote/web_host.hpp"

namespace mote::app {
namespace {

Mode choose_mode(const RunPlan& plan, const Machine& machine) {
    if (plan.mode) return *plan.mode;
    const Mode mode = machine.best_mode(plan.drawn);
    if (const auto problem = machine.problem_with({Mode::interop, plan.drawn})) {
        if (!machine.problem_with({mode, plan.drawn})) {
            print_message("mote: mode {}, because {}. `mote doctor` says more.\n", to_string(mode),
                          problem->cause);
        }
    } else if (machine.device) {
        print_message("mote: mode interop, because CUDA and OpenGL share buffers on {}.\n",
                      machine.device->name);
    }
    return mode;
}

}  // namespace

std::unique_ptr<Viewer> launch(const LoadRequest& request, const RunPlan& plan, const RunOptions& options,
                               const Machine& machine) {
    const Mode mode = choose_mode(plan, machine);
    const auto* scene = std::get_if<SceneRequest>(&request);
    if (scene != nullptr && scene->settings.planted == PlantedFault::draw_while_mapped &&
        !(plan.drawn && memory_for({mode}).is_vbo()))
        throw InputError("draw while mapped", "that takes a picture, and --mode interop or cpu");
    auto viewer =
        std::make_unique<Viewer>(machine, request, Placement{mode, plan.drawn, options.write_combined},
                                 RendererChoice{plan.renderer, plan.mode.has_value()});
    plan.apply_to(viewer->display.settings());
    if (options.trails && plan.drawn && viewer->display.draw_params({}).style() != Style::glow)
        print_message("mote: --trails has no effect unless the style is glow.\n");
    viewer->workspace.set_block_size(plan.block_size);
    viewer->debugger.history().set_budget(plan.history_bytes);
    if (options.check) viewer->debugger.set_checking(true);
    if (options.condition) viewer->debugger.set_break(*options.condition);
    if (const Simulation* simulation = viewer->workspace.simulation();
        simulation != nullptr && !simulation->remark().empty())
        print_message("mote: {}.\n", simulation->remark());
    return viewer;
}

std::unique_ptr<WindowHost> open_window(const RunPlan& plan, const RunOptions& options) {
    if (!can_open_window(options))
        throw Error("open a window",
                    "there is no display; add --serve to use it in a browser, or --headless --screenshot "
                    "mote.png for a picture");
    if (options.notebook)
        return std::make_unique<NotebookHost>(*options.notebook, plan.size, options.ui_scale);
    if (plan.serve) return std::make_unique<WebHost>(*plan.serve, plan.size, options.ui_scale);
    return std::make_unique<GlfwHost>(
        Window::Options{.size = plan.size, .follow_content_scale = !options.size}, options.ui_scale);
}

bool can_open_window(const RunOptions& options) {
    return options.serve || options.notebook || has_display();
}

void save_screenshot(Viewer& viewer, const RunPlan& plan, Extent size) {
    const std::filesystem::path& path = plan.screenshot;
    if (path.empty()) return;
    write_png(path, viewer.picture(plan.screenshot_size.value_or(size)));
    print_message("mote: saved the picture as {}\n",
                  std::filesystem::absolute(path).lexically_normal().string());
}

}  // namespace mote::app
