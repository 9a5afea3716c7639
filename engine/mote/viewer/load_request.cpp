#include <fmt/core.h>

#include <mote/core/detail/names.hpp>
#include <mote/sim/live/kernel.hpp>
#include <mote/sources/differences.hpp>
#include <mote/sources/file_source.hpp>
#include <mote/sources/running_programs.hpp>
#include <mote/viewer/load_request.hpp>

namespace mote {

void SavedState::restore(const MappedState& mapped) const {
    for (const std::size_t number : mapped.state_buffers()) {
        const NamedBuffer& named = mapped.source.buffers()[number];
        for (const Side side : {Side::read, Side::write}) {
            const auto& tables = side == Side::write && !before.empty() ? before : now;
            const auto found = tables.find(named.name);
            if (found == tables.end())
                throw InputError("resume the recording", "it lacks the buffer " + named.name);
            const Table& table = found->second;
            const auto is_alike = [](const Field& a, const Field& b) {
                return a.type == b.type && a.offset == b.offset;
            };
            if (table.count != named.buffer->size() || table.layout.stride != named.layout.stride ||
                !std::ranges::equal(table.layout.fields, named.layout.fields, is_alike)) {
                throw InputError(
                    fmt::format("resume from '{}'", table.name),
                    fmt::format("it has {} rows of {} bytes, and the scene needs {} of its own {}-byte rows",
                                table.count, table.layout.stride, named.buffer->size(), named.layout.stride));
            }
            mapped.copy(mapped.address(*named.buffer, side), table.bytes.data(), named.buffer->size_bytes(),
                        named.buffer->memory().uses_cuda());
        }
    }
}

PlantedFault planted_named(std::string_view name) {
    return planted_faults.at(detail::find_name("fault", name, planted_faults, &PlantedFaultInfo::name)).fault;
}

std::string origin_of(PlantedFault fault) {
    return fmt::format("fault={} ", info_of(fault).name);
}

SceneRequest SceneRequest::of_default(std::size_t count) {
    const SceneType& type = scene_types().front();
    return {&type, {.count = count, .parameters = type.parameters}, {}};
}

SceneRequest SceneRequest::of_planted(PlantedFault fault) {
    const PlantedFaultInfo& info = info_of(fault);
    const SceneType& type = scene_type(info.scene);
    SceneSettings settings{
        .count = info.count, .parameters = type.parameters_of(type.preset(info.preset)), .planted = fault};
    if (fault == PlantedFault::zero_distance) settings.parameters.set("softening", 0);
    return {&type, settings, {}};
}

SceneRequest SceneRequest::of_kernel(std::shared_ptr<const live::Kernel> kernel, SceneRequest base) {
    base.type = &kernel->scene_type();
    base.settings.parameters = base.type->parameters;
    base.settings.kernel = std::move(kernel);
    for (const std::string& assignment : base.saved ? base.saved->parameters : std::vector<std::string>()) {
        try {
            base.settings.parameters.assign(assignment);
        } catch (const InputError&) {  // NOLINT(bugprone-empty-catch): the file has changed that slider
        }
    }
    return base;
}

SourceRequest SourceRequest::of_table(Table table) {
    return of_step(std::make_shared<LoadedStep>(LoadedStep::of_table(std::move(table))));
}

SourceRequest SourceRequest::of_step(const std::shared_ptr<const LoadedStep>& loaded) {
    return {loaded->point_count(),
            [loaded](const Memory& memory) { return std::make_unique<FileSource>(loaded, memory); }};
}

SceneRequest SceneRequest::of_recording(const Recording& recording, std::optional<std::uint64_t> step_number,
                                        const Progress& progress) {
    const Recording::Step& step = recording.step(step_number);
    const Recording::Run& run = recording.run();
    const bool is_live = run.scene == live::scene_name;
    const SceneType& type = is_live ? live::awaiting_kernel() : scene_type(run.scene);
    SceneRequest request{&type, {run.count, run.seed, type.parameters}, {}};
    for (const PlantedFaultInfo& info : planted_faults) {
        if (run.origin.starts_with(origin_of(info.fault))) request.settings.planted = info.fault;
    }
    for (const std::string& assignment : type.assignments_before_recorded)
        request.settings.parameters.assign(assignment);
    for (const std::string& assignment : is_live ? std::vector<std::string>() : step.parameters)
        request.settings.parameters.assign(assignment);
    if (auto from = recording.read_input("from"))
        request.settings.from = std::make_shared<Table>(std::move(*from));
    if (auto field = recording.read_input("field"))
        request.settings.field = std::make_shared<Table>(std::move(*field));

    const auto tables_of = [&](const Recording::Step& saved) {
        std::map<std::string, Table> tables;
        for (const Recording::File& file : saved.files)
            tables[file.buffer] = recording.read(saved, file.buffer, {.progress = progress});
        return tables;
    };
    auto saved = std::make_shared<SavedState>(SavedState{step.number, tables_of(step), {}, step.parameters});
    if (const Table& first = saved->now.at(step.files.front().buffer);
        first.count != run.count || run.count == 0)
        throw InputError(fmt::format("resume from '{}'", first.name),
                         fmt::format("it has {} rows, and the manifest says {}", first.count, run.count));
    if (step.number > 0 && recording.steps().contains(step.number - 1) &&
        recording.step(step.number - 1).parameters == step.parameters)
        saved->before = tables_of(recording.step(step.number - 1));
    request.saved = std::move(saved);
    return request;
}

LoadRequest read_series(const std::shared_ptr<const Series>& series, const StepRequest& step,
                        const Progress& progress) {
    // A live kernel's run cannot go on without its source file, so it is shown like a watched program's.
    const bool can_go_on =
        series && series->run().value_or(Manifest::Run{live::scene_name}).scene != live::scene_name;
    if (can_go_on && step.drawn.empty() && !step.position && step.files.empty() && !step.against)
        return SceneRequest::of_recording(Recording::open(series->path()), step.step, progress);

    StepRequest request = step;
    if (series && step.against && !step.step) request.step = step_to_compare(*series, *step.against);
    if (series && series->live_step()) request.with_step_before = false;
    if (series && step.position && step.drawn.empty() && series->tracks().size() > 1) {
        if (!can_go_on && series->kind() != Series::Kind::file)
            throw InputError("use --position", "the folder has several buffers; name one with --buffer");
        request.drawn = {series->tracks().front().name};
    }
    return SourceRequest::of_step(
        std::make_shared<LoadedStep>(LoadedStep::open(series, request, nullptr, progress)));
}

SortedPaths sort_paths(const std::vector<std::filesystem::path>& paths, const ReadOptions& options) {
    std::vector<std::filesystem::path> files = paths;
    std::erase_if(files, [](const std::filesystem::path& path) { return recording_at(path).has_value(); });
    const bool is_a_list = are_numbered_steps(files);
    constexpr std::size_t most_together = 256;
    if (!is_a_list && paths.size() > most_together)
        throw InputError(fmt::format("show {} files together", paths.size()),
                         fmt::format("the limit is {}; to play them as steps, number them", most_together));
    const auto is_one_table = [&](const std::filesystem::path& path) {
        ReadOptions first_frame = options;
        first_frame.index_bytes = 0;
        const std::shared_ptr<const Trajectory> file = Trajectory::open(path, first_frame);
        const Trajectory::Index& index = file->index();
        return index.frames.size() == 1 && index.buffers.size() == 1 && index.share == 1 &&
               (!index.may_grow || paths.size() > 1);
    };
    SortedPaths sorted;
    for (const std::filesystem::path& path : paths) {
        const std::optional<std::filesystem::path> folder = recording_at(path);
        (folder || is_a_list || !is_one_table(path) ? sorted.with_steps : sorted.tables)
            .push_back(folder.value_or(path));
    }
    return sorted;
}

LoadRequest read_paths(const std::vector<std::filesystem::path>& paths, ReadOptions options) {
    const SortedPaths sorted = sort_paths(paths, options);
    if (sorted.with_steps.empty() && paths.size() == 1)
        return SourceRequest::of_table(read_table(paths.front(), options));
    StepRequest step{.programs = std::make_shared<RunningPrograms>(true)};
    for (const std::filesystem::path& path : sorted.tables)
        step.files.push_back(std::make_shared<const Table>(read_table(path, options)));
    options.index_bytes = first_index_bytes;
    if (sorted.with_steps.empty()) return read_series(nullptr, step, options.progress);
    const auto series = std::make_shared<const Series>(Series::scan_together(sorted.with_steps, options));
    return read_series(with_present_step(series, *step.programs, options.progress), step, options.progress);
}

std::optional<std::filesystem::path> recording_at(const std::filesystem::path& path) {
    if (path.filename() == "manifest.json") return path.parent_path() / ".";
    if (std::error_code unknown; !std::filesystem::is_directory(path, unknown)) return std::nullopt;
    return path;
}

}  // namespace mote
