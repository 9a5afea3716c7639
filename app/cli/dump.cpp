#include <fmt/ranges.h>

#include <mote/inspect/statistics.hpp>
#include <mote/sources/point_sets.hpp>

#include "cli/joined_rows.hpp"
#include "cli/row_output.hpp"
#include "common/quantities.hpp"
#include "common/standard_streams.hpp"

namespace mote::app {
namespace {

/// Returns a buffer of a step, and then the others whose fields a filter on it may name. Those that lack the
/// step are left out, unless they were saved only once and so are constants.
std::vector<Elements> operands_in(const LoadedStep& loaded, const std::string& name) {
    const auto buffer = std::ranges::find(loaded.buffers, name, &LoadedBuffer::name);
    if (buffer == loaded.buffers.end()) throw InputError("dump " + name, "mote " + loaded.problems.at(0));
    std::vector<const LoadedBuffer*> group =
        loaded.group_of(static_cast<std::size_t>(buffer - loaded.buffers.begin()));
    // Those of other sets come last, so that a name such as vx means the buffer's own set.
    for (const LoadedBuffer& other : loaded.buffers) {
        if (std::ranges::count(group, &other) == 0 && are_of_one_grid(*buffer, other) &&
            loaded.is_up_to_date(other))
            group.push_back(&other);
    }
    std::vector<Elements> operands(group.size());
    std::ranges::transform(group, operands.begin(),
                           [](const LoadedBuffer* each) { return each->elements(); });
    return operands;
}

void require_free_to_write(const std::string& output, const std::string& input) {
    if (std::error_code absent; std::filesystem::equivalent(output, input, absent))
        throw InputError(fmt::format("write '{}'", output), "it is the file that is being read");
    std::error_code unknown;
    if (const std::filesystem::path path = std::filesystem::weakly_canonical(output, unknown);
        path.extension() == ".npy" && Manifest::is_in(path.parent_path()) && std::filesystem::exists(path))
        throw InputError(fmt::format("write '{}'", output), "it belongs to a recording");
}

/// Gives one row, with the minimum, mean and maximum of each field's finite values, and the number of its
/// others.
void add_statistics(const Elements& rows, std::optional<std::uint64_t> step, RowOutput& output) {
    JobRunner runner;
    std::vector<double> values;
    Elements row{.count = 1};
    for (const FieldStatistics& each : statistics_of(runner, rows)) {
        for (const auto& [ending, value] : {std::pair{"_min", each.least()},
                                            {"_mean", each.mean()},
                                            {"_max", each.greatest()},
                                            {"_not_finite", static_cast<double>(each.summary.bad.count)}}) {
            row.layout.fields.push_back(
                {label_of(each.field) + ending, Scalar::f64, values.size() * sizeof(double)});
            values.push_back(value);
        }
    }
    row.layout.stride = values.size() * sizeof(double);
    row.data = reinterpret_cast<const std::byte*>(values.data());
    output.add(row, {compile_filter("", {row})}, step);
}

/// Gives those of `rows` that the options choose. The filter names the fields of `operands`.
void add_rows(const Elements& rows, const std::vector<Elements>& operands, std::optional<std::uint64_t> step,
              const DumpOptions& options, RowOutput& output) {
    if (options.statistics) {
        add_statistics(rows, step, output);
        return;
    }
    RowSelection choice{compile_filter(options.where.value_or(""), operands, operands.size())};
    // Another step may have fewer rows, and then simply has none to give.
    const std::size_t last = step ? max_particles : std::max<std::size_t>(rows.count, 1) - 1;
    if (options.start)
        choice.first = std::min(parse_whole("the first index", *options.start, 0, last), rows.count);
    if (options.count) choice.most = parse_whole("the count", *options.count, 0, max_particles);
    output.add(rows, choice, step);
}

void add_table(const OpenedData& data, const DumpOptions& options, RowOutput& output) {
    const Table table = data.read();
    if (options.output) require_free_to_write(*options.output, table.name);
    const Elements rows =
        data.series().is_one_table() ? table.elements() : table.elements_called(data.track().name);
    add_rows(rows, {rows}, options.all_steps ? std::optional(data.step()) : std::nullopt, options, output);
}

/// Loads every buffer of a step. --position applies to `buffer`.
LoadedStep open_step(const std::shared_ptr<const Series>& series, std::uint64_t step,
                     const std::string& buffer, const FileOptions& file) {
    return LoadedStep::open(series,
                            {.step = step,
                             .drawn = file.position ? std::vector{buffer} : std::vector<std::string>(),
                             .position = file.position,
                             .with_step_before = false});
}

void add_one_step(const OpenedData& data, const DumpOptions& options, RowOutput& output) {
    const FileOptions& file = options.file;
    const std::shared_ptr<const Series>& listed = data.shared_series();
    const std::uint64_t step = data.step();
    const Series::Track& track = data.track();
    if (!data.asked_step() && (listed->steps().size() > 1 || listed->share_indexed() < 1))
        print_message("mote: this is step {} of {}; --step chooses another.\n", step, track.name);
    if (!file.buffer && listed->tracks().size() > 1 && !listed->is_like_a_recording())
        print_message("mote: these are the rows of {}; --buffer chooses others.\n", track.name);
    if (!options.where || listed->tracks().size() == 1) {
        add_table(data, options, output);
        return;
    }
    if (options.output) require_free_to_write(*options.output, listed->path_of(track.entries.at(step)));
    const LoadedStep loaded = open_step(listed, step, track.name, file);
    for (const std::string& problem : loaded.problems) print_message("mote: {}.\n", problem);
    const std::vector<Elements> operands = operands_in(loaded, track.name);
    print_remarks(std::ranges::find(loaded.buffers, track.name, &LoadedBuffer::name)->table());
    add_rows(operands.front(), operands, {}, options, output);
}

void add_all_steps(const std::shared_ptr<const Series>& series, const DumpOptions& options,
                   RowOutput& output) {
    const FileOptions& file = options.file;
    const std::uint64_t usual_step = series->step_of({}, file.buffer);
    LoadedStep loaded = open_step(series, usual_step, series->track_at(usual_step, file.buffer).name, file);
    const Series::Track& track = series->track(file.buffer.value_or(loaded.buffers.front().name));
    std::optional<JoinedRows> joined;
    if (!file.buffer && !loaded.sets.empty() && loaded.sets.front().buffers.size() > 1)
        joined.emplace(loaded);
    if (!file.buffer && series->tracks().size() > (joined ? loaded.sets.front().buffers.size() : 1))
        print_message("mote: these are the rows of {}; --buffer chooses others.\n", track.name);
    const Progress progress = options.output ? progress_on_terminal("reading") : Progress();

    std::vector<std::uint64_t> skipped;
    std::size_t done = 0;
    for (const auto& [step, entry] : track.entries) {
        if (options.output) require_free_to_write(*options.output, series->path_of(entry));
        loaded = loaded.at(step);
        for (const std::string& problem : loaded.problems) print_message("mote: {}.\n", problem);
        const std::vector<Elements> operands = operands_in(loaded, track.name);
        try {
            add_rows(joined ? joined->at(loaded) : operands.front(), operands, step, options, output);
        } catch (const FilterError&) {  // another buffer that it names may lack this step
            skipped.push_back(step);
            if (skipped.size() == track.entries.size() || series->tracks().size() == 1) throw;
        }
        if (progress) progress(static_cast<double>(++done) / static_cast<double>(track.entries.size()));
    }
    if (!skipped.empty())
        print_message(
            "mote: the filter's fields were not all saved at these steps, which are left out: {}.\n",
            excerpt(fmt::to_string(fmt::join(skipped, ", "))));
}

}  // namespace

void dump(const DumpOptions& options) {
    if (options.all_steps && (options.file.step || options.file.frame))
        throw InputError("use --all-steps", "--step and --frame choose only one");
    RowOutput output(options);
    const OpenedData data(options.paths, options.file,
                          options.all_steps ? OpenedData::Need::all_frames : OpenedData::Need::chosen_frame);
    if (data.series().is_one_table()) {
        add_table(data, options, output);
    } else if (options.all_steps) {
        add_all_steps(data.shared_series(), options, output);
    } else {
        add_one_step(data, options, output);
    }
    output.finish();
}

}  // namespace mote::app
