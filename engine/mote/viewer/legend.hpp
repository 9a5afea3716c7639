#pragma once

#include <mote/inspect/filter.hpp>
#include <mote/viewer/data_view.hpp>

namespace mote {

/// Says what some colours mean: a name, and the map from its values to the colours.
struct Legend {
    std::string name;
    ColourMap map;
    bool is_condition = false;  ///< If true, the values 0 and 1 stand for false and true.
    std::map<std::int64_t, std::string> category_names;  ///< What the values stand for, if the file says.

    /// Makes the map that `settings` ask for. Whatever they leave open is chosen to suit the surveyed values.
    static Legend of(std::string name, const ColourSettings& settings, Expression::Type type,
                     const jobs::ValueSurvey& values, const Palette& palette);

    /// Returns the name of the category that has this value, if the file gives it one.
    [[nodiscard]] std::optional<std::string> name_of(double value) const;

    /// Whether two legends would be drawn alike.
    [[nodiscard]] bool is_like(const Legend& other) const {
        return name == other.name && map.scale == other.map.scale && map.low == other.map.low &&
               map.high == other.map.high;
    }
};

}  // namespace mote
