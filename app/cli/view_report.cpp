#include "cli/view_report.hpp"

#include <mote/inspect/index_text.hpp>
#include <mote/sources/file_source.hpp>

#include "common/json.hpp"
#include "common/standard_streams.hpp"
#include "figure/annotations.hpp"

namespace mote::app {
namespace {

Json json_of(const glm::dvec3& point) {
    return {point.x, point.y, point.z};
}

Json json_of(const Legend& legend) {
    const ColourMap& map = legend.map;
    Json names = Json::array();
    for (int i = 0; i < map.category_count; ++i) {
        const std::optional<std::string> name = legend.name_of(map.categories[i]);
        names.push_back(name ? Json(*name) : Json());
    }
    return {{"name", legend.name},
            {"scale", scale_names.at(static_cast<std::size_t>(map.scale))},
            {"low", map.low},
            {"high", map.high},
            {"categories", std::vector(&map.categories[0], &map.categories[0] + map.category_count)},
            {"category_names", names}};
}

/// Counts what became of a set's points, and remarks on those that are not seen.
Json report_set(Viewer& viewer, std::size_t number, Extent size) {
    const PointSet& set = viewer.workspace.source().point_sets()[number];
    const DataView& view = viewer.display.view();
    const PaintedSet* painted = viewer.display.painted(number);
    const bool is_shown = !view.map && set.is_present && view.sets.at(set.name).is_visible;
    const jobs::PaintTotals totals =
        painted != nullptr ? painted->totals : jobs::PaintTotals{is_shown ? set.count : 0};
    const std::size_t outside = totals.kept - viewer.display.count_in_view(number, size);

    if (painted != nullptr && !painted->problem.empty())
        print_message("mote: for {}, mote {}.\n", set.name, painted->problem);
    if (totals.not_finite > 0)
        print_message("mote: of the {} points of {}, {} not drawn, because the position is not finite.\n",
                      set.count, set.name,
                      fmt::format("{} {}", totals.not_finite, totals.not_finite == 1 ? "is" : "are"));
    if (outside > 0)
        print_message(
            "mote: of the {} points of {}, {} {} outside the picture; --bounds chooses what it shows.\n",
            set.count, set.name, outside, outside == 1 ? "lies" : "lie");
    if (totals.without_value > 0)
        print_message("mote: of the {} points of {}, {} {} pink, because the value is not finite.\n",
                      set.count, set.name, totals.without_value, totals.without_value == 1 ? "is" : "are");
    if (const ColourSettings& colour = view.sets.at(set.name).colour;
        totals.beyond_range > 0 && set.difference_field.empty() && !colour.expression.empty() &&
        !colour.low && !colour.high)
        print_message("mote: of the {} points of {}, {} {} beyond the colour range; --range sets it.\n",
                      set.count, set.name, totals.beyond_range, totals.beyond_range == 1 ? "lies" : "lie");
    if (is_shown && set.count > 0 && totals.kept + totals.not_finite == 0)
        print_message("mote: no point of {} passes the filter and the slab.\n", set.name);
    return {{"name", set.name},
            {"count", set.count},
            {"drawn", totals.kept - outside},
            {"outside", outside},
            {"not_finite", totals.not_finite}};
}

Json report_map(const Display& display) {
    const std::optional<ShownMap>& shown = display.map();
    const std::optional<MapSettings>& settings = display.view().map;
    if (!shown || !settings) return nullptr;
    if (const jobs::MatchCount& bad = shown->not_finite; bad.count > 0)
        print_message("mote: {} has {} cell{} not finite, the first at {}.\n", settings->buffer, bad.count,
                      bad.count == 1 ? " that is" : "s that are", index_text(bad.first, shown->index_shape));
    return {{"buffer", settings->buffer},
            {"shape", shown->map.shape},
            {"slice", shown->map.plane.text(shown->map.shape)},
            {"not_finite", shown->not_finite.count}};
}

}  // namespace

void report_view(Viewer& viewer, Extent size, bool as_json) {
    const Source& source = viewer.workspace.source();
    const DataBox& box = viewer.display.fit().framing.box;
    Json report{
        {"sets", Json::array()},         {"step", source.step_number()},
        {"source", origin_name(source)}, {"bounds", {{"min", json_of(box.low)}, {"max", json_of(box.high)}}},
        {"colours", Json::array()},      {"map", report_map(viewer.display)}};
    for (std::size_t set = 0; set < source.point_sets().size(); ++set)
        report["sets"].push_back(report_set(viewer, set, size));
    for (const Legend& legend : viewer.display.legends()) report["colours"].push_back(json_of(legend));
    for (const std::string& remark : stale_buffers_in(viewer)) print_message("mote: {}.\n", remark);
    if (const std::optional<MapSettings>& map = viewer.display.view().map; map && source.buffers().size() > 1)
        print_message("mote: the map shows {}; --buffer chooses another.\n", map->buffer);
    if (as_json) write_report(json_text(report));
}

}  // namespace mote::app
