#include <fmt/core.h>

#include <mote/inspect/difference.hpp>

#include "commands/files.hpp"
#include "json.hpp"
#include "opening.hpp"

namespace mote::app {
namespace {

/// All of them where two recordings are compared whole; otherwise one, which may be left to the default.
std::vector<FileOptions::Text> buffers_to_compare(const DiffOptions& options) {
    const auto folder = recording_at(options.a);
    if (options.file.buffer || !folder || !recording_at(options.b)) return {options.file.buffer};
    const Series series = Series::scan(*folder);
    std::vector<std::string> names = series.buffers_at(series.step_of(options.file.step_number()));
    for (const Series::Track& track : series.tracks()) {  // watched buffers need not end at one step
        if (!options.file.step && std::ranges::count(names, track.name) == 0) names.push_back(track.name);
    }
    return {names.begin(), names.end()};
}

/// Folders that are no saved runs end wherever their programs did, so they are compared at the last step that
/// both have.
FileOptions::Text common_step(const DiffOptions& options, const FileOptions::Text& buffer) {
    const auto a = recording_at(options.a);
    const auto b = recording_at(options.b);
    if (options.file.step || options.other_step || !buffer || !a || !b) return options.file.step;
    const Series first = Series::scan(*a);
    const Series second = Series::scan(*b);
    if (first.run() && second.run()) return std::nullopt;
    const auto& steps = first.track(*buffer).entries;
    const auto found = std::ranges::find_if(steps.rbegin(), steps.rend(),
                                            [&theirs = second.track(*buffer).entries](const auto& entry) {
                                                return theirs.contains(entry.first);
                                            });
    if (found == steps.rend())
        throw InputError(fmt::format("compare '{}'", *buffer),
                         "the two have no step of it in common; choose with --step and --other-step");
    fmt::print(stderr, "mote: comparing {} at step {}.\n", *buffer, found->first);
    return std::to_string(found->first);
}

void note_extra_buffers(Difference& total, const DiffOptions& options) {
    const auto a = recording_at(options.a);
    const auto b = recording_at(options.b);
    if (options.file.buffer || !a || !b) return;
    const Series first = Series::scan(*a);
    const Series second = Series::scan(*b);
    for (const Series::Track& track : second.tracks()) {
        if (!second.run() && std::ranges::count(first.tracks(), track.name, &Series::Track::name) == 0)
            total.remarks.push_back(fmt::format("only the second has the buffer {}", track.name));
    }
}

Table read_side(const std::string& path, const std::string& other_path, FileOptions file) {
    if (!recording_at(path) && recording_at(other_path)) file.buffer = file.step = std::nullopt;
    return read_path(path, file);
}

void add(Difference& total, Difference part, const FileOptions::Text& buffer) {
    for (auto* mismatch : {&part.first, &part.worst}) {
        if (*mismatch && buffer) (*mismatch)->field = *buffer + '.' + (*mismatch)->field;
    }
    total.values += part.values;
    total.mismatches += part.mismatches;
    if (part.first && (!total.first || part.first->index < total.first->index)) total.first = part.first;
    if (part.worst && (!total.worst || part.worst->gap > total.worst->gap)) total.worst = part.worst;
    total.remarks.insert(total.remarks.end(), part.remarks.begin(), part.remarks.end());
}

Json json_of(const std::optional<Mismatch>& found) {
    if (!found) return nullptr;
    // JSON has no NaN or infinity, so those stay text.
    const auto number = [](const std::string& text) {
        return Json::accept(text) ? Json::parse(text) : Json(text);
    };
    return {{"index", found->index},
            {"field", found->field},
            {"a", number(found->a)},
            {"b", number(found->b)},
            {"difference", number(fmt::format("{}", found->gap))}};
}

void print_text(const Difference& difference) {
    for (const std::string& remark : difference.remarks) fmt::print("{}\n", remark);
    if (difference.mismatches == 0) {
        fmt::print("all {} values {}agree\n", difference.values, difference.any() ? "that they share " : "");
        return;
    }
    fmt::print("{} of {} values differ\n", difference.mismatches, difference.values);
    for (const auto& [which, found] : {std::pair{"first", difference.first}, {"worst", difference.worst}}) {
        if (found)
            fmt::print("{}: row {}, {}: {} and {}, {:.7g} apart\n", which, found->index,
                       excerpt(found->field), found->a, found->b, found->gap);
    }
}

}  // namespace

bool diff(const DiffOptions& options) {
    const auto tolerance_in = [](const char* name, const std::string& text) {
        return Parameter::number(name, 0, 0, 1e300, "").parse(text);
    };
    const Tolerance tolerance{tolerance_in("--atol", options.absolute),
                              tolerance_in("--rtol", options.relative)};
    if (options.other_step && !recording_at(options.b))
        throw InputError(fmt::format("use --other-step on '{}'", options.b), "it is a file, not a recording");
    Workbench bench;
    Difference total;
    for (const FileOptions::Text& buffer : buffers_to_compare(options)) {
        FileOptions file = options.file;
        file.buffer = buffer;
        file.step = common_step(options, buffer);
        const Table a = read_side(options.a, options.b, file);
        if (options.other_step) file.step = options.other_step;
        const Table b = read_side(options.b, options.a, file);
        add(total, difference_of(bench, a.elements(), b.elements(), tolerance), buffer);
    }
    note_extra_buffers(total, options);
    if (options.json) {
        const Json all{{"equal", !total.any()},           {"values", total.values},
                       {"differences", total.mismatches}, {"first", json_of(total.first)},
                       {"worst", json_of(total.worst)},   {"remarks", total.remarks}};
        print_object(all);
    } else {
        print_text(total);
    }
    return !total.any();
}

}  // namespace mote::app
