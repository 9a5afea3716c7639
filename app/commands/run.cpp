#include "commands/run.hpp"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <mote/core/detail/sizes.hpp>

#include "commands/run_plan.hpp"
#include "desktop/desktop.hpp"
#include "headless.hpp"
#include "quantities.hpp"
#include "timed_run.hpp"

namespace mote::app {
namespace {

constexpr std::uint64_t default_headless_steps = 100;

Mode choose_mode(const RunPlan& plan, const Machine& machine) {
    if (plan.mode) return *plan.mode;
    const Mode mode = machine.best_mode(plan.drawn);
    if (const auto problem = machine.obstacle({Mode::interop, plan.drawn})) {
        if (!machine.obstacle({mode, plan.drawn})) {
            fmt::print(stderr, "mote: mode {}, because {}. `mote doctor` says more.\n", to_string(mode),
                       problem->cause);
        }
    } else if (machine.device) {
        fmt::print(stderr, "mote: mode interop, because CUDA and OpenGL share buffers on {}.\n",
                   machine.device->name);
    }
    return mode;
}

std::unique_ptr<Visualizer> start(const RunPlan& plan, const RunOptions& options, const Machine& machine) {
    const Mode mode = choose_mode(plan, machine);
    SceneSettings settings = plan.settings;
    if (settings.count == 0 && !settings.from)
        settings.count = default_count(*plan.scene, settings.parameters, machine, {mode, plan.drawn});
    auto visualizer = std::make_unique<Visualizer>(machine, *plan.scene, settings,
                                                   Placement{mode, plan.drawn, options.write_combined});
    visualizer->set_block_size(plan.block_size);
    if (const std::string remark = visualizer->remark(); !remark.empty())
        fmt::print(stderr, "mote: {}.\n", remark);
    return visualizer;
}

void print_json(Visualizer& visualizer, std::uint64_t steps, double ms_per_frame) {
    auto readings = nlohmann::ordered_json::object();
    for (const Reading& reading : visualizer.readings()) readings[reading.name] = reading.value;
    nlohmann::ordered_json blow_up;
    if (const auto& found = visualizer.blow_up())
        blow_up = {{"step", found->step}, {"id", found->id}, {"cause", found->cause()}};
    nlohmann::ordered_json phases;
    const PhaseTimes times = visualizer.history().series_mean();
    for (std::size_t i = 0; i < times.size(); ++i) phases[phase_names.at(i)] = times.at(i);
    const nlohmann::ordered_json result{{"scene", visualizer.scene_type().name},
                                        {"count", visualizer.count()},
                                        {"steps", steps},
                                        {"mode", to_string(visualizer.placement().mode)},
                                        {"renderer", visualizer.placement().drawn ? "gl" : "none"},
                                        {"checksum", visualizer.checksum()},
                                        {"ms_per_frame", ms_per_frame},
                                        {"phases_ms", phases},
                                        {"bus_bytes_per_frame", visualizer.bus_bytes()},
                                        {"readings", readings},
                                        {"blow_up", blow_up}};
    fmt::print("{}\n", result.dump(2));
}

void print_text(Visualizer& visualizer, std::uint64_t steps, double ms_per_frame) {
    fmt::print("{}: {} particles, {} steps, mode {}\n{:.3f} ms a frame (", visualizer.scene_type().name,
               format_count(visualizer.count()), steps, to_string(visualizer.placement().mode), ms_per_frame);
    const PhaseTimes times = visualizer.history().series_mean();
    for (std::size_t i = 0; i < times.size(); ++i)
        fmt::print("{}{} {:.3f}", i == 0 ? "" : ", ", phase_names.at(i), times.at(i));
    fmt::print("), {} across the bus\nchecksum {}\n", detail::format_bytes(visualizer.bus_bytes()),
               visualizer.checksum());
    if (visualizer.samples().empty()) return;
    for (const Reading& reading : visualizer.readings())
        fmt::print("{} {:.7g}\n", reading.name, reading.value);
}

void save_screenshot(Visualizer& visualizer, const std::filesystem::path& path, Extent size) {
    if (path.empty()) return;
    write_png(path, visualizer.picture(size));
    fmt::print(stderr, "mote: saved the picture as {}\n",
               std::filesystem::absolute(path).lexically_normal().string());
}

bool run_headless(const RunPlan& plan, const RunOptions& options) {
    const Headless headless({.opengl = plan.drawn || plan.mode.value_or(Mode::interop) == Mode::interop,
                             .cuda = plan.mode != Mode::cpu});
    const auto visualizer = start(plan, options, headless.machine());
    const std::optional<GlFramebuffer> canvas =
        plan.drawn ? std::optional(make_canvas(plan.size)) : std::nullopt;
    const Target target = canvas ? canvas->target() : Target{};

    const std::uint64_t steps = plan.steps.value_or(default_headless_steps);
    warm_up(*visualizer, target);
    const double ms_per_frame = time_frames(*visualizer, steps, target);
    (options.json ? print_json : print_text)(*visualizer, visualizer->step(), ms_per_frame);
    if (const auto& blow_up = visualizer->blow_up()) fmt::print(stderr, "mote: {}.\n", blow_up->sentence());
    save_screenshot(*visualizer, plan.screenshot, plan.size);
    return !visualizer->blow_up();
}

bool run_in_window(const RunPlan& plan, const RunOptions& options) {
    if (!has_display())
        throw Error("open a window",
                    "there is no display; add --headless --screenshot mote.png for a picture");
    Window window({.size = plan.size, .follow_content_scale = !options.size});
    const auto visualizer = start(plan, options, probe_machine());
    const DesktopResult result =
        run_desktop(window, *visualizer, {plan.substeps, plan.steps, options.ui_scale});
    if (options.json) print_json(*visualizer, result.steps, result.ms_per_frame);
    save_screenshot(*visualizer, plan.screenshot, options.size ? plan.size : result.last_size);
    return !visualizer->blow_up();
}

}  // namespace

std::string scene_names() {
    std::string names;
    for (const SceneType& type : scene_types()) names += (names.empty() ? "" : ", ") + type.name;
    return names;
}

bool run(RunOptions options) {
    const auto from_config =
        options.config ? read_config(*options.config, options) : std::vector<ConfigParameter>();
    const RunPlan plan(options, from_config);
    for (const std::string& warning : plan.warnings) fmt::print(stderr, "mote: {}.\n", warning);
    return (options.headless ? run_headless : run_in_window)(plan, options);
}

}  // namespace mote::app
