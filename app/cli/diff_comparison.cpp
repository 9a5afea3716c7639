#include "cli/diff_comparison.hpp"

#include <fmt/core.h>

#include <mote/sim/parameters.hpp>

#include "common/standard_streams.hpp"

namespace mote::app {

Tolerance tolerance_of(const DiffOptions& options) {
    const auto parse = [](const char* name, const std::string& text) {
        return Parameter::number(name, 0, 0, 1e300, "").parse(text);
    };
    return {parse("--atol", options.absolute), parse("--rtol", options.relative)};
}

Comparison::Comparison(const OpenedData& a, const OpenedData& b, const DiffPairs& pairs,
                       const DiffOptions& options)
    : a_(a), b_(b), pairs_(pairs), key_(options.key), tolerance_(tolerance_of(options)) {
    for (const std::string& difference : pairs.differences) add_remark(difference);
    const Progress progress = progress_on_terminal("comparing");
    while (pairs_compared < pairs.pairs.size() && !(options.first && differ())) {
        add(pairs.pairs[pairs_compared++]);
        if (progress) progress(static_cast<double>(pairs_compared) / static_cast<double>(pairs.pairs.size()));
    }
    if (progress && pairs_compared < pairs.pairs.size()) progress(1);
    if (key_ && !has_used_key_)
        throw InputError("pair the rows by " + *key_,
                         "the two do not both have such a field; `mote info` lists theirs");
    for (const std::string& note : key_notes_) print_message("mote: {}.\n", note);
    if (remarks_left_out_ > 0)
        remarks.push_back(fmt::format("there are {} more such differences", remarks_left_out_));
}

void Comparison::add_remark(const std::string& remark) {
    constexpr std::size_t most_remarks = 50;
    if (remarks.size() < most_remarks || !pairs_.is_frame_by_frame) {
        remarks.push_back(remark);
    } else {
        ++remarks_left_out_;
    }
}

Table Comparison::read(const OpenedData& data, const DiffPairs::Side& side) {
    ReadOptions options = data.options().for_reading();
    if (pairs_.pairs.size() > 1) options.progress = {};
    Table table = data.series().read(side.entry(), options);
    std::erase_if(table.remarks,
                  [&](const std::string& remark) { return !said_.emplace(&data, remark).second; });
    print_remarks(table);
    return table;
}

std::vector<std::string> Comparison::header_differences(const Table& a, const Table& b) const {
    const auto agree = [&](double x, double y) {
        return x == y || (std::isnan(x) && std::isnan(y)) ||
               std::abs(x - y) <= tolerance_.absolute + (tolerance_.relative * std::abs(y));
    };
    std::vector<std::string> found;
    if (a.cell && b.cell && !std::ranges::equal(*a.cell, *b.cell, agree))
        found.emplace_back("their cells differ");
    if (a.time && b.time && !agree(*a.time, *b.time))
        found.push_back(fmt::format("their times are {} and {}", *a.time, *b.time));
    return found;
}

std::optional<MatchedRows> Comparison::rows_by_key(const Table& a, const Table& b,
                                                   const DiffPairs::Pair& pair) {
    if (!key_) return std::nullopt;
    const std::optional<Keys> ours = keys_of(a, a_.series(), pair.a, *key_);
    const std::optional<Keys> theirs = keys_of(b, b_.series(), pair.b, *key_);
    if (!ours || !theirs) {
        key_notes_.insert(fmt::format("{} has no {} on both sides, so its rows were paired in order",
                                      pair.a.track->name, *key_));
        return std::nullopt;
    }
    has_used_key_ = true;
    return match_rows(*ours, *theirs, *key_);
}

void Comparison::add(const DiffPairs::Pair& pair) {
    Table a = read(a_, pair.a);
    Table b = read(b_, pair.b);
    std::vector<std::string> found = header_differences(a, b);
    const std::optional<MatchedRows> matched = rows_by_key(a, b, pair);
    if (matched) {
        found.insert(found.end(), matched->differences.begin(), matched->differences.end());
        a = with_rows(a, matched->a);
        b = with_rows(b, matched->b);
    }
    const Difference part = difference_of(runner_, a.elements(), b.elements(), tolerance_);
    values += part.values;
    mismatches += part.mismatches;

    const FileOptions::Text buffer =
        pairs_.names_buffers ? FileOptions::Text((a_.series().is_one_table() ? pair.b : pair.a).track->name)
                             : std::nullopt;
    const std::optional<std::uint64_t> step =
        pairs_.is_frame_by_frame ? std::optional(pair.a.step) : std::nullopt;
    const auto placed = [&](Mismatch mismatch) {
        if (matched) mismatch.index = matched->a[mismatch.index];
        return PlacedMismatch{mismatch, buffer, step, a.shape};
    };
    if (part.first && (!first || (first->step == step && placed(*part.first).index < first->index)))
        first = placed(*part.first);
    if (part.worst && (!worst || part.worst->gap > worst->gap)) worst = placed(*part.worst);
    found.insert(found.end(), part.remarks.begin(), part.remarks.end());
    for (const std::string& remark : found)
        add_remark(fmt::format("{}{}{}", step ? fmt::format("step {}: ", *step) : "",
                               buffer ? *buffer + ": " : "", remark));
}

}  // namespace mote::app
