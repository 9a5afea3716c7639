#pragma once

// The passes that inspection makes over a buffer, written once for the CPU and the GPU. Each job is a
// parallel reduction: its `run` processes some of the indices and returns a partial result, and partial
// results are combined with `merge`, in any grouping.

#include <mote/inspect/elements.hpp>
#include <mote/inspect/filter_program.hpp>

namespace mote::jobs {

using detail::Word;

/// The indices that one thread processes: `first`, `first + step` and so on, below `end`. A job may have
/// several lanes, which are independent reductions over the same indices; `lane` says which one to compute.
struct IndexRange {
    std::size_t first;
    std::size_t end;
    std::size_t step;
    int lane;
};

/// How many elements each GPU thread filters in lockstep. See `filter::Machine`.
inline constexpr int gpu_filter_width = 8;
#ifdef __CUDA_ARCH__
inline constexpr int filter_width = gpu_filter_width;
#else
inline constexpr int filter_width = 32;
#endif

/// Runs the filter on each index of `range`, and calls `take(index, passed)`. With `only_passes`, batches in
/// which nothing passed are skipped, so `take` sees only some of the failures.
template <class Take>
MOTE_HOST_DEVICE void for_each_filter_result(const filter::Program& program, const IndexRange& range,
                                             bool only_passes, const Take& take) {
    for (std::size_t first = range.first; first < range.end; first += filter_width * range.step) {
        const filter::Machine<filter_width> machine(program, first, range.step, range.end - 1);
        if (only_passes && !machine.any_passed()) continue;
        MOTE_UNROLL
        for (int k = 0; k < filter_width; ++k) {
            const std::size_t index = first + static_cast<std::size_t>(k) * range.step;
            if (index < range.end) take(index, machine.passed(k));
        }
    }
}

/// The number of elements that met some test, and the lowest index among them.
struct MatchCount {
    std::size_t count = 0;
    std::size_t first = no_index;

    MOTE_HOST_DEVICE void merge(const MatchCount& other) {
        count += other.count;
        first = min_of(first, other.first);
    }
};

/// The highest score and its index. A tie goes to the lower index.
struct ArgMax {
    double score = -HUGE_VAL;
    std::size_t index = no_index;

    MOTE_HOST_DEVICE void merge(const ArgMax& other) {
        if (other.score > score || (other.score == score && other.index < index)) *this = other;
    }
};

/// The partial result of a job that only writes to memory.
struct NoResult {
    MOTE_HOST_DEVICE void merge(const NoResult& /*other*/) {}
};

/// A job that counts the elements that pass a filter, and finds the first.
struct Count {
    filter::Program program;
    std::uint8_t* pass_flags = nullptr;  ///< optional output: 1 or 0 for each index from `base` on
    std::size_t base = 0;

    [[nodiscard]] MOTE_HOST_DEVICE MatchCount run(const IndexRange& range) const {
        MatchCount tally;
        for_each_filter_result(program, range, pass_flags == nullptr, [&](std::size_t index, bool passed) {
            if (passed) tally.merge({1, index});
            if (pass_flags != nullptr) pass_flags[index - base] = passed ? 1 : 0;
        });
        return tally;
    }
};

/// The minimum, maximum and sum of one field, with counts of its NaNs and infinities.
struct Summary {
    Scalar type = Scalar::f32;
    Word least = 0;  ///< `least`, `greatest` and `sum` cover only the finite values
    Word greatest = 0;
    double sum = 0;
    /// For doubles, the sum of the values times `shrinking`. It serves when `sum` has overflowed.
    double shrunk_sum = 0;
    static constexpr double shrinking = 0x1p-64;
    std::size_t finite = 0;
    std::size_t nans = 0;
    MatchCount bad;  ///< the values that are NaN or infinite

    MOTE_HOST_DEVICE void merge(const Summary& other) {
        if (other.finite > 0) {
            type = other.type;
            if (finite == 0 || detail::is_less(type, other.least, least)) least = other.least;
            if (finite == 0 || detail::is_less(type, greatest, other.greatest)) greatest = other.greatest;
        }
        sum += other.sum;
        shrunk_sum += other.shrunk_sum;
        finite += other.finite;
        nans += other.nans;
        bad.merge(other.bad);
    }
};

/// A job that computes the Summary of up to 32 fields in one pass. Each field has its own lane, so that
/// neighbouring threads read neighbouring bytes (coalesced access) whatever the layout.
struct Summarize {
    static constexpr int max_lanes = 32;
    FixedArray<Column, max_lanes> columns;

    [[nodiscard]] MOTE_HOST_DEVICE Summary run(const IndexRange& range) const {
        const Column column = columns[range.lane];
        if (column.aligned && column.type == Scalar::f32) return summarize_as<float, 8>(column, true, range);
        return detail::with_type(column.type, [&](auto stored) {
            return summarize_as<decltype(stored), 4>(column, column.aligned, range);
        });
    }

private:
    template <class Stored, int Batch>
    MOTE_HOST_DEVICE static Summary summarize_as(const Column& column, bool aligned,
                                                 const IndexRange& range) {
        using T = decltype(detail::widened(Stored{}));
        Summary summary{column.type};
        if (range.first >= range.end) return summary;
        const std::size_t total = (range.end - range.first - 1) / range.step + 1;
        const std::size_t pitch = range.step * column.stride;
        const std::byte* address = column.first + range.first * column.stride;

        T least = detail::load<Stored>(address, aligned);
        T greatest = least;
        if constexpr (std::is_floating_point_v<T>) greatest = -(least = INFINITY);
        const auto take = [&](T value, std::size_t nth) {
            if constexpr (std::is_floating_point_v<T>) {
                if (!(value - value ==
                      0)) {  // NOLINT(misc-redundant-expression): only finite values give zero
                    summary.nans += value == INFINITY || value == -INFINITY ? 0 : 1;
                    summary.bad.merge({1, range.first + nth * range.step});
                    return;
                }
            }
            least = min_of(value, least);
            greatest = max_of(value, greatest);
            summary.sum += static_cast<double>(value);
            // Tiny values are skipped: they cannot matter then, and denormal products are slow on a CPU.
            if constexpr (std::is_same_v<T, double>)
                summary.shrunk_sum += (fabs(value) > 1 ? value : 0) * Summary::shrinking;
        };

        std::size_t nth = 0;
        for (; nth + Batch <= total; nth += Batch) {
            FixedArray<T, Batch> values;  // load the whole batch first, so that the loads overlap
            MOTE_UNROLL
            for (int k = 0; k < Batch; ++k)
                values[k] =
                    detail::load<Stored>(address + (nth + static_cast<std::size_t>(k)) * pitch, aligned);
            MOTE_UNROLL
            for (int k = 0; k < Batch; ++k) take(values[k], nth + static_cast<std::size_t>(k));
        }
        for (; nth < total; ++nth) take(detail::load<Stored>(address + nth * pitch, aligned), nth);
        summary.least = detail::word_of(least);
        summary.greatest = detail::word_of(greatest);
        summary.finite = total - summary.bad.count;
        return summary;
    }
};

/// The counts in a histogram's bins.
struct Bins {
    static constexpr int size = 40;
    FixedArray<std::size_t, size> counts{};

    MOTE_HOST_DEVICE void merge(const Bins& other) {
        for (int bin = 0; bin < size; ++bin) counts[bin] += other.counts[bin];
    }
};

/// A job that counts a field's values in equal bins from `least` to `greatest`, and ignores all other values.
struct Histogram {
    Column column;
    double least;
    double greatest;

    [[nodiscard]] MOTE_HOST_DEVICE Bins run(const IndexRange& range) const {
        Bins bins;
        const double half_range = greatest / 2 - least / 2;  // halved, so that it cannot overflow
        for (std::size_t index = range.first; index < range.end; index += range.step) {
            const double value = column.real(index);
            if (const bool is_inside = value >= least && value <= greatest; !is_inside) continue;
            const double fraction = half_range > 0 ? (value / 2 - least / 2) / half_range : 0.5;
            ++bins.counts[min_of(static_cast<int>(fraction * Bins::size), Bins::size - 1)];
        }
        return bins;
    }
};

/// The result of Compare: how many values disagree, the first of them, and the one with the largest gap.
struct Mismatches {
    MatchCount tally;
    ArgMax worst;

    MOTE_HOST_DEVICE void merge(const Mismatches& other) {
        tally.merge(other.tally);
        worst.merge(other.worst);
    }
};

/// A job that compares two columns. Values agree if |a - b| <= absolute + relative |b|, if both are NaN, or
/// if they are the same infinity.
struct Compare {
    Column a;
    Column b;
    double absolute;
    double relative;

    /// Returns |x - y|. Two NaNs have a gap of zero, and a NaN is infinitely far from any other value.
    [[nodiscard]] MOTE_HOST_DEVICE double gap(Word x, Word y) const {
        const double p = detail::real_of(a.type, x);
        const double q = detail::real_of(b.type, y);
        // Large integers may differ and still round to the same double.
        if (fabs(p) >= 0x1p52 && fabs(p - q) < 0x1p53)
            return fabs(detail::exact_difference(a.type, x, b.type, y));
        const auto is_nan = [](double value) { return !(fabs(value) <= HUGE_VAL); };
        if (p == q || (is_nan(p) && is_nan(q))) return 0;
        return is_nan(p - q) ? HUGE_VAL : fabs(p - q);
    }

    [[nodiscard]] MOTE_HOST_DEVICE Mismatches run(const IndexRange& range) const {
        Mismatches found;
        for (std::size_t index = range.first; index < range.end; index += range.step) {
            const Word other = b.word(index);
            const double distance = gap(a.word(index), other);
            if (distance == HUGE_VAL ||
                (distance > 0 && distance > absolute + relative * fabs(detail::real_of(b.type, other))))
                found.merge({{1, index}, {distance, index}});
        }
        return found;
    }
};

/// A job that computes an expression for the elements from `first` on, and stores the results from 0 on.
struct Evaluate {
    filter::Program program;
    std::size_t first;
    double* values;

    [[nodiscard]] MOTE_HOST_DEVICE NoResult run(const IndexRange& range) const {
        for (std::size_t at = range.first; at < range.end; at += filter_width * range.step) {
            const filter::Machine<filter_width> machine(program, first + at, range.step,
                                                        first + range.end - 1);
            MOTE_UNROLL
            for (int k = 0; k < filter_width; ++k) {
                const std::size_t index = at + static_cast<std::size_t>(k) * range.step;
                if (index < range.end) values[index] = machine.real(k);
            }
        }
        return {};
    }
};

/// One pixel of a heat map, which stands for a tile of cells.
struct MapPixel {
    double mean;            ///< of the finite cells; NaN if there are none
    std::size_t first_bad;  ///< the index of a cell that is not finite, or `no_index`
};

/// A job that downsamples a plane of cells to pixels; its indices are those of the pixels.
struct Downsample {
    /// One of the plane's two directions.
    struct Direction {
        std::size_t cells;
        std::size_t stride;  ///< from one cell's index to the next
        std::size_t pixels;  ///< at most `cells`

        [[nodiscard]] MOTE_HOST_DEVICE std::size_t first_cell(std::size_t pixel) const {
            return pixel * cells / pixels;
        }
    };

    Column column;
    std::size_t corner;  ///< the index of the top left cell
    Direction across;
    Direction down;
    MapPixel* pixels;

    [[nodiscard]] MOTE_HOST_DEVICE NoResult run(const IndexRange& range) const {
        for (std::size_t pixel = range.first; pixel < range.end; pixel += range.step)
            pixels[pixel] = tile_at(pixel % across.pixels, pixel / across.pixels);
        return {};
    }

    [[nodiscard]] MOTE_HOST_DEVICE MapPixel tile_at(std::size_t x, std::size_t y) const {
        const std::size_t left = across.first_cell(x);
        const std::size_t right = across.first_cell(x + 1);
        const std::size_t top = down.first_cell(y);
        const std::size_t bottom = down.first_cell(y + 1);
        // Each value is divided before it is added, so that the sum cannot overflow.
        const double weight = 1 / static_cast<double>((right - left) * (bottom - top));
        double sum = 0;
        double finite_share = 0;
        std::size_t first_bad = no_index;
        for (std::size_t row = top; row < bottom; ++row) {
            for (std::size_t cell = left; cell < right; ++cell) {
                const std::size_t index = corner + row * down.stride + cell * across.stride;
                if (const double value = column.real(index); fabs(value) < HUGE_VAL) {
                    sum += value * weight;
                    finite_share += weight;
                } else {
                    first_bad = min_of(first_bad, index);
                }
            }
        }
        return {finite_share > 0 ? sum / finite_share : NAN, first_bad};
    }
};

}  // namespace mote::jobs
