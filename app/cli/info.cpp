#include <fmt/ranges.h>

#include <span>

#include <mote/inspect/index_text.hpp>
#include <mote/inspect/layout_text.hpp>
#include <mote/inspect/statistics.hpp>

#include "cli/files.hpp"
#include "common/json.hpp"

namespace mote::app {
namespace {

using Statistics = std::vector<FieldStatistics>;

/// Converts a field's minimum or maximum to JSON. Integers stay integers, so that they remain exact.
Json extreme(const FieldStatistics& of, detail::Word word) {
    if (of.summary.finite == 0) return nullptr;
    if (detail::is_real(of.field.type)) return detail::real_of(of.field.type, word);
    return of.field.type == Scalar::u64 ? Json(word) : Json(static_cast<std::int64_t>(word));
}

Json bounds_of(const Table& table, const Statistics& statistics) {
    Json bounds{{"min", {0.0, 0.0, 0.0}}, {"max", {0.0, 0.0, 0.0}}};
    for (std::size_t axis = 0; axis < table.position.size(); ++axis) {
        const auto found = std::ranges::find(statistics, table.position[axis].offset,
                                             [](const auto& each) { return each.field.offset; });
        if (found->summary.finite == 0) return nullptr;
        bounds["min"][axis] = found->least();
        bounds["max"][axis] = found->greatest();
    }
    return table.position.empty() ? Json() : bounds;
}

std::vector<std::string> names_of(const Components& components) {
    std::vector<std::string> names;
    for (const Field& field : components) names.push_back(field.name);
    return names;
}

std::vector<std::string> buffers_of(const Series& series) {
    std::vector<std::string> names;
    for (const Series::Track& track : series.tracks()) names.push_back(track.name);
    return names;
}

Json recording_of(const OpenedData& data) {
    const Series& series = data.series();
    if (!series.is_a_folder()) return nullptr;
    const auto& run = series.run();
    Json found{{"scene", run ? Json(run->scene) : Json()},
               {"step", data.step()},
               {"steps", series.steps()},
               {"buffer", data.track().name},
               {"buffers", buffers_of(series)},
               {"findings", Json::array()}};
    for (const Manifest::Finding& each : series.findings())
        found["findings"].push_back({{"buffer", each.buffer},
                                     {"condition", each.condition},
                                     {"step", each.step},
                                     {"index", each.index},
                                     {"count", each.count}});
    return found;
}

Json cell_of(const Table& table) {
    if (!table.cell) return nullptr;
    const auto vector = [&cell = *table.cell](std::size_t at) {
        return Json{cell.at(at), cell.at(at + 1), cell.at(at + 2)};
    };
    return {{"origin", vector(0)}, {"edges", {vector(3), vector(6), vector(9)}}};
}

/// Returns the first few of a field's categories, each with the number that stands for it.
Json categories_in(const Categories& categories) {
    constexpr std::size_t most_listed = 256;
    Json list = Json::array();
    for (const auto& [value, name] : categories.names) {
        if (list.size() < most_listed) list.push_back({{"name", name}, {"value", value}});
    }
    return list;
}

void print_info_as_json(const OpenedData& data, const Table& table, const Statistics& statistics) {
    const Series& series = data.series();
    std::vector<std::string> remarks = table.remarks;
    remarks.insert(remarks.end(), series.remarks().begin(), series.remarks().end());
    Json fields = Json::array();
    for (const FieldStatistics& each : statistics) {
        fields.push_back({{"name", label_of(each.field)},
                          {"type", to_string(each.field.type)},
                          {"min", extreme(each, each.summary.least)},
                          {"max", extreme(each, each.summary.greatest)},
                          {"nan", each.nans()},
                          {"inf", each.infinities()},
                          {"mean", each.mean()},
                          {"first_bad", each.first_bad() == no_index ? Json() : Json(each.first_bad())},
                          {"first_bad_at", each.first_bad() == no_index
                                               ? Json()
                                               : Json(index_along_axes(each.first_bad(), table.shape))}});
        if (table.categories.contains(each.field.offset))
            fields.back()["categories"] = categories_in(*table.categories.at(each.field.offset));
    }
    const Json all{{"count", table.count},
                   {"fields", fields},
                   {"bounds", bounds_of(table, statistics)},
                   {"shape", table.shape.empty() ? std::vector{table.count} : table.shape},
                   {"position", names_of(table.position)},
                   {"remarks", remarks},
                   {"recording", recording_of(data)},
                   {"format", series.format()},
                   {"frames", series.steps().size()},
                   {"frame", std::ranges::find(series.steps(), data.step()) - series.steps().begin()},
                   {"step", data.step()},
                   {"steps", series.steps()},
                   {"time", table.time ? Json(*table.time) : Json()},
                   {"cell", cell_of(table)},
                   {"buffer", data.track().name},
                   {"buffers", buffers_of(series)}};
    print_object(all);
}

void print_fields(const Statistics& statistics, const Table& table) {
    const std::vector<std::size_t>& shape = table.shape;
    std::size_t width = 5;
    for (const FieldStatistics& each : statistics)
        width = std::max(width, excerpt(label_of(each.field)).size());
    constexpr const char* line = "{:<{}}  {:<4}  {:>20}  {:>20}  {:>13}  {:>7}  {:>7}  {:>9}\n";
    fmt::print(line, "field", width, "type", "min", "max", "mean", "nan", "inf", "first bad");
    for (const FieldStatistics& each : statistics) {
        const auto categories = table.categories.find(each.field.offset);
        if (categories != table.categories.end() && categories->second->are_words) continue;
        const auto shown = [&](detail::Word word) {
            return each.summary.finite == 0 ? "-" : format_word(each.field.type, word);
        };
        fmt::print(line, excerpt(label_of(each.field)), width, to_string(each.field.type),
                   shown(each.summary.least), shown(each.summary.greatest),
                   each.summary.finite == 0 ? "-" : fmt::format("{:.7g}", each.mean()), each.nans(),
                   each.infinities(),
                   each.first_bad() == no_index ? "-" : index_text(each.first_bad(), shape));
    }
}

void print_categories(const Table& table) {
    for (const auto& [offset, categories] : table.categories) {
        std::string list;
        for (const auto& [value, name] : categories->names) {
            if (list.size() > 200) break;
            list += (list.empty() ? "" : ", ") + excerpt(name) +
                    (categories->are_words ? "" : fmt::format(" ({})", value));
        }
        fmt::print("{} has {} categor{}: {}{}\n",
                   excerpt(label_of(*std::ranges::find(table.layout.fields, offset, &Field::offset))),
                   categories->names.size(), categories->names.size() == 1 ? "y" : "ies", list,
                   list.size() > 200 ? ", ..." : "");
    }
}

/// Prints the format, the frames and the buffers of a file or a list of files.
void print_frames(const OpenedData& data) {
    const Series& series = data.series();
    const std::vector<std::uint64_t>& steps = series.steps();
    std::string text = "format " + series.format();
    if (steps.size() > 1) text += fmt::format(", with {} frames", steps.size());
    if (steps.size() > 1 && series.has_own_steps())
        text += fmt::format(" from step {} to step {}", steps.front(), steps.back());
    if (steps.size() > 1 || series.has_own_steps())
        text += fmt::format("; this is {} {}", series.has_own_steps() ? "step" : "frame", data.step());
    fmt::print("{}\n", text);
    if (series.tracks().size() < 2) return;
    std::vector<std::string> names = buffers_of(series);
    std::ranges::transform(names, names.begin(), excerpt);
    fmt::print("buffers: {}; this is {}\n", fmt::join(names, ", "), excerpt(data.track().name));
}

void print_recording(const Json& recording, const Table& table) {
    const Json& steps = recording["steps"];
    fmt::print("{}, with {} and the buffers {}\n",
               recording["scene"].is_null() ? "a folder" : "a recording of " + json_line(recording["scene"]),
               steps.size() <= 8 ? "the steps " + json_line(steps)
                                 : fmt::format("{} steps from {} to {}", steps.size(),
                                               json_line(steps.front()), json_line(steps.back())),
               json_line(recording["buffers"]));
    for (const Json& found : recording["findings"]) {
        if (found["count"] == 0) {
            fmt::print("{} first held in {} at step {}\n", json_line(found["condition"]),
                       json_line(found["buffer"]), json_line(found["step"]));
            continue;
        }
        fmt::print("{} first held in {} at step {}, element {}\n", json_line(found["condition"]),
                   json_line(found["buffer"]), json_line(found["step"]),
                   found["buffer"] == recording["buffer"] ? index_text(found["index"], table.shape)
                                                          : json_line(found["index"]));
    }
}

void print_info_as_text(const OpenedData& data, const Table& table, const Statistics& statistics) {
    const Json recording = recording_of(data);
    if (!recording.is_null()) print_recording(recording, table);
    fmt::print("{}: {} rows of {} bytes{}\n", table.name, table.count, table.layout.stride,
               table.shape.empty() ? "" : fmt::format(", in a grid of {}", fmt::join(table.shape, " x ")));
    if (recording.is_null()) print_frames(data);
    if (table.time) fmt::print("time: {:.12g}\n", *table.time);
    const Components mass = table.mass ? Components{*table.mass} : Components();
    for (const auto& [role, fields] : {std::pair{"position", &table.position},
                                       {"velocity", &table.velocity},
                                       {"mass", &mass},
                                       {"colour", &table.colour}}) {
        if (!fields->empty())
            fmt::print("{}: {}\n", role, excerpt(fmt::to_string(fmt::join(names_of(*fields), ", "))));
    }
    if (const Json bounds = bounds_of(table, statistics); !bounds.is_null()) {
        fmt::print("bounds: {:.12g} to {:.12g}\n", fmt::join(bounds["min"].get<std::vector<double>>(), " "),
                   fmt::join(bounds["max"].get<std::vector<double>>(), " "));
    }
    if (table.cell) {
        const auto vector = [&cell = *table.cell](std::size_t at) {
            return fmt::format("{:.9g}", fmt::join(std::span(cell).subspan(at, 3), " "));
        };
        fmt::print("cell: from {}, with the edges {}, {} and {}\n", vector(0), vector(3), vector(6),
                   vector(9));
    }
    fmt::print("\n");
    print_fields(statistics, table);
    print_categories(table);
}

}  // namespace

void info(const InfoOptions& options) {
    const OpenedData data(options.paths, options.file);
    const Table table = data.read();
    JobRunner runner;
    (options.json ? print_info_as_json : print_info_as_text)(data, table,
                                                             statistics_of(runner, table.elements()));
}

}  // namespace mote::app
