#include <algorithm>
#include <span>

#include <mote/io/buffer_names.hpp>
#include <mote/viewer/legend.hpp>

namespace mote {
namespace {

/// Blue below the middle and red above it. The middle is grey, so that it shows on white and on black.
constexpr Palette diverging_palette{{{0.02F, 0.07F, 0.62F},
                                     {0.18F, 0.40F, 0.95F},
                                     {0.72F, 0.72F, 0.72F},
                                     {0.95F, 0.28F, 0.14F},
                                     {0.52F, 0.01F, 0.02F}}};

/// Takes a condition for categories, and also whole numbers that have a name such as "type" or few values.
Scale usual_scale(const std::string& name, const ColourSettings& settings, Expression::Type type,
                  const jobs::ValueSurvey& values) {
    if (settings.low || settings.high) return Scale::linear;
    if (type == Expression::Type::condition) return Scale::categories;
    const std::span distinct(&values.distinct[0],
                             static_cast<std::size_t>(std::min(values.distinct_count, max_categories)));
    const bool is_whole =
        std::ranges::all_of(distinct, [](double value) { return value == std::floor(value); });
    const bool is_few = type == Expression::Type::integer && distinct.size() <= 10;
    return is_whole && !distinct.empty() && (is_few || names_categories(name)) ? Scale::categories
                                                                               : Scale::linear;
}

}  // namespace

std::optional<std::string> Legend::name_of(double value) const {
    const auto found = std::abs(value) < 0x1p63 ? category_names.find(static_cast<std::int64_t>(value))
                                                : category_names.end();
    return found == category_names.end() ? std::nullopt : std::optional(found->second);
}

Legend Legend::of(std::string name, const ColourSettings& settings, Expression::Type type,
                  const jobs::ValueSurvey& values, const Palette& palette) {
    ColourMap map{settings.scale.value_or(usual_scale(name, settings, type, values))};
    const double least = map.scale == Scale::log ? values.least_positive : values.least;
    if (least <= values.greatest) {
        const double furthest = std::max(std::abs(least), std::abs(values.greatest));
        map.low = map.scale == Scale::diverging ? -furthest : least;
        map.high = map.scale == Scale::diverging ? furthest : values.greatest;
    } else if (map.scale == Scale::log) {
        map.low = 1;
        map.high = 10;
    }
    map.low = settings.low.value_or(std::min(map.low, settings.high.value_or(map.low)));
    map.high = settings.high.value_or(std::max(map.high, map.low));
    std::ranges::copy(map.scale == Scale::diverging ? diverging_palette : palette, &map.stops[0]);

    const bool is_condition = type == Expression::Type::condition;
    if (map.scale == Scale::categories && is_condition) {
        map.category_count = 2;
        map.categories[1] = 1;
    } else if (map.scale == Scale::categories && values.has_few_values()) {
        map.category_count = values.distinct_count;
        map.categories = values.distinct;
        std::ranges::sort(std::span(&map.categories[0], static_cast<std::size_t>(map.category_count)));
    }
    return {std::move(name), map, is_condition};
}

}  // namespace mote
