#include "commands/run_plan.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <cerrno>
#include <cmath>
#include <cstring>
#include <limits>

#include <mote/core/detail/names.hpp>

#include "quantities.hpp"
#include "visualizer.hpp"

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

Parameters parameters_of(const SceneType& scene, const RunOptions& options,
                         const std::vector<ConfigParameter>& from_config) {
    Parameters parameters =
        options.preset ? scene.parameters_of(scene.preset(*options.preset)) : scene.parameters;
    const auto assign = [&](const std::vector<std::string>& assignments) {
        for (const std::string& assignment : assignments) parameters.assign(assignment);
    };

    if (options.from) assign(scene.assignments_from_file);
    for (const ConfigParameter& line : from_config) assign_from_config(parameters, line);
    if (options.field) parameters.assign("field=grid");
    assign(options.assignments);
    return parameters;
}

std::vector<std::string> warnings_about(const RunOptions& options, const RunPlan& plan) {
    std::vector<std::string> warnings;
    const Parameters& parameters = plan.settings.parameters;
    for (const Parameter& parameter : parameters.list()) {
        if (!parameters.applies(parameter) &&
            parameters[parameter.name] != plan.scene->parameters[parameter.name]) {
            warnings.push_back(
                fmt::format("{} has no effect unless {}", parameter.name, parameter.applies_when));
        }
    }
    if (options.field && parameters.chosen("field") != "grid")
        warnings.emplace_back("--field has no effect unless field=grid");
    if (options.headless && options.substeps && plan.substeps > 1)
        warnings.emplace_back("--substeps has no effect: a headless frame is one step");
    return warnings;
}

void require_compatible(const RunOptions& options, const RunPlan& plan) {
    if (const float scale = options.ui_scale.value_or(1); std::isnan(scale) || scale < 0.5F || scale > 4) {
        throw InputError(fmt::format("use {} as the UI scale", scale), "the valid range is 0.5 to 4");
    }
    if (!plan.drawn && options.screenshot)
        throw InputError("save a screenshot", "--renderer none draws nothing");
    if (!plan.drawn && !options.headless)
        throw InputError("open a window", "--renderer none draws nothing; add --headless");
    if (options.write_combined && options.headless && plan.mode != Mode::zero_copy) {
        throw InputError("use --write-combined", "it applies only to --mode zero-copy");
    }
}

/// Checked now, and not after a run of an hour.
std::filesystem::path writable_png(const std::filesystem::path& path) {
    const std::string action = fmt::format("save a screenshot as '{}'", path.string());
    if (!detail::same_name(path.extension().string(), ".png"))
        throw InputError(action, "the name must end in .png");
    if (std::error_code unreadable; std::filesystem::is_directory(path, unreadable))
        throw InputError(action, "it is a folder");
    const std::filesystem::path folder = path.parent_path() / ".";  // which a plain file does not have
    if (access(folder.c_str(), W_OK) != 0)
        throw InputError(action, fmt::format("{}: {}", folder.string(), std::strerror(errno)));
    return path;
}

}  // namespace

RunPlan::RunPlan(const RunOptions& options, const std::vector<ConfigParameter>& from_config)
    : scene(options.scene ? &scene_type(*options.scene) : &scene_types().front()), substeps(scene->substeps) {
    if (!scene->takes_files && (options.from || options.field))
        throw InputError(fmt::format("start {} from a file", scene->name),
                         "it takes neither --from nor --field");
    settings.parameters = parameters_of(*scene, options, from_config);
    if (options.count) {
        settings.count = parse_count(*options.count);
        scene->require_valid(settings);
    }
    if (options.seed) {
        settings.seed = static_cast<std::uint32_t>(
            parse_whole("the seed", *options.seed, 0, std::numeric_limits<std::uint32_t>::max()));
    }
    if (options.from == "" || options.field == "") throw InputError("read a file", "its name is empty");

    if (options.mode) mode = mode_named(*options.mode);
    if (options.renderer) {
        constexpr std::array<std::string_view, 3> renderers{"auto", "gl", "none"};
        drawn = renderers.at(find_name("renderer", *options.renderer, renderers)) != "none";
    }
    if (options.substeps)
        substeps =
            static_cast<unsigned>(parse_whole("the number of substeps", *options.substeps, 1, most_substeps));
    if (options.block_size)
        block_size =
            static_cast<unsigned>(parse_whole("the block size", *options.block_size, 1, largest_block_size));
    if (options.steps) steps = parse_whole("the number of steps", *options.steps, 0, 1'000'000'000'000);
    if (options.size) size = parse_extent(*options.size);
    if (options.screenshot) screenshot = writable_png(*options.screenshot);

    require_compatible(options, *this);
    warnings = warnings_about(options, *this);
    if (options.from) settings.from = std::make_shared<NpyArray>(*options.from);
    if (options.field) settings.field = std::make_shared<NpyArray>(*options.field);
}

}  // namespace mote::app
