#pragma once

// Collects values over all steps of a folder, for plots. It reads the files itself, so any thread can do it.

#include <mote/sources/loaded_step.hpp>

namespace mote {

/// Some quantities at each step. A value is NaN where its buffer was not saved, or its point is missing.
struct TimeSeries {
    struct Curve {
        std::string name;
        std::vector<double> values;  ///< one for each step
    };

    std::vector<std::uint64_t> steps;
    std::vector<Curve> curves;
};

/// Follows the point of a set that has a given id, and returns a curve for each of its fields.
TimeSeries follow_point(const LoadedStep& opened, const std::string& set, std::uint64_t id,
                        const Progress& progress);

/// Returns the minimum, mean and maximum of an expression, whose fields are those of `buffer` and the others
/// of its points. Values that are not finite are left out. For a plain field of a watched program, they come
/// from its log of calls.
TimeSeries summarize_steps(const LoadedStep& opened, const std::string& buffer, const std::string& expression,
                           const Progress& progress);

}  // namespace mote
