#pragma once

// Computes statistics and histograms of a buffer's fields, on the CPU or the GPU.

#include <mote/inspect/job_runner.hpp>

namespace mote {

/// The statistics of one field. The minimum, maximum and mean cover only the finite values, and are NaN if
/// there are none.
struct FieldStatistics {
    Field field;
    jobs::Summary summary;

    [[nodiscard]] double least() const { return real(summary.least); }
    [[nodiscard]] double greatest() const { return real(summary.greatest); }
    [[nodiscard]] double mean() const {
        if (summary.finite == 0) return NAN;
        const auto count = static_cast<double>(summary.finite);
        return std::isfinite(summary.sum) ? summary.sum / count
                                          : summary.shrunk_sum / count / jobs::Summary::shrinking;
    }
    [[nodiscard]] std::size_t nans() const { return summary.nans; }
    [[nodiscard]] std::size_t infinities() const { return summary.bad.count - summary.nans; }
    /// Returns the index of the first NaN or infinity, or `no_index` if there is none.
    [[nodiscard]] std::size_t first_bad() const { return summary.bad.first; }

private:
    [[nodiscard]] double real(detail::Word word) const {
        return summary.finite == 0 ? NAN : detail::real_of(field.type, word);
    }
};

/// Computes the statistics of every field. It makes one pass over the data for every 32 fields.
std::vector<FieldStatistics> statistics_of(JobRunner& runner, const Elements& elements);
FieldStatistics statistics_of(JobRunner& runner, Elements elements, const Field& field);

/// Counts a field's finite values in equal bins, from its minimum to its maximum.
jobs::Bins histogram_of(JobRunner& runner, const Elements& elements, const FieldStatistics& statistics);

/// Formats a word that was loaded from a field of `type`, as `format_field` would print that field.
std::string format_word(Scalar type, detail::Word word);

}  // namespace mote
