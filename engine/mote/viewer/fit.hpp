#pragma once

// Measures data, to choose the scale of a picture and of its colours.

#include <mote/viewer/data_view.hpp>
#include <mote/viewer/mapped_state.hpp>

namespace mote {

/// What was measured. It is kept from step to step, so that growth and cooling can be seen.
struct Fit {
    /// Says which steps are measured.
    enum class Steps : std::uint8_t { present, all };

    Framing framing;
    std::size_t point_count = 0;  ///< The most points in one step, which decides how large they are drawn.
    Steps steps = Steps::present;
    /// The values of each expression that gives a colour or an arrow's length, over all sets that use it.
    std::map<std::string, jobs::ValueSurvey> values;

    // These return the keys in `values` for a set's arrows and for a map. A colour's key is its expression.
    static std::string key_of_arrows(const SetSettings& set) { return "arrows: " + set.arrows; }
    static std::string key_of(const MapSettings& map) {
        return "map of " + map.buffer + ": " + map.colour.expression;
    }

    /// Measures the visible points, as far as their filters keep them, and the values that `view` needs.
    static Fit of(const MappedState& mapped, const DataView& view, Steps steps);
    /// Measures only those values that are still missing, or that were all the same so far.
    void complete(const MappedState& mapped, const DataView& view, bool reads_other_steps);
    /// Widens the ranges of the colours and the arrows, so that they hold the present values too.
    void widen(const MappedState& mapped, const DataView& view);
};

}  // namespace mote
