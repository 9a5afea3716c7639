#include "teaching/experiments.hpp"

#include <fmt/ranges.h>

#include <mote/core/detail/names.hpp>
#include <mote/cuda/copy.hpp>
#include <mote/inspect/matches.hpp>
#include <mote/render/canvas.hpp>

#include "common/quantities.hpp"
#include "teaching/planted_faults.hpp"

namespace mote::app {
namespace {

constexpr Extent picture_size{640, 360};
constexpr unsigned long_run = 200;

/// Holds the inputs of a lesson's experiment, and has the helpers that run its frames.
struct Experiment {
    LessonContext& context;
    Viewer& viewer;
    std::string argument;
    const std::vector<std::string>& choices;

    [[nodiscard]] std::string either(bool first) const { return choices.at(first ? 0 : 1); }
    void run(unsigned steps) const {
        context.stepper.run_frame(steps, {});
        viewer.drain();
    }
    /// Takes the frame stepper into a new frame, from wherever the student has left it.
    void begin_frame(unsigned substeps) const {
        viewer.drain();
        while (!context.stepper.is_open()) context.stepper.run_phase(substeps, picture_size);
    }
    /// Runs a frame in the frame stepper, and returns the record of one of its phases.
    [[nodiscard]] FrameStepper::PhaseRecord stepped_phase(std::size_t phase, unsigned substeps) const {
        begin_frame(substeps);
        viewer.drain();  // this runs the rest of the frame
        return context.stepper.phases()[phase];
    }
    /// Draws 20 frames with the current settings, so that the times settle, and returns the time of each
    /// phase.
    [[nodiscard]] PhaseTimes phases() const {
        const GlFramebuffer canvas = make_canvas(picture_size);
        for (int frame = 0; frame < 20; ++frame) time_steps(viewer, 1, canvas.target());
        return viewer.timings().last_in(viewer.workspace.placement().mode).value_or(ModeFigures{}).times;
    }
};

std::pair<std::string, std::string> word_and_rest(std::string_view line) {
    const std::size_t space = std::min(line.find_first_of(" \t"), line.size());
    return {std::string(line.substr(0, space)), std::string(detail::trimmed(line.substr(space)))};
}

Result owner_after_map(const Experiment& it) {
    it.begin_frame(1);
    const bool is_mapped =
        side_state(it.viewer, Side::read).is_mapped || !it.viewer.workspace.source().memory().is_vbo();
    it.viewer.drain();
    const auto calls = it.context.stepper.phases().front().calls;
    return {it.either(is_mapped),
            calls.empty() ? "this mode's buffers are no VBOs" : "the map phase called " + calls.front().text};
}

Result calls_in(const Experiment& it) {
    const auto seen = it.stepped_phase(detail::find_name("phase", it.argument, frame_phase_names), 1);
    return {std::to_string(seen.calls.size()), fmt::format("the phase took {:.4f} ms", seen.milliseconds)};
}

Result map_calls_with_substeps(const Experiment& it) {
    const std::size_t one = it.stepped_phase(0, 1).calls.size();
    const std::size_t many =
        it.stepped_phase(0, static_cast<unsigned>(parse_count(it.argument))).calls.size();
    return {std::to_string(many / std::max<std::size_t>(one, 1)),
            fmt::format("{} calls with one substep, and {} with {}", one, many, it.argument)};
}

Result refusal(const Experiment& it) {
    it.run(1);
    return {it.either(!it.context.stepper.refusal().empty()), it.context.stepper.refusal()};
}

Result motion(const Experiment& it) {
    const auto first_x = [&] {
        Vec4 particle{};
        it.viewer.drain();
        it.viewer.workspace.source().buffers().front().buffer->download_elements(Side::read, &particle, 0, 1);
        return particle.x;
    };
    const float before = first_x();
    it.run(10);
    const float after = first_x();
    return {it.either(after != before),
            fmt::format("in ten steps, particle 0 went from x = {} to {}", before, after)};
}

Result motion_after_typo(const Experiment& it) {
    std::optional<KernelFile>& file = it.context.kernel_file;
    if (!file)
        throw InputError("go on with the lesson", "its kernel is no longer running; start the lesson again");
    const std::string source = live::read_source(file->path());
    const Parameters usual = it.viewer.workspace.simulation()->type().parameters;
    for (const Parameter& slider : usual.list()) it.viewer.set_parameter(slider.name, slider.value);
    file->offer(source + "\n__device__ int unfinished = 1\n", it.viewer);
    Result result = motion(it);
    result.evidence =
        fmt::format("{}; {}", file->errors().substr(0, file->errors().find('\n')), result.evidence);
    file->offer(source, it.viewer);
    return result;
}

Result momentum(const Experiment& it) {
    it.viewer.reset();
    // Run five steps at a time, so that the plot shows the whole run.
    for (unsigned step = 0; step < long_run; step += 5) it.run(5);
    const double total = it.viewer.workspace.monitor().reading("momentum");
    return {it.either(total < 1e-4), fmt::format("the momentum is {:.2g}", total)};
}

/// Times a phase with each of the page's choices. The answer is the fastest choice if `sign` is 1, and the
/// slowest if it is -1.
Result compare_choices(const Experiment& it, Phase phase, float sign,
                       const std::function<void(const std::string&)>& apply) {
    std::vector<std::string> figures;
    figures.reserve(it.choices.size());
    Result result;
    float best = INFINITY;
    for (const std::string& choice : it.choices) {
        apply(choice);
        const float ms = it.phases().at(index_of(phase));
        figures.push_back(fmt::format("{}: {:.3g} ms", choice, ms));
        if (sign * ms >= best) continue;
        best = sign * ms;
        result.answer = choice;
    }
    result.evidence = fmt::to_string(fmt::join(figures, ", "));
    return result;
}

Mode mode_named(std::string_view name) {
    return modes.at(detail::find_name("mode", name, modes, &ModeInfo::name)).mode;
}

Result among_modes(const Experiment& it, float sign) {
    const auto phase = static_cast<Phase>(detail::find_name("phase", it.argument, phase_names));
    return compare_choices(it, phase, sign,
                           [&](const std::string& name) { it.viewer.set_mode(mode_named(name)); });
}

Result slowest_block(const Experiment& it) {
    Result result = compare_choices(it, Phase::kernel, -1, [&](const std::string& text) {
        it.viewer.workspace.set_block_size(static_cast<unsigned>(parse_count(text)));
    });
    it.viewer.workspace.set_block_size(default_block_size);
    return result;
}

Result bus_megabytes(const Experiment& it) {
    it.viewer.set_mode(mode_named(it.argument));
    it.viewer.debugger.inspector().stop_asking();
    it.run(1);
    return {std::to_string(it.viewer.timings().bus_bytes() / 1'000'000),
            fmt::format("{} bytes crossed", it.viewer.timings().bus_bytes())};
}

Result blocks(const Experiment& it) {
    const std::size_t count = it.viewer.workspace.source().point_count();
    const unsigned block_size = it.viewer.workspace.block_size();
    return {
        std::to_string(block_count(count, block_size)),
        fmt::format("that is {} threads for {} particles", padded_thread_count(count, block_size), count)};
}

Result first_unwritten(const Experiment& it) {
    it.viewer.debugger.set_checking(true);
    it.run(1);
    const std::optional<Stop> stop = it.viewer.debugger.stop();
    it.viewer.debugger.set_checking(false);
    return stop ? Result{std::to_string(stop->index), stop->sentence()}
                : Result{"none", "every element was written"};
}

Result blow_up_step(const Experiment& it) {
    it.run(long_run);
    const auto& blow_up = it.viewer.workspace.blow_up();
    return blow_up ? Result{std::to_string(blow_up->step), blow_up->cause()}
                   : Result{"none", "it did not stop"};
}

Result survival(const Experiment& it) {
    it.viewer.reset();
    it.run(long_run);
    return {it.either(!it.viewer.workspace.blow_up()),
            fmt::format("it has reached step {}", it.viewer.workspace.source().step_number())};
}

Result rows_where(const Experiment& it, bool wants_first) {
    // Take a step, in case the scene was reset. After the blow-up this does nothing.
    it.run(1);
    Result result;
    it.viewer.workspace.with_mapped_state([&](const MappedState& mapped) {
        const Matches found(mapped.runner, compile_filter(it.argument, mapped.joined(0)));
        const std::string first = found.count() > 0 ? std::to_string(found.first()) : "none";
        result = {wants_first ? first : std::to_string(found.count()),
                  fmt::format("{} holds in {} of {} rows", it.argument, found.count(),
                              mapped.source.point_count())};
    });
    return result;
}

Result registers(const Experiment& it) {
    const KernelInfo info = it.viewer.kernels().at(0).info;
    return {std::to_string(info.registers), fmt::format("the occupancy is {:.0f}%", 100 * info.occupancy)};
}

Result time_beside_copy(const Experiment& it) {
    const float kernel = it.phases().at(index_of(Phase::kernel));
    const Buffer<Vec4> from(it.viewer.workspace.source().point_count(), device_memory());
    Buffer<Vec4> to(from.size(), device_memory());
    constexpr int copies = 20;
    const Stopwatch stopwatch;
    for (int i = 0; i < copies; ++i) copy(to.view(), from.view());
    const double plain = stopwatch.milliseconds() / copies;
    return {it.either(kernel < 5 * plain),
            fmt::format("the kernel took {:.3g} ms, and the copy {:.3g}", kernel, plain)};
}

/// What an experiment answers with: a number, one of the first two choices, or one of choices that it tries.
enum class Gives : std::uint8_t { number, either, modes, block_sizes };
/// What follows an experiment's name.
enum class Takes : std::uint8_t { nothing, frame_phase, timed_phase, substeps, mode, filter };

struct NamedExperiment {
    const char* name;
    Result (*carry_out)(const Experiment&);
    Gives gives;
    Takes takes = Takes::nothing;
    std::string_view scene;  ///< The only scene that it works in, if there is one.
};

constexpr std::array experiments{
    NamedExperiment{"owner-after-map", owner_after_map, Gives::either},
    NamedExperiment{"calls-in", calls_in, Gives::number, Takes::frame_phase},
    NamedExperiment{"map-calls-with-substeps", map_calls_with_substeps, Gives::number, Takes::substeps},
    NamedExperiment{"refusal", refusal, Gives::either},
    NamedExperiment{"motion", motion, Gives::either},
    NamedExperiment{"motion-after-typo", motion_after_typo, Gives::either, Takes::nothing, "kernel"},
    NamedExperiment{"momentum", momentum, Gives::either, Takes::nothing, "galaxy"},
    NamedExperiment{"quickest", [](const Experiment& it) { return among_modes(it, 1); }, Gives::modes,
                    Takes::timed_phase},
    NamedExperiment{"slowest", [](const Experiment& it) { return among_modes(it, -1); }, Gives::modes,
                    Takes::timed_phase},
    NamedExperiment{"slowest-block", slowest_block, Gives::block_sizes},
    NamedExperiment{"bus-megabytes", bus_megabytes, Gives::number, Takes::mode},
    NamedExperiment{"blocks", blocks, Gives::number},
    NamedExperiment{"first-unwritten", first_unwritten, Gives::number},
    NamedExperiment{"blow-up-step", blow_up_step, Gives::number},
    NamedExperiment{"survival", survival, Gives::either},
    NamedExperiment{"rows-where", [](const Experiment& it) { return rows_where(it, false); }, Gives::number,
                    Takes::filter},
    NamedExperiment{"first-row-where", [](const Experiment& it) { return rows_where(it, true); },
                    Gives::number, Takes::filter},
    NamedExperiment{"registers", registers, Gives::number, Takes::nothing, "kernel"},
    NamedExperiment{"time-beside-copy", time_beside_copy, Gives::either, Takes::nothing, "kernel"},
};

const NamedExperiment& experiment_named(std::string_view name) {
    return experiments.at(detail::find_name("measure", name, experiments, &NamedExperiment::name));
}

void require_gpu_for(std::string_view what, bool has_gpu) {
    if (!has_gpu)
        throw InputError(fmt::format("use {} without a GPU", what),
                         "add 'needs: gpu' to the page or the lesson");
}

void check_mode(std::string_view name, bool has_gpu) {
    if (mode_named(name) != Mode::cpu) require_gpu_for(fmt::format("mode {}", name), has_gpu);
}

void check_argument(const NamedExperiment& experiment, const std::string& argument, bool has_gpu) {
    if (argument.empty() != (experiment.takes == Takes::nothing))
        throw InputError(fmt::format("measure {}", experiment.name),
                         argument.empty() ? "something must follow its name" : "nothing may follow its name");
    switch (experiment.takes) {
        case Takes::frame_phase: detail::find_name("phase", argument, frame_phase_names); break;
        case Takes::timed_phase: detail::find_name("phase", argument, phase_names); break;
        case Takes::substeps: parse_whole("the substeps", argument, 1, max_substeps); break;
        case Takes::mode: check_mode(argument, has_gpu); break;
        default: break;  // a filter can be read only against the scene's buffers
    }
}

enum class Verb : std::uint8_t { scene, fault, set, kernel, stepper, inspector };

Verb verb_named(std::string_view name) {
    constexpr std::array verbs{"scene", "fault", "set", "kernel", "stepper", "inspector"};
    return static_cast<Verb>(detail::find_name("action", name, verbs));
}

}  // namespace

void check_action(std::string_view action, bool has_gpu, std::string& scene) {
    const auto [verb, rest] = word_and_rest(action);
    switch (verb_named(verb)) {
        case Verb::scene:
            scene = scene_type(word_and_rest(rest).first).name;
            if (word_and_rest(rest).second.empty())
                throw InputError("start the scene", "give its count too, as in 'scene flow 20k'");
            parse_count(word_and_rest(rest).second);
            break;
        case Verb::fault: scene = info_of(planted_named(rest)).scene; break;
        case Verb::set:
            if (scene != "kernel") Parameters(scene_type(scene).parameters).assign(rest);
            break;
        case Verb::kernel:
            require_gpu_for("a kernel file", has_gpu);
            if (rest.empty()) throw InputError("load a kernel", "name its file, such as swirl.cu");
            scene = "kernel";
            break;
        default:
            if (!rest.empty()) throw InputError("show the " + verb, "nothing may follow its name");
    }
}

void check_measure(const Lesson::Page& page, bool has_gpu, std::string_view scene) {
    const auto [name, argument] = word_and_rest(page.measure);
    const NamedExperiment& experiment = experiment_named(name);
    const std::string action = fmt::format("measure {}", experiment.name);
    check_argument(experiment, argument, has_gpu);
    if (!experiment.scene.empty() && experiment.scene != scene)
        throw InputError(
            action, fmt::format("it needs the scene {}, and the scene here is {}", experiment.scene, scene));
    if (scene == "kernel" || experiment.gives == Gives::block_sizes) require_gpu_for(name, has_gpu);
    if (page.choices.empty() != (experiment.gives == Gives::number))
        throw InputError(action, page.choices.empty() ? "it needs 'choices'"
                                                      : "it gives a number, so leave 'choices' out");
    for (const std::string& choice : page.choices) {
        if (experiment.gives == Gives::modes) check_mode(choice, has_gpu);
        if (experiment.gives == Gives::block_sizes) parse_whole("a block size", choice, 1, max_block_size);
    }
}

void set_up(LessonContext& context, std::string_view action) {
    using enum Verb;
    const auto [verb, rest] = word_and_rest(action);
    Viewer& viewer = context.viewer;
    switch (verb_named(verb)) {
        case scene: {
            const auto [name, count] = word_and_rest(rest);
            const SceneType& type = scene_type(name);
            viewer.open(SceneRequest{
                &type,
                {parse_count(count), 1,
                 type.name == "galaxy" ? type.parameters_of(type.preset("plummer")) : type.parameters},
                {}});
            break;
        }
        case fault: plant_fault(viewer, planted_named(rest)); break;
        case set: {
            Parameters parameters = viewer.workspace.simulation()->parameters();
            parameters.assign(rest);
            const std::string name(detail::trimmed(rest.substr(0, rest.find('='))));
            viewer.set_parameter(name, parameters.named(name).value);
            break;
        }
        case kernel:
            viewer.open(SceneRequest::of_kernel(
                context.kernel_file.emplace(rest).load(viewer.workspace.machine(), true), {}));
            break;
        case stepper: context.wants_stepper = true; break;
        case inspector: context.wants_inspector = true; break;
    }
}

Result measure(LessonContext& context, const Lesson::Page& page) {
    if (page.measure.empty()) return {page.answer, ""};
    const auto [name, argument] = word_and_rest(page.measure);
    return experiment_named(name).carry_out({context, context.viewer, argument, page.choices});
}

}  // namespace mote::app
