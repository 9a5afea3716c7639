#include "config/run_plan.hpp"

#include <fmt/ranges.h>

#include <cmath>
#include <limits>

#include <mote/core/detail/names.hpp>
#include <mote/io/output_file.hpp>
#include <mote/sim/live/kernel.hpp>
#include <mote/viewer/viewer.hpp>

#include "common/quantities.hpp"
#include "config/opened_data.hpp"

namespace mote::app {
namespace {

using detail::find_name;

std::optional<Mode> mode_named(const std::string& name) {
    std::vector<std::string_view> names{"auto"};
    for (const ModeInfo& mode : modes) names.emplace_back(mode.name);
    const std::size_t index = find_name("mode", name, names);
    return index == 0 ? std::nullopt : std::optional(modes.at(index - 1).mode);
}

void assign_from_config(Parameters& parameters, const ConfigParameter& line) {
    try {
        parameters.assign(line.assignment);
    } catch (const InputError& error) {
        const bool unknown = error.action().starts_with("find parameter");
        throw InputError(
            fmt::format("{} in {}", error.action(), line.place),
            error.cause() +
                (unknown ? ", and the options of `mote run`; a title or comment starts with #" : ""));
    }
}

/// Combines the scene's parameters from all sources. In rising order of priority, these are `parameters`, the
/// preset, the config file and the command line.
Parameters parameters_of(const SceneType& scene, Parameters parameters, const RunOptions& options,
                         const std::vector<ConfigParameter>& from_config) {
    if (options.kernel) return parameters;
    const auto assign = [&](const std::vector<std::string>& assignments) {
        for (const std::string& assignment : assignments) parameters.assign(assignment);
    };
    const auto apply_preset = [&] {
        const Preset& preset = scene.preset(options.preset.value_or(""));
        assign({parameters.list().front().name + '=' + preset.name});
        assign(preset.assignments);
    };
    if (options.preset) apply_preset();
    if (options.from) assign(scene.assignments_from_file);
    for (const ConfigParameter& line : from_config) assign_from_config(parameters, line);
    if (std::ranges::any_of(from_config, &ConfigParameter::yields_to_preset)) apply_preset();
    if (options.field) parameters.assign("field=grid");
    assign(options.assignments);
    return parameters;
}

SceneRequest fresh_request(const RunOptions& options, const std::vector<ConfigParameter>& from_config) {
    const SceneType& named = options.scene ? scene_type(*options.scene) : scene_types().front();
    SceneRequest base = options.fault ? SceneRequest::of_planted(planted_named(*options.fault))
                                      : SceneRequest{&named, {.parameters = named.parameters}, {}};
    if (options.kernel) base = {&live::awaiting_kernel(), {}, {}};
    const SceneType& scene = *base.type;
    if (options.scene && &named != &scene)
        throw InputError(fmt::format("run {} with that fault", named.name), "it is one of " + scene.name);
    if (options.from && !scene.takes_points)
        throw InputError(fmt::format("start {} from a file", scene.name), "it takes no --from");
    if (options.field && !scene.takes_field)
        throw InputError(fmt::format("give {} a field", scene.name), "it takes no --field");
    if (options.from == "" || options.field == "") throw InputError("read a file", "its name is empty");
    SceneSettings settings = base.settings;
    settings.parameters = parameters_of(scene, settings.parameters, options, from_config);
    if (scene.count_fixed_by(settings.parameters)) settings.count = 0;
    if (options.count) {
        settings.count = parse_count(*options.count);
        scene.require_valid(settings);
    }
    if (options.seed)
        settings.seed = static_cast<std::uint32_t>(
            parse_whole("the seed", *options.seed, 0, std::numeric_limits<std::uint32_t>::max()));
    if (options.from)
        settings.from = std::make_shared<Table>(
            OpenedData({*options.from}, options.file, OpenedData::Need::chosen_frame).read_points());
    if (options.field) settings.field = std::make_shared<Table>(read_table(*options.field));
    return {&scene, settings, {}};
}

/// Builds the request that resumes a recording. The options of the original run may be given again, but not
/// changed.
SceneRequest resumed_request(const std::string& folder, const RunOptions& options,
                             const std::vector<ConfigParameter>& from_config) {
    const Recording recording = Recording::open(recording_at(folder).value_or(folder));
    const std::optional<std::uint64_t> step =
        options.file.frame ? OpenedData({folder}, options.file).asked_step() : options.file.step_number();
    SceneRequest request = SceneRequest::of_recording(recording, step, options.file.for_reading().progress);
    SceneSettings& settings = request.settings;
    const Parameters saved = settings.parameters;
    settings.parameters = parameters_of(*request.type, saved, options, from_config);
    const auto require_same = [&](bool same, std::string_view what) {
        if (!same)
            throw InputError(fmt::format("resume '{}' with another {}", folder, what),
                             "the recording sets it");
    };
    require_same(!options.scene || &scene_type(*options.scene) == request.type, "scene");
    require_same(!options.count || parse_count(*options.count) == settings.count, "count");
    require_same(!options.seed || parse_whole("the seed", *options.seed, 0, max_particles) == settings.seed,
                 "seed");
    require_same(!options.from && !options.field, "file");
    if ((request.type->name == live::scene_name) != options.kernel.has_value())
        throw InputError(fmt::format("resume '{}'", folder),
                         options.kernel ? "it is not a run of a live kernel"
                                        : "it is a run of a live kernel; add --kernel FILE.cu");
    for (const Parameter& parameter : saved.list())
        require_same(!parameter.restarts || settings.parameters[parameter.name] == saved[parameter.name],
                     parameter.name);
    return request;
}

std::vector<std::string> warnings_about(const RunOptions& options, const RunPlan& plan) {
    std::vector<std::string> warnings;
    const Parameters& parameters = plan.request.settings.parameters;
    for (const Parameter& parameter : parameters.list()) {
        if (!parameters.applies(parameter) &&
            parameters[parameter.name] != plan.request.type->parameters[parameter.name]) {
            warnings.push_back(
                fmt::format("{} has no effect unless {}", parameter.name, parameter.applies_when));
        }
    }
    if (options.field && parameters.chosen("field") != "grid")
        warnings.emplace_back("--field has no effect unless field=grid");
    if (options.headless && !options.video && options.substeps && plan.substeps > 1)
        warnings.emplace_back("--substeps has no effect: a headless frame is one step");
    if (!plan.drawn && (options.style || options.trails || options.palette))
        warnings.emplace_back(
            "--style, --trails and --palette have no effect: --renderer none draws nothing");
    if (options.headless && options.screenshot_size && !options.screenshot)
        warnings.emplace_back("--screenshot-size has no effect without --screenshot");
    if (options.headless && options.history)
        warnings.emplace_back("--history has no effect: only a window can go back");
    if (const FileOptions& file = options.file;
        !options.from && (file.layout || file.position || file.offset || file.shape || file.pitch ||
                          file.buffer || file.time_axis || file.transpose))
        warnings.emplace_back(
            "--layout, --position, --offset, --shape, --pitch, --time-axis, --transpose and --buffer have no "
            "effect without --from");
    return warnings;
}

void require_window_options_to_fit(const RunOptions& options, const RunPlan& plan) {
    if (!plan.drawn && !options.headless)
        throw InputError("open a window", "--renderer none draws nothing; add --headless");
    if (options.serve && options.headless)
        throw InputError("use --serve",
                         "it shows the window, and with --headless or a view's --video there is none");
    if (options.tour && (options.headless || options.scene || options.count || options.preset ||
                         options.kernel || options.from || options.resume || options.fault))
        throw InputError("use --tour", "it needs a window, and chooses its own scenes and counts");
    if (options.listen && !options.serve) throw InputError("use --listen", "it says where --serve listens");
}

void require_compatible(const RunOptions& options, const RunPlan& plan) {
    if (const float scale = options.ui_scale.value_or(1); std::isnan(scale) || scale < 0.5F || scale > 4) {
        throw InputError(fmt::format("use {} as the UI scale", scale), "the valid range is 0.5 to 4");
    }
    if (!plan.drawn && options.screenshot)
        throw InputError("save a screenshot", "--renderer none draws nothing");
    if (!plan.drawn && options.video) throw InputError("save a video", "--renderer none draws nothing");
    require_window_options_to_fit(options, plan);
    if (plan.renderer == Renderer::splat && plan.named_settings.style == Style::surface)
        throw InputError("use --renderer splat", "only gl draws the style surface");
    if (options.kernel && (options.scene || options.preset || options.fault))
        throw InputError("use --kernel",
                         "it is a scene of its own, and takes no other, no preset and no fault");
    if (options.fault && options.resume)
        throw InputError("plant a fault", "it starts a scene of its own, and takes no --resume");
    if (options.file.step && !options.resume && !options.from)
        throw InputError("use --step", "it chooses a step of a recording; --steps sets how many to run");
    if (options.file.frame && !options.resume && !options.from)
        throw InputError("use --frame", "it chooses a frame of the file that --from names");
    if (options.write_combined && options.headless && plan.mode != Mode::zero_copy) {
        throw InputError("use --write-combined", "it applies only to --mode zero-copy");
    }
}

/// Checks that an output file has a valid ending and can be written, and returns its path. This happens
/// before the run, so that a mistake does not waste a long one.
std::filesystem::path writable(std::string_view what, const std::filesystem::path& path,
                               const std::vector<std::string_view>& endings) {
    const std::string action = fmt::format("save a {} as '{}'", what, path.string());
    const auto ends_in = [&](std::string_view ending) {
        return detail::same_name(path.extension().string(), ending);
    };
    if (std::ranges::none_of(endings, ends_in))
        throw InputError(action, fmt::format("the name must end in {}", fmt::join(endings, ", ")));
    // This is a pattern for pictures, and its folder is created later.
    if (what == "video" && ends_in(".png")) return path;
    if (std::error_code unreadable; std::filesystem::is_directory(path, unreadable))
        throw InputError(action, "it is a folder");
    try {
        const OutputFile trial(path);  // throws if the file cannot be created
    } catch (const InputError& error) {
        throw InputError(action, error.cause());
    }
    return path;
}

ViewSettings settings_named_in(const RunOptions& options) {
    ViewSettings settings;
    if (options.style) settings.style = static_cast<Style>(find_name("style", *options.style, style_names));
    if (options.trails) settings.trails = parse_trails(*options.trails);
    if (options.palette)
        settings.palette = find_name("palette", *options.palette, even_palettes, &NamedPalette::name);
    return settings;
}

}  // namespace

SceneRequest RunPlan::request_with(std::shared_ptr<const live::Kernel> kernel) const {
    SceneRequest live = SceneRequest::of_kernel(std::move(kernel), request);
    for (const ConfigParameter& line : kernel_assignments) assign_from_config(live.settings.parameters, line);
    return live;
}

void RunPlan::apply_to(ViewSettings& settings) const {
    settings.style = named_settings.style;
    settings.trails = named_settings.trails;
    settings.palette = named_settings.palette;
}

RunPlan::RunPlan(const RunOptions& options, const std::vector<ConfigParameter>& from_config) {
    if (options.mode) mode = mode_named(*options.mode);
    if (options.renderer) {
        constexpr std::array names{renderer_names[0], renderer_names[1], "auto", "none"};
        const std::size_t index = find_name("renderer", *options.renderer, names);
        if (index < renderer_names.size()) renderer = static_cast<Renderer>(index);
        drawn = index + 1 < names.size();
    }
    named_settings = settings_named_in(options);
    if (options.substeps)
        substeps =
            static_cast<unsigned>(parse_whole("the number of substeps", *options.substeps, 1, max_substeps));
    if (options.block_size)
        block_size =
            static_cast<unsigned>(parse_whole("the block size", *options.block_size, 1, max_block_size));
    if (options.steps) steps = parse_whole("the number of steps", *options.steps, 0, 1'000'000'000'000);
    constexpr std::size_t usual_history = std::size_t{512} << 20;
    const std::size_t history = options.history ? parse_bytes(*options.history) : usual_history;
    if (options.serve) serve = ServeAddress::parse(*options.serve, options.listen);
    history_bytes = options.headless ? 0 : history;
    if (options.size) size = parse_extent(*options.size);
    if (options.screenshot) screenshot = writable("screenshot", *options.screenshot, {".png"});
    if (options.screenshot_size) screenshot_size = parse_extent(*options.screenshot_size);
    if (options.video) video = writable("video", *options.video, {".mp4", ".mkv", ".mov", ".webm", ".png"});

    require_compatible(options, *this);
    request = options.resume ? resumed_request(*options.resume, options, from_config)
                             : fresh_request(options, from_config);
    if (!options.substeps) substeps = request.type->substeps;
    kernel_assignments = from_config;
    for (const std::string& assignment : options.assignments)
        kernel_assignments.push_back({assignment, "--set"});
    warnings = warnings_about(options, *this);
}

}  // namespace mote::app
