#include <fmt/core.h>

#include <set>

#include <mote/inspect/difference.hpp>
#include <mote/inspect/index_text.hpp>
#include <mote/sim/parameters.hpp>

#include "cli/diff_keys.hpp"
#include "common/json.hpp"
#include "common/standard_streams.hpp"

namespace mote::app {
namespace {

/// A pair of values that differ, with the buffer and the step that they are in, where those need naming.
struct PlacedMismatch : Mismatch {
    FileOptions::Text buffer;
    std::optional<std::uint64_t> step;
    std::vector<std::size_t> shape;
};

/// Compares the pairs one after another, and adds up their differences.
class Comparison {
public:
    Comparison(const OpenedData& a, const OpenedData& b, const DiffPairs& pairs, const DiffOptions& options)
        : a_(a),
          b_(b),
          pairs_(pairs),
          key_(options.key),
          tolerance_{tolerance_in("--atol", options.absolute), tolerance_in("--rtol", options.relative)} {
        for (const std::string& difference : pairs.differences) add_remark(difference);
        const Progress progress = progress_on_terminal("comparing");
        for (std::size_t i = 0; i < pairs.pairs.size(); ++i) {
            add(pairs.pairs[i]);
            if (progress) progress(static_cast<double>(i + 1) / static_cast<double>(pairs.pairs.size()));
        }
        if (key_ && !has_used_key_)
            throw InputError("pair the rows by " + *key_,
                             "the two do not both have such a field; `mote info` lists theirs");
        for (const std::string& note : key_notes_) print_message("mote: {}.\n", note);
        if (remarks_left_out_ > 0)
            remarks.push_back(fmt::format("there are {} more such differences", remarks_left_out_));
    }

    [[nodiscard]] bool differ() const { return mismatches > 0 || !remarks.empty(); }

    std::size_t values = 0;
    std::size_t mismatches = 0;
    std::optional<PlacedMismatch> first, worst;
    std::vector<std::string> remarks;

private:
    static double tolerance_in(const char* name, const std::string& text) {
        return Parameter::number(name, 0, 0, 1e300, "").parse(text);
    }

    void add_remark(const std::string& remark) {
        constexpr std::size_t most_remarks = 50;
        if (remarks.size() < most_remarks || !pairs_.is_frame_by_frame) {
            remarks.push_back(remark);
        } else {
            ++remarks_left_out_;
        }
    }

    /// Reads one side, and prints those of its remarks that no earlier frame has had.
    Table read(const OpenedData& data, const DiffPairs::Side& side) {
        ReadOptions options = data.options().for_reading();
        if (pairs_.pairs.size() > 1) options.progress = {};
        Table table = data.series().read(side.entry(), options);
        std::erase_if(table.remarks,
                      [&](const std::string& remark) { return !said_.emplace(&data, remark).second; });
        print_remarks(table);
        return table;
    }

    /// Returns a sentence for a cell or a time that both tables have, and in which they disagree.
    [[nodiscard]] std::vector<std::string> header_differences(const Table& a, const Table& b) const {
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

    std::optional<MatchedRows> rows_by_key(const Table& a, const Table& b, const DiffPairs::Pair& pair) {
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

    void add(const DiffPairs::Pair& pair) {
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
            pairs_.names_buffers
                ? FileOptions::Text((a_.series().is_one_table() ? pair.b : pair.a).track->name)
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

    const OpenedData& a_;
    const OpenedData& b_;
    const DiffPairs& pairs_;
    FileOptions::Text key_;
    Tolerance tolerance_;
    JobRunner runner_;
    bool has_used_key_ = false;
    std::set<std::string> key_notes_;
    std::set<std::pair<const OpenedData*, std::string>> said_;
    std::size_t remarks_left_out_ = 0;
};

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

void print_difference_as_json(const Comparison& total, const DiffPairs& pairs, const Series& a,
                              const Series& b) {
    Json compared = Json::array();
    for (const DiffPairs::Pair& pair : pairs.pairs)
        compared.push_back(
            {{"buffer",
              pairs.names_buffers ? Json((a.is_one_table() ? pair.b : pair.a).track->name) : Json()},
             {"step", a.is_one_table() ? Json() : Json(pair.a.step)},
             {"other_step", b.is_one_table() ? Json() : Json(pair.b.step)}});
    print_object({{"equal", !total.differ()},
                  {"values", total.values},
                  {"differences", total.mismatches},
                  {"first", json_of(total.first)},
                  {"worst", json_of(total.worst)},
                  {"compared", compared},
                  {"remarks", total.remarks}});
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

}  // namespace

bool diff(const DiffOptions& options) {
    const OpenedData a({options.a}, options.file);
    const OpenedData b({options.b}, options.file);
    const DiffPairs pairs(a, b, options);
    for (const std::string& note : pairs.notes) print_message("mote: {}.\n", note);
    if (pairs.pairs.empty() && pairs.differences.empty())
        throw InputError("compare them", "they have no buffer in common at that step");
    const Comparison total(a, b, pairs, options);
    if (options.json) {
        print_difference_as_json(total, pairs, a.series(), b.series());
    } else {
        print_difference_as_text(total);
    }
    return !total.differ();
}

}  // namespace mote::app
