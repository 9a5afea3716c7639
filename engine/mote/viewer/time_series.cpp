#include <mote/inspect/evaluate.hpp>
#include <mote/inspect/statistics.hpp>
#include <mote/io/call_log.hpp>
#include <mote/sources/file_source.hpp>
#include <mote/viewer/selection.hpp>
#include <mote/viewer/time_series.hpp>

namespace mote {
namespace {

using Values = std::vector<std::pair<std::string, double>>;

/// Reads each step in turn, and collects the named values that `measure` returns for it.
TimeSeries collect(const LoadedStep& opened, const Progress& progress,
                   const std::function<Values(const LoadedStep&, const MappedState&)>& measure) {
    TimeSeries series{opened.steps(), {}};
    JobRunner runner;
    auto loaded = std::make_shared<const LoadedStep>(opened);
    for (std::size_t i = 0; i < series.steps.size(); ++i) {
        if (progress) progress(static_cast<double>(i) / static_cast<double>(series.steps.size()));
        Values values;
        try {
            loaded = std::make_shared<const LoadedStep>(loaded->at(series.steps[i]));
            values = measure(*loaded, {FileSource(loaded, host_memory()), runner, {}});
        } catch (const InputError&) {  // NOLINT(bugprone-empty-catch): the curves get a gap
        }
        for (const auto& [name, value] : values) {
            auto curve = std::ranges::find(series.curves, name, &TimeSeries::Curve::name);
            if (curve == series.curves.end())
                curve = series.curves.insert(curve, {name, std::vector<double>(series.steps.size(), NAN)});
            curve->values[i] = value;
        }
    }
    return series;
}

/// Returns the buffer and the field that an expression names, if it is just a field.
std::optional<std::pair<const LoadedBuffer*, Field>> plain_field(const LoadedStep& opened,
                                                                 const std::string& buffer,
                                                                 const std::string& expression) try {
    const auto own = std::ranges::find(opened.buffers, buffer, &LoadedBuffer::name);
    if (own == opened.buffers.end()) return std::nullopt;
    const auto index = static_cast<std::size_t>(own - opened.buffers.begin());
    std::vector<const LoadedBuffer*> buffers{&*own};
    for (const PointSet& set : opened.sets) {
        for (const std::size_t other : set.buffers) {
            if (set.has_buffer(index) && other != index) buffers.push_back(&opened.buffers[other]);
        }
    }
    static const std::byte placeholder{};
    std::vector<Elements> operands(buffers.size());
    std::ranges::transform(buffers, operands.begin(),
                           [](const LoadedBuffer* each) { return each->elements_at(&placeholder); });
    const Expression value = compile_expression(expression, operands);
    if (!value.field.exists() || value.sources.size() != 1) return std::nullopt;
    const LoadedBuffer* owner = buffers[value.sources.front()];
    const auto offset = static_cast<std::size_t>(value.field.first - &placeholder);
    return std::pair{owner, *std::ranges::find(owner->table().layout.fields, offset, &Field::offset)};
} catch (const FilterError&) {
    return std::nullopt;
}

/// Takes a field's curves from a watched program's log, which has every step, even those without a snapshot.
std::optional<TimeSeries> summaries_in_log(const LoadedStep& opened, const LoadedBuffer& buffer,
                                           const Field& field) {
    const std::vector<Series::WatchedFolder> folders = opened.series->watched_folders();
    const auto folder =
        std::ranges::find_if(folders, [&](const auto& each) { return each.place == buffer.folder; });
    if (folder == folders.end() || !CallLog::is_in(folder->path)) return std::nullopt;
    const CallLog log(folder->path);
    const auto calls = log.calls().find(buffer.name.substr(folder->prefix.size()));
    if (calls == log.calls().end()) return std::nullopt;

    TimeSeries series{{}, {{"maximum", {}}, {"mean", {}}, {"minimum", {}}}};
    for (const CallLog::Entry& call : calls->second) {
        if (series.steps.empty() || series.steps.back() != call.step) series.steps.push_back(call.step);
        std::array<double, 3> values{NAN, NAN, NAN};
        const CallSummary all = log.summary_of(call);
        for (std::size_t i = 0; i < all.fields.size(); ++i) {
            const FieldSummary& own = all.summaries[i];
            const Scalar type = all.fields[i].type;
            if (all.fields[i].name == field.name && own.not_finite < all.count)
                values = {detail::real_of(type, own.greatest), own.mean, detail::real_of(type, own.least)};
        }
        for (std::size_t curve = 0; curve < values.size(); ++curve) {
            series.curves[curve].values.resize(series.steps.size());
            series.curves[curve].values.back() = values.at(curve);
        }
    }
    return series;
}

}  // namespace

TimeSeries follow_point(const LoadedStep& opened, const std::string& set, std::uint64_t id,
                        const Progress& progress) {
    return collect(opened, progress, [&](const LoadedStep& loaded, const MappedState& mapped) {
        Values values;
        const auto points = std::ranges::find(loaded.sets, set, &PointSet::name);
        // Ids from another step say nothing about this one's rows.
        if (points == loaded.sets.end() ||
            (points->ids && !loaded.is_up_to_date(loaded.buffers[points->ids->buffer])))
            return values;
        for (const Selection::Value& value :
             Selection::of_id(mapped, static_cast<std::size_t>(points - loaded.sets.begin()), id).values) {
            if (!loaded.is_up_to_date(*std::ranges::find(loaded.buffers, value.buffer, &LoadedBuffer::name)))
                continue;
            const std::string qualified =
                value.field == "value" ? value.buffer : value.buffer + '.' + value.field;
            values.emplace_back(value.buffer == set ? value.field : qualified, value.number);
        }
        return values;
    });
}

TimeSeries summarize_steps(const LoadedStep& opened, const std::string& buffer, const std::string& expression,
                           const Progress& progress) {
    if (const auto field = opened.series ? plain_field(opened, buffer, expression) : std::nullopt) {
        if (std::optional<TimeSeries> logged = summaries_in_log(opened, *field->first, field->second))
            return std::move(*logged);
    }
    return collect(opened, progress, [&](const LoadedStep& loaded, const MappedState& mapped) -> Values {
        const auto found = std::ranges::find(loaded.buffers, buffer, &LoadedBuffer::name);
        if (found == loaded.buffers.end()) return {};
        const std::vector<Elements> operands =
            mapped.joined(static_cast<std::size_t>(found - loaded.buffers.begin()));
        const Expression value = compile_expression(expression, operands);
        for (const std::size_t source : value.sources) {
            if (std::ranges::find(mapped.source.buffers(), operands[source].name, &NamedBuffer::name)
                    ->is_stale)
                return {};
        }
        if (value.type == Expression::Type::none) return {};

        FieldStatistics statistics;
        for_each_chunk(mapped.runner, operands.front(), {&value}, [&](const Chunk& chunk) {
            jobs::Summarize job;
            job.columns[0] = chunk.values[0];
            statistics.field.type = chunk.values[0].type;
            statistics.summary.merge(mapped.runner.total(job, false, 0, chunk.count));
        });
        return {
            {"maximum", statistics.greatest()}, {"mean", statistics.mean()}, {"minimum", statistics.least()}};
    });
}

}  // namespace mote
