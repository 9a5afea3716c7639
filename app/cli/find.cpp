#include <fmt/ranges.h>

#include <mote/core/detail/names.hpp>
#include <mote/io/call_log.hpp>
#include <mote/sources/search.hpp>

#include "cli/files.hpp"
#include "common/json.hpp"
#include "common/standard_streams.hpp"

namespace mote::app {
namespace {

/// Opens the step at which the search begins, and puts the chosen step and buffer into `request`.
LoadedStep open_first_step(const OpenedData& data, const FindOptions& options, SearchRequest& request) {
    if (data.series().is_one_table()) return LoadedStep::of_table(data.read());
    const std::shared_ptr<const Series>& series = data.shared_series();
    std::ignore = series->step_of(data.asked_step());  // it refuses an empty folder, and a missing step
    if (options.file.buffer) request.buffer = series->track(*options.file.buffer).name;
    request.first_step = data.asked_step().value_or(series->steps().front());

    StepRequest step{
        .step = request.first_step, .position = options.file.position, .with_step_before = false};
    if (request.buffer && step.position) step.drawn = {*request.buffer};
    return LoadedStep::open(series, step, nullptr, options.file.for_reading().progress);
}

void print_result_as_json(const SearchResult& result, const Series& series) {
    Json json{{"found", result.finding.has_value()}};
    for (const char* key : {"step", "buffer", "index", "at", "field", "count", "rank"}) json[key] = nullptr;
    if (const std::optional<Manifest::Finding>& found = result.finding)
        json.update({{"step", found->step},
                     {"buffer", found->buffer},
                     {"index", found->index},
                     {"at", result.at},
                     {"count", found->count}});
    const std::optional<std::uint64_t> rank =
        result.finding ? series.rank_of(result.finding->buffer) : std::nullopt;
    if (rank) json["rank"] = *rank;
    if (result.field) json["field"] = *result.field;
    json["steps_searched"] = result.steps_searched;
    json["untested_steps"] = result.untested_steps;
    print_object(json);
}

void print_result_as_text(const SearchResult& result, const FindOptions& options, bool has_steps) {
    const std::string what =
        options.where ? fmt::format("'{}' holds", *options.where) : "a value is not finite";
    if (!result.finding) {
        fmt::print("{}{}\n", options.where ? what + " nowhere" : "every value is finite",
                   has_steps ? fmt::format(" in {} step{}", result.steps_searched,
                                           result.steps_searched == 1 ? "" : "s")
                             : "");
        return;
    }
    const Manifest::Finding& found = *result.finding;
    const std::string element =
        result.at.size() > 1 ? fmt::format("[{}]", fmt::join(result.at, ", ")) : std::to_string(found.index);
    fmt::print("{}{} at element {}{}\n{}\n", what,
               has_steps ? fmt::format(" first at step {}, in {},", found.step, found.buffer) : "", element,
               found.count > 1 ? fmt::format(" and {} more", found.count - 1) : "", result.values);
}

/// Says what a watched program's log knows about the steps that were not saved, and so could not be searched.
void mention_unsaved_steps(const Series& series, const SearchRequest& request, const SearchResult& result) {
    for (const Series::WatchedFolder& folder : series.watched_folders()) {
        if (!CallLog::is_in(folder.path)) continue;
        const CallLog log(folder.path);
        for (const auto& [own_name, calls] : log.calls()) {
            const std::string name = folder.prefix + own_name;
            const auto track = std::ranges::find(series.tracks(), name, &Series::Track::name);
            const auto is_missed = [&](const CallLog::Entry& call) {
                return call.step >= request.first_step &&
                       (!result.finding || call.step < result.finding->step) &&
                       (track == series.tracks().end() || !track->entries.contains(call.step)) &&
                       (!request.condition.empty() ||
                        std::ranges::any_of(log.summary_of(call).summaries, &FieldSummary::not_finite));
            };
            const auto first =
                request.buffer.value_or(name) == name ? std::ranges::find_if(calls, is_missed) : calls.end();
            if (first == calls.end()) continue;
            if (!request.condition.empty()) {
                print_message(
                    "mote: only the saved steps were searched, and step {} of {} is not among them.\n",
                    first->step, name);
                return;
            }
            print_message(
                "mote: the log of calls shows a value that is not finite in {} at step {}, which was not "
                "saved.\n",
                name, first->step);
        }
    }
}

}  // namespace

bool find(const FindOptions& options) {
    if (options.where && detail::trimmed(*options.where).empty())
        throw InputError("search for an empty condition",
                         "leave out --where to find values that are not finite");
    SearchRequest request{.condition = options.where.value_or(""),
                          .progress = progress_on_terminal("searching")};
    const OpenedData data(options.paths, options.file);
    const bool is_one_table = data.series().is_one_table();
    SearchResult result = search(open_first_step(data, options, request), request);
    if (is_one_table && result.finding) result.finding->step = data.step();
    for (const std::string& problem : result.problems) print_message("mote: {}.\n", problem);
    if (!data.asked_step()) request.first_step = 0;
    mention_unsaved_steps(data.series(), request, result);
    if (!result.untested_steps.empty())
        print_message(
            "mote: the condition's fields were not all saved at these steps, which are not tested: {}.\n",
            excerpt(fmt::to_string(fmt::join(result.untested_steps, ", "))));
    if (!result.finding && !result.problems.empty())
        throw InputError("search all of it", "nothing was found in the files that could be read");
    if (options.json) {
        print_result_as_json(result, data.series());
    } else {
        print_result_as_text(result, options, !is_one_table);
    }
    return result.finding.has_value();
}

}  // namespace mote::app
