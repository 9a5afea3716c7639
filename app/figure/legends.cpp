#include <fmt/core.h>

#include <mote/io/input_file.hpp>

#include "figure/parts.hpp"
#include "figure/ticks.hpp"

namespace mote::app {
namespace {

/// A list of colours, each with what it stands for.
using Key = std::vector<std::pair<std::string, Vec3>>;

std::string title_of(const Legend& legend) {
    std::string title = legend.name;
    std::erase(title, '`');
    return title;
}

Key key_of(const Legend& legend) {
    Key key;
    for (int i = 0; i < legend.map.category_count; ++i) {
        const double value = legend.map.categories[i];
        const char* truth = value != 0 ? "true" : "false";
        if (const std::optional<std::string> name = legend.name_of(value)) {
            key.emplace_back(excerpt(*name), category_colour(i));
        } else if (legend.category_names.empty() || std::abs(value) < 0x1p52) {  // not a word of another step
            key.emplace_back(legend.is_condition ? truth : fmt::format("{:.10g}", value), category_colour(i));
        }
    }
    return key;
}

/// Returns the sets that have one colour each, if there are several to tell apart, and the colour for no
/// value.
Key key_of_sets(const Viewer& viewer) {
    const std::vector<PointSet>& sets = viewer.workspace.source().point_sets();
    Key key;
    for (std::size_t set = 0; sets.size() > 1 && set < sets.size() && key.size() < max_categories; ++set) {
        if (const PaintedSet* painted = viewer.display.painted(set);
            painted != nullptr && painted->plain_colour)
            key.emplace_back(sets[set].name, *painted->plain_colour);
    }
    for (std::size_t set = 0; set < sets.size(); ++set) {
        if (const PaintedSet* painted = viewer.display.painted(set);
            painted == nullptr || painted->totals.without_value == 0)
            continue;
        key.emplace_back("not finite", ColourMap::not_finite());
        break;
    }
    return key;
}

/// Returns the settings of each different vector that arrows are drawn for.
std::vector<SetSettings> arrow_settings(const Viewer& viewer) {
    std::vector<SetSettings> all;
    for (const auto& [name, settings] : viewer.display.view().sets) {
        if (longest_vector(viewer.display, settings) > 0 &&
            std::ranges::count(all, settings.arrows, &SetSettings::arrows) == 0)
            all.push_back(settings);
    }
    return all;
}

std::string arrow_label(const Viewer& viewer, const SetSettings& settings) {
    return fmt::format("{:.3g}", longest_vector(viewer.display, settings));
}

std::vector<Tick> ticks_of(const ColourMap& map, int most) {
    return map.scale == Scale::log ? log_ticks(map.low, map.high, most)
                                   : linear_ticks(map.low, map.high, most);
}

// Each of these draws downward from `at`, and moves that to below what it drew.

void draw_title(const Pen& pen, const std::string& title, float width, glm::vec2& at) {
    pen.text(at, {0, 0}, title, width);
    at.y += text_size(title, width).y + em(0.3F);
}

void draw_key(const Pen& pen, const Key& key, glm::vec2& at) {
    for (const auto& [label, colour] : key) {
        pen.list.AddCircleFilled({at.x + em(0.45F), at.y + em(0.55F)}, em(0.4F), screen_colour(colour), 24);
        pen.text({at.x + em(1.3F), at.y + em(0.55F)}, {0, 0.5F}, label);
        at.y += em(1.1F);
    }
}

void draw_bar(const Pen& pen, const ColourMap& map, float height, glm::vec2& at) {
    constexpr int pieces = 32;
    const float top = std::round(at.y + em(0.4F));
    const float left = std::round(at.x);
    const float right = left + std::round(em(1));
    const auto y_of = [&](double place) { return top + (height * static_cast<float>(1 - place)); };
    const auto colour_at = [&](int edge) {
        return screen_colour(map.at_place(map.high > map.low ? 1.0 * edge / pieces : 0.5));
    };
    for (int piece = 0; piece < pieces; ++piece) {
        pen.list.AddRectFilledMultiColor({left, y_of((piece + 1.0) / pieces)},
                                         {right, y_of(1.0 * piece / pieces)}, colour_at(piece + 1),
                                         colour_at(piece + 1), colour_at(piece), colour_at(piece));
    }
    for (const Tick& tick : ticks_of(map, std::clamp(static_cast<int>(height / em(1.6F)), 2, 9))) {
        const float y = std::floor(y_of(map.place_of(tick.value)));
        pen.line({right, y}, {right + em(0.25F), y});
        pen.text({right + em(0.5F), y}, {0, 0.5F}, tick.label);
    }
    at.y = top + height + em(0.4F);
}

}  // namespace

float legend_width(const Viewer& viewer) {
    if (!viewer.display.view().shows_legend) return 0;
    float width = 0;
    const auto make_room_for = [&](const std::string& words, float indent) {
        width = std::max(width, text_size(words).x + indent);
    };
    for (const Legend& legend : viewer.display.legends()) {
        make_room_for(title_of(legend), 0);
        for (const auto& [label, colour] : key_of(legend)) make_room_for(label, em(1.3F));
        for (const Tick& tick : ticks_of(legend.map, 9)) make_room_for(tick.label, em(1.5F));
    }
    for (const auto& [label, colour] : key_of_sets(viewer)) make_room_for(label, em(1.3F));
    for (const SetSettings& settings : arrow_settings(viewer)) {
        make_room_for(settings.arrows, 0);
        make_room_for(arrow_label(viewer, settings), longest_arrow(settings) + em(0.4F));
    }
    return width > 0 ? std::clamp(width, em(5), em(11)) + em(0.2F) : 0;
}

void draw_legends(const Pen& pen, const Viewer& viewer, ScreenArea area) {
    const std::vector<Legend> legends = viewer.display.legends();
    const Key sets = key_of_sets(viewer);
    const std::vector<SetSettings> arrows = arrow_settings(viewer);

    // The bars share the height that the rest leaves, and the whole column is centred.
    std::size_t bars = 0;
    float lines = (1.1F * static_cast<float>(sets.size())) + (3.4F * static_cast<float>(arrows.size()));
    for (const Legend& legend : legends) {
        bars += legend.map.scale == Scale::categories ? 0 : 1;
        lines += 3 + (1.1F * static_cast<float>(legend.map.category_count));
    }
    const float bar_height = std::round(std::clamp(
        (area.size().y - em(lines)) / static_cast<float>(std::max<std::size_t>(bars, 1)), em(3), em(16)));
    glm::vec2 at = area.low;
    at.y += std::max((area.size().y - em(lines) - (bar_height * static_cast<float>(bars))) / 2, 0.0F);

    // Points may lie behind the legends, so these get a backdrop.
    const Vec3 ground = viewer.display.draw_params({}).background();
    const glm::vec2 end(area.high.x + em(0.3F), at.y + em(lines) + (bar_height * static_cast<float>(bars)));
    if (viewer.display.draw_params({}).style() == Style::points)
        pen.list.AddRectFilled(to_imgui(at - em(0.5F)), to_imgui(end),
                               ImGui::ColorConvertFloat4ToU32({ground.x, ground.y, ground.z, 0.9F}),
                               em(0.4F));

    for (const Legend& legend : legends) {
        draw_title(pen, title_of(legend), area.size().x, at);
        if (legend.map.scale != Scale::categories) {
            draw_bar(pen, legend.map, bar_height, at);
        } else if (legend.map.category_count > 0) {
            draw_key(pen, key_of(legend), at);
        } else {
            draw_title(pen, fmt::format("more than {} values", max_categories), area.size().x, at);
        }
        at.y += em(0.9F);
    }
    draw_key(pen, sets, at);
    for (const SetSettings& settings : arrows) {
        at.y += em(0.8F);
        draw_title(pen, settings.arrows, area.size().x, at);
        const glm::vec2 tip = at + glm::vec2(longest_arrow(settings), em(0.5F));
        pen.arrow({at.x, tip.y}, tip);
        pen.text({tip.x + em(0.4F), tip.y}, {0, 0.5F}, arrow_label(viewer, settings));
        at.y += em(1.3F);
    }
}

}  // namespace mote::app
