#include "stress/random_user.hpp"

#include <GL/glew.h>

#include <fmt/ranges.h>

#include <mote/render/canvas.hpp>
#include <mote/viewer/playback.hpp>
#include <mote/viewer/saving.hpp>

#include "support/scenes.hpp"
#include "teaching/stepper_view.hpp"

namespace mote::test {
namespace {

constexpr Extent usual_size{96, 64};
constexpr std::size_t history_bytes = std::size_t{64} << 20;

}  // namespace

RandomUser::RandomUser(const Machine& machine, unsigned seed, std::size_t max_particles)
    : random_(seed),
      max_particles_(max_particles),
      viewer_(machine, SceneRequest{&scene_types().front(), flow_with(100)}, {machine.best_mode(true)}),
      canvas_(make_canvas(usual_size)) {
    viewer_.debugger.history().set_budget(history_bytes);
}

void RandomUser::act() {
    struct Action {
        const char* name;
        void (RandomUser::*take)();
    };
    static constexpr std::array<Action, 19> actions{{
        {"mode", &RandomUser::switch_mode},
        {"mode", &RandomUser::switch_mode},
        {"renderer", &RandomUser::switch_renderer},
        {"scene", &RandomUser::switch_scene},
        {"count", &RandomUser::change_count},
        {"too many", &RandomUser::ask_for_too_many},
        {"resize", &RandomUser::resize},
        {"rewind", &RandomUser::rewind},
        {"rewind", &RandomUser::rewind},
        {"save", &RandomUser::save},
        {"load a recording", &RandomUser::load_recording},
        {"load a file", &RandomUser::load_file},
        {"load sets", &RandomUser::load_sets},
        {"parameter", &RandomUser::change_parameter},
        {"look", &RandomUser::change_view_settings},
        {"inspect", &RandomUser::inspect},
        {"watchdog", &RandomUser::set_breakpoints},
        {"stepper", &RandomUser::run_phases},
        {"reset", &RandomUser::reset},
    }};
    const Action& action = actions.at(below(actions.size()));
    if (recent_.size() == 12) recent_.erase(recent_.begin());
    recent_.push_back(action.name);
    (this->*action.take)();
    if (action.take != &RandomUser::run_phases) run_frame(static_cast<unsigned>(below(4)));
}

std::string RandomUser::recent_actions() const {
    return fmt::format("{}; now {} of {} in {}, at step {}", fmt::join(recent_, ", "),
                       viewer_.workspace.source().title(), viewer_.workspace.source().point_count(),
                       to_string(viewer_.workspace.placement().mode),
                       viewer_.workspace.source().step_number());
}

void RandomUser::run_frame(unsigned steps) {
    viewer_.frame(0, canvas_.target());  // ends a stepped frame
    if (viewer_.debugger.history().is_empty()) checksums_.clear();
    if (steps > 0)
        checksums_.erase(checksums_.upper_bound(viewer_.workspace.source().step_number()), checksums_.end());
    viewer_.frame(steps, canvas_.target());
    // Take a checksum only half the time, because it waits for the GPU. Without one, the next command meets
    // work that is still running.
    if (coin()) {
        std::string checksum = viewer_.workspace.checksum();
        checksums_[viewer_.workspace.source().step_number()] = std::move(checksum);
    }
    EXPECT_EQ(glGetError(), GLenum{GL_NO_ERROR});
}

void RandomUser::tour() {
    canvas_ = make_canvas(usual_size);
    viewer_.debugger.set_break("");
    viewer_.debugger.set_checking(false);
    viewer_.set_write_combined(false);
    viewer_.workspace.set_block_size(default_block_size);
    viewer_.display.settings() = {};
    // The driver keeps memory for a mode from its first use on: 128 MiB for managed memory.
    open_scene(scene_types().front(), scene_types().front().presets.front(), 100);
    for (const ModeInfo& info : modes) {
        if (viewer_.workspace.machine().problem_with({info.mode})) continue;
        viewer_.set_mode(info.mode);
        viewer_.frame(1, canvas_.target());
    }
    for (const Mode mode : {Mode::cpu, viewer_.workspace.machine().best_mode(true)}) {
        for (const SceneType& type : scene_types()) {
            open_scene(type, type.presets.front(), 100);
            viewer_.set_mode(mode);
            viewer_.display.settings().trails = 5;
            for (const Renderer renderer : {Renderer::gl, Renderer::splat}) {
                viewer_.set_renderer(renderer);
                for (const Style style : {Style::surface, Style::points, Style::glow}) {
                    viewer_.display.settings().style = style;
                    viewer_.frame(1, canvas_.target());
                }
            }
        }
    }
    stepper_.run_phase(1, usual_size);
    viewer_.reset();
    viewer_.drain();
}

/// Returns a random count, spread evenly over the orders of magnitude and small enough for `cpu` mode.
std::size_t RandomUser::some_count(const SceneType& type) {
    const auto most = static_cast<double>(std::min(max_particles_, type.default_counts.on_cpu));
    return static_cast<std::size_t>(std::pow(most, static_cast<double>(below(1001)) / 1000));
}

void RandomUser::expect_same_state_after(const std::function<void()>& command) {
    if (coin()) {
        command();
        return;
    }
    const std::string before = viewer_.workspace.checksum();
    command();
    EXPECT_EQ(viewer_.workspace.checksum(), before);
}

void RandomUser::open_scene(const SceneType& type, const Preset& preset, std::size_t count) {
    Parameters parameters = type.parameters_of(preset);
    // Scenes here are mostly too small to get the tree by themselves.
    if (type.name == "galaxy" && count % 2 == 0) parameters.assign("solver=tree");
    viewer_.open(SceneRequest{&type, {type.count_fixed_by(parameters).value_or(count), 1, parameters}, {}});
    checksums_.clear();
}

void RandomUser::switch_mode() {
    const Mode mode = modes.at(below(modes.size())).mode;
    expect_same_state_after([&] {
        if (viewer_.workspace.machine().problem_with({mode})) {
            EXPECT_REFUSED(viewer_.set_mode(mode), Error, "use mode");
            return;
        }
        viewer_.set_mode(mode);
        viewer_.set_write_combined(below(8) == 0);
        viewer_.workspace.set_block_size(coin() ? default_block_size
                                                : 1 + static_cast<unsigned>(below(1024)));
    });
}

void RandomUser::switch_renderer() {
    constexpr std::array<std::optional<Renderer>, 3> choices{std::nullopt, Renderer::gl, Renderer::splat};
    const std::optional<Renderer> choice = choices.at(below(choices.size()));
    expect_same_state_after([&] {
        if (choice == Renderer::splat && viewer_.renderer_choice().shows_surface) {
            EXPECT_REFUSED(viewer_.set_renderer(choice), InputError, "only gl");
        } else {
            viewer_.set_renderer(choice);
        }
    });
}

void RandomUser::switch_scene() {
    const SceneType& type = scene_types()[below(scene_types().size())];
    const Preset& preset = type.presets[below(type.presets.size())];
    open_scene(type, preset, some_count(type));
}

void RandomUser::change_count() {
    const Simulation* simulation = viewer_.workspace.simulation();
    if (simulation == nullptr || simulation->type().count_fixed_by(simulation->parameters())) {
        switch_scene();
        return;
    }
    const std::size_t count = some_count(simulation->type());
    viewer_.set_count(count);
    EXPECT_EQ(viewer_.workspace.source().point_count(), count);
}

void RandomUser::ask_for_too_many() {
    expect_same_state_after([&] { EXPECT_REFUSED(viewer_.set_count(900'000'000'000), Error, "cannot"); });
}

void RandomUser::resize() {
    const std::size_t most = max_particles_ > 100'000 ? 2500 : 160;
    canvas_ = make_canvas({1 + static_cast<int>(below(most)), 1 + static_cast<int>(below(most))});
    if (below(4) == 0) viewer_.frame(0, {});  // as when the window is minimised
}

void RandomUser::rewind() {
    viewer_.drain();
    const History& history = viewer_.debugger.history();
    if (history.is_empty()) {
        EXPECT_REFUSED(viewer_.debugger.seek(0), InputError, "go back");
        return;
    }
    viewer_.debugger.seek(history.first_step() + below(history.last_step() - history.first_step() + 1));
    if (const auto known = checksums_.find(viewer_.workspace.source().step_number());
        known != checksums_.end()) {
        EXPECT_EQ(viewer_.workspace.checksum(), known->second);
    }
}

void RandomUser::save() {
    if (!is_simulating()) return;
    saved_checksum_.clear();
    std::filesystem::remove_all(scratch_ / "saved");
    save_step(viewer_.workspace, scratch_ / "saved", Saving::with_step_before);
    saved_checksum_ = viewer_.workspace.checksum();
}

void RandomUser::load_recording() {
    if (saved_checksum_.empty()) return;
    viewer_.open(read_paths({scratch_ / "saved"}));
    EXPECT_EQ(viewer_.workspace.checksum(), saved_checksum_);
}

void RandomUser::load_file() {
    std::vector<float> numbers(3 * (1 + below(max_particles_)));
    for (float& number : numbers) number = below(500) == 0 ? NAN : static_cast<float>(below(1000));
    const auto path =
        scratch_.write("points.npy", npy_of(fmt::format("({}, 3)", numbers.size() / 3), numbers));
    viewer_.open(read_paths({path}));
    EXPECT_EQ(viewer_.workspace.source().point_count(), numbers.size() / 3);
}

/// Opens a folder with two sets of points, whose sizes change from step to step, and turns to another step.
void RandomUser::load_sets() {
    std::filesystem::create_directory(scratch_ / "sets");
    std::size_t points = 0;
    for (const int step : {0, 1}) {
        points = 0;
        for (const char* name : {"fluid", "wall"}) {
            std::vector<float> numbers(3 * (4 + below(max_particles_)));
            for (float& number : numbers) number = static_cast<float>(below(1000));
            std::ignore = scratch_.write(fmt::format("sets/{}_positions_{}.npy", name, 1 - step),
                                         npy_of(fmt::format("({}, 3)", numbers.size() / 3), numbers));
            points += numbers.size() / 3;
        }
    }
    viewer_.open(read_paths({scratch_ / "sets"}));
    Playback playback(viewer_);
    playback.update();
    playback.seek(0);
    for (const Stopwatch waited;
         viewer_.workspace.source().step_number() != 0 && waited.milliseconds() < 20'000;)
        playback.update();
    EXPECT_EQ(viewer_.workspace.source().point_sets().size(), 2U);
    EXPECT_EQ(viewer_.workspace.source().point_count(), points);
}

/// Sets a random parameter to any value in its range, so some scenes blow up.
void RandomUser::change_parameter() {
    if (!is_simulating()) return;
    const std::vector<Parameter>& list = viewer_.workspace.simulation()->parameters().list();
    const Parameter parameter = list[below(list.size())];
    if (parameter.restarts) return;
    const double value = std::lerp(parameter.min, parameter.max, static_cast<double>(below(101)) / 100);
    viewer_.set_parameter(parameter.name,
                          parameter.whole || !parameter.choices.empty() ? std::round(value) : value);
}

void RandomUser::change_view_settings() {
    ViewSettings& settings = viewer_.display.settings();
    settings.style = static_cast<Style>(below(style_names.size()));
    settings.trails = static_cast<float>(10 * below(2));
    settings.bloom = settings.relief = static_cast<float>(below(2));
    settings.sprite_size = 0.5F * static_cast<float>(1 + below(8));
    viewer_.workspace.set_mouse_force({.tool = static_cast<Tool>(below(4))});
}

void RandomUser::inspect() {
    const std::size_t buffer = below(viewer_.workspace.source().buffers().size());
    const std::string filter = coin() ? "index % 3 == 0" : "";
    viewer_.debugger.inspector().ask(InspectorQuery{.kind = static_cast<InspectorQuery::Kind>(below(4)),
                                                    .rows = {.buffer = buffer, .count = 30},
                                                    .filter = filter});
    DataView view{.table_filter = {viewer_.workspace.source().buffers().front().name, "", filter},
                  .shows_axes = coin()};
    view.sets[viewer_.workspace.source().point_sets().front().name] = {
        .colour = {coin() ? "y" : ""},
        .radius = coin() ? "abs(x) / 1000" : "",
        .arrows = coin() ? "y, -x" : ""};
    viewer_.display.set_view(view);
    viewer_.debugger.select(PointRef{below(viewer_.workspace.source().point_count())});
}

void RandomUser::set_breakpoints() {
    if (!is_simulating()) return;
    expect_same_state_after([&] {
        viewer_.debugger.set_checking(below(3) == 0);
        viewer_.debugger.set_break(below(3) == 0 ? "x > 10" : "");
    });
}

/// Runs a random number of phases, so that the next command may meet a frame that is still open,
/// or VBOs that are unregistered.
void RandomUser::run_phases() {
    if (!is_simulating()) return;
    viewer_.drain();
    checksums_.erase(checksums_.upper_bound(viewer_.workspace.source().step_number()), checksums_.end());
    for (std::size_t phases = 1 + below(5); phases > 0; --phases)
        stepper_.run_phase(1, canvas_.target().size);
    if (coin()) stepper_.unregister(canvas_.target().size);
    std::ignore = app::view_of(viewer_, stepper_);
    stepper_.show_still(canvas_.target());
}

void RandomUser::reset() {
    if (is_simulating()) viewer_.reset();
}

}  // namespace mote::test
