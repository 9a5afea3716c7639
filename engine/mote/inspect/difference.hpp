#pragma once

// Compares two buffers or files value by value.

#include <optional>

#include <mote/inspect/job_runner.hpp>

namespace mote {

/// How far apart two values may be. They agree if |a - b| <= absolute + relative |b|. Two NaNs agree.
struct Tolerance {
    double absolute = 0;
    double relative = 0;

    friend bool operator==(const Tolerance&, const Tolerance&) = default;
};

/// One pair of values that do not agree, and where they are.
struct Mismatch {
    std::size_t index = 0;
    std::string field;
    std::string a;  ///< `a` and `b` are the two values, printed exactly
    std::string b;
    double gap = 0;        ///< |a - b|, which is infinite if only one of them is finite
    bool is_word = false;  ///< true if they are words, whose gap counts as 1
};

/// The result of a comparison: how many values disagree, the first such pair and the pair furthest apart.
struct Difference {
    std::size_t values = 0;  ///< the number of values that were compared
    std::size_t mismatches = 0;
    std::optional<Mismatch> first;
    std::optional<Mismatch> worst;
    std::vector<std::string> remarks;  ///< messages about counts, shapes and fields that do not correspond

    [[nodiscard]] bool any() const { return mismatches > 0 || !remarks.empty(); }
};

/// Compares `a` and `b` row by row. Both must be on the GPU, or both on the host. Fields are paired by name.
/// They are paired by position if both have equally many, and their names are guessed or none match.
Difference difference_of(JobRunner& runner, const Elements& a, const Elements& b, const Tolerance& tolerance);

}  // namespace mote
