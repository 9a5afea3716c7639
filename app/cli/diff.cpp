#include <fmt/core.h>

#include <span>

#include <mote/inspect/index_text.hpp>
#include <mote/sources/first_difference.hpp>
#include <mote/watch/report.hpp>

#include "cli/diff_comparison.hpp"
#include "common/json.hpp"
#include "common/standard_streams.hpp"

namespace mote::app {
namespace {

Json json_of(const std::optional<PlacedMismatch>& found) {
    if (!found) return nullptr;
    // JSON has no NaN or infinity, so those stay text.
    const auto number = [&](const std::string& text) {
        return !found->is_word && Json::accept(text) ? Json::parse(text) : Json(text);
    };
    Json json{{"index", found->index},
              {"buffer", found->buffer ? Json(*found->buffer) : Json()},
              {"field", found->field},
              {"a", number(found->a)},
              {"b", number(found->b)},
              {"difference", found->is_word ? Json(1) : number(fmt::format("{}", found->gap))}};
    if (found->step) json["step"] = *found->step;
    return json;
}

Json json_of_comparison(const Comparison& total, const DiffPairs& pairs, const Series& a, const Series& b) {
    Json compared = Json::array();
    for (const DiffPairs::Pair& pair : std::span(pairs.pairs).first(total.pairs_compared))
        compared.push_back(
            {{"buffer",
              pairs.names_buffers ? Json((a.is_one_table() ? pair.b : pair.a).track->name) : Json()},
             {"step", a.is_one_table() ? Json() : Json(pair.a.step)},
             {"other_step", b.is_one_table() ? Json() : Json(pair.b.step)}});
    return {{"equal", !total.differ()},        {"values", total.values},
            {"differences", total.mismatches}, {"first", json_of(total.first)},
            {"worst", json_of(total.worst)},   {"compared", compared},
            {"remarks", total.remarks}};
}

void print_mismatch(const char* which, const std::optional<PlacedMismatch>& found) {
    if (!found) return;
    fmt::print("{}: {}index {}{}, {}: {} and {}{}\n", which,
               found->step ? fmt::format("step {}, ", *found->step) : "",
               index_text(found->index, found->shape), found->buffer ? " of " + *found->buffer : "",
               excerpt(found->field), excerpt(found->a), excerpt(found->b),
               found->is_word ? "" : fmt::format(", {:.7g} apart", found->gap));
}

void print_difference_as_text(const Comparison& total) {
    for (const std::string& remark : total.remarks) fmt::print("{}\n", remark);
    if (total.mismatches == 0) {
        fmt::print("all {} values {}agree\n", total.values, total.differ() ? "that they share " : "");
        return;
    }
    fmt::print("{} of {} values differ\n", total.mismatches, total.values);
    print_mismatch("first", total.first);
    print_mismatch("worst", total.worst);
}

/// Adds the keys of --first to those of a comparison.
Json with_first_difference(Json json, const std::optional<FirstDifference::Found>& found,
                           const Series& series) {
    const std::optional<std::uint64_t> rank = found ? series.rank_of(found->buffer) : std::nullopt;
    json["equal"] = !found;
    json["first_step"] = found ? Json(found->step) : Json();
    json["first_buffer"] = found ? Json(found->buffer) : Json();
    json["first_rank"] = rank ? Json(*rank) : Json();
    if (found && !found->reason.empty()) json["remarks"].push_back(found->reason);
    return json;
}

void print_first_difference(const FirstDifference::Found& found) {
    fmt::print("the runs first differ at step {}, in {}{}{}\n", found.step, found.buffer,
               found.reason.empty() ? "" : ": ", found.reason);
}

/// Says how to save the step at which two runs part, or how to look at it if both have it already.
std::string advice_for(const FirstDifference::Found& found, const DiffOptions& options, bool is_saved) {
    const std::string good = watching::shell_quoted(options.a);
    const std::string bad = watching::shell_quoted(options.b);
    if (found.is_step_repeated)
        return "that step was watched more than once, and only its last call is saved; give each call a "
               "number of its own to see the elements";
    if (is_saved)
        return fmt::format("to see it, run: mote view {} --against {} --step {}", bad, good, found.step);
    return fmt::format(
        "the two have not both saved that step. To find the elements, run each again with {} and a new "
        "MOTE_WATCH_DIR, and compare those recordings in the same way",
        watching::setting_to_save(found.step));
}

/// Finds the first difference in the logs of two watched programs, and then its elements if both saved them.
bool diff_logs(const OpenedData& a, const OpenedData& b, const DiffOptions& options) {
    const Tolerance tolerance = tolerance_of(options);
    const FirstDifference logs = first_difference(
        a.series(), b.series(),
        {tolerance.absolute, tolerance.relative, options.file.buffer, a.asked_step().value_or(0)});
    for (const std::string& note : logs.notes) print_message("mote: {}.\n", note);
    if (logs.calls_compared == 0)
        throw InputError("compare them", "their logs have no step of any such buffer in common");
    const std::optional<FirstDifference::Found>& found = logs.found;
    const DiffPairs pairs = found && !found->is_step_repeated
                                ? DiffPairs(a.series(), b.series(), found->buffer, found->step)
                                : DiffPairs();
    const Comparison elements(a, b, pairs, options);
    if (options.json) {
        print_object(with_first_difference(json_of_comparison(elements, pairs, a.series(), b.series()), found,
                                           b.series()));
        if (found) print_message("mote: {}\n", advice_for(*found, options, !pairs.pairs.empty()));
    } else if (found) {
        print_first_difference(*found);
        if (elements.differ()) print_difference_as_text(elements);
        fmt::print("{}\n", advice_for(*found, options, !pairs.pairs.empty()));
    } else {
        fmt::print("all {} calls that both runs made agree\n", logs.calls_compared);
    }
    return !found;
}

}  // namespace

bool diff(const DiffOptions& options) {
    if (options.first && options.other_step)
        throw InputError("use --other-step with --first", "it compares equal steps");
    const OpenedData a({options.a}, options.file);
    const OpenedData b({options.b}, options.file);
    // Checksums depend on the order of the rows, so they say nothing about rows that are paired by a key.
    if (options.first && !options.key && has_call_logs(a.series()) && has_call_logs(b.series()))
        return diff_logs(a, b, options);

    if (options.first && has_call_logs(a.series()) != has_call_logs(b.series()))
        print_message(
            "mote: only one of them has a log of calls, so only the steps that both saved are compared.\n");
    const DiffPairs pairs(a, b, options);
    for (const std::string& note : pairs.notes) print_message("mote: {}.\n", note);
    if (pairs.pairs.empty() && pairs.differences.empty())
        throw InputError("compare them", options.first ? "they have no step of any buffer in common"
                                                       : "they have no buffer in common at that step");
    const Comparison total(a, b, pairs, options);
    std::optional<FirstDifference::Found> found;
    if (options.first && total.differ()) {
        const DiffPairs::Side& side = pairs.pairs.at(total.pairs_compared - 1).b;
        found = {side.step, side.track->name};
    }
    if (options.json) {
        const Json json = json_of_comparison(total, pairs, a.series(), b.series());
        print_object(options.first ? with_first_difference(json, found, b.series()) : json);
    } else {
        if (found) print_first_difference(*found);
        print_difference_as_text(total);
    }
    return !total.differ();
}

}  // namespace mote::app
