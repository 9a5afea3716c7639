#pragma once

// The jobs that turn a buffer's rows into points that can be drawn, and that look at those points. A column
// that does not exist counts as all zeros, or as a condition that always holds.

#include <mote/inspect/colour_map.hpp>
#include <mote/inspect/jobs.hpp>

namespace mote::jobs {

using Coordinates = FixedArray<double, 3>;

MOTE_HOST_DEVICE inline bool holds(const Column& condition, std::size_t index) {
    return !condition.exists() || condition.real(index) != 0;
}

/// Three columns that form a vector.
struct VectorColumns {
    FixedArray<Column, 3> axes;

    [[nodiscard]] MOTE_HOST_DEVICE Coordinates at(std::size_t index) const {
        Coordinates vector{};
        MOTE_UNROLL
        for (int axis = 0; axis < 3; ++axis) vector[axis] = axes[axis].exists() ? axes[axis].real(index) : 0;
        return vector;
    }
    [[nodiscard]] VectorColumns from(std::size_t index) const {
        return {{{axes[0].from(index), axes[1].from(index), axes[2].from(index)}}};
    }
};

MOTE_HOST_DEVICE inline bool are_finite(const Coordinates& vector) {
    return fabs(vector[0]) < HUGE_VAL && fabs(vector[1]) < HUGE_VAL && fabs(vector[2]) < HUGE_VAL;
}

/// The number of points, and the least and the greatest of their coordinates.
struct PositionSurvey {
    std::size_t count = 0;
    Coordinates low{{HUGE_VAL, HUGE_VAL, HUGE_VAL}};
    Coordinates high{{-HUGE_VAL, -HUGE_VAL, -HUGE_VAL}};

    MOTE_HOST_DEVICE void merge(const PositionSurvey& other) {
        count += other.count;
        for (int axis = 0; axis < 3; ++axis) {
            low[axis] = min_of(low[axis], other.low[axis]);
            high[axis] = max_of(high[axis], other.high[axis]);
        }
    }
};

/// A job that surveys the finite positions that pass a filter, and copies some of them as a sample.
struct SurveyPositions {
    VectorColumns position;
    Column filter;
    std::size_t first_row;  ///< the row of the buffer that index 0 stands for
    std::size_t rows_per_sample;
    Coordinates* samples;  ///< a row that is left out gets NaN as its x

    [[nodiscard]] MOTE_HOST_DEVICE PositionSurvey run(const IndexRange& range) const {
        PositionSurvey survey;
        for (std::size_t index = range.first; index < range.end; index += range.step) {
            Coordinates point = position.at(index);
            if (are_finite(point) && holds(filter, index)) {
                survey.merge({1, point, point});
            } else {
                point[0] = NAN;
            }
            if (const std::size_t row = first_row + index; row % rows_per_sample == 0)
                samples[row / rows_per_sample] = point;
        }
        return survey;
    }
};

/// The range of some finite values, and the values themselves if there are only a few distinct ones.
struct ValueSurvey {
    double least = HUGE_VAL;
    double greatest = -HUGE_VAL;
    double least_positive = HUGE_VAL;
    int distinct_count = 0;  ///< if it exceeds `max_categories`, `distinct` is incomplete
    FixedArray<double, max_categories> distinct{};

    [[nodiscard]] MOTE_HOST_DEVICE bool has_few_values() const { return distinct_count <= max_categories; }

    MOTE_HOST_DEVICE void add(double value) {
        least = min_of(value, least);
        greatest = max_of(value, greatest);
        if (value > 0) least_positive = min_of(value, least_positive);
        if (!has_few_values()) return;
        for (int i = 0; i < distinct_count; ++i) {
            if (distinct[i] == value) return;
        }
        if (distinct_count < max_categories) distinct[distinct_count] = value;
        ++distinct_count;
    }

    MOTE_HOST_DEVICE void merge(const ValueSurvey& other) {
        least = min_of(other.least, least);
        greatest = max_of(other.greatest, greatest);
        least_positive = min_of(other.least_positive, least_positive);
        if (!other.has_few_values()) distinct_count = other.distinct_count;
        for (int i = 0; has_few_values() && i < other.distinct_count; ++i) add(other.distinct[i]);
    }
};

/// A job that surveys the finite values of the rows that pass a filter.
struct SurveyValues {
    Column values;
    Column filter;

    [[nodiscard]] MOTE_HOST_DEVICE ValueSurvey run(const IndexRange& range) const {
        ValueSurvey survey;
        for (std::size_t index = range.first; index < range.end; index += range.step) {
            if (const double value = values.real(index); fabs(value) < HUGE_VAL && holds(filter, index))
                survey.add(value);
        }
        return survey;
    }
};

/// How many points were kept for drawing, and how many were left out because their position is not finite.
struct PaintTotals {
    std::size_t kept = 0;
    std::size_t not_finite = 0;
    // Of the kept points, these count those whose value for the colour is not finite, or is beyond the range.
    std::size_t without_value = 0;
    std::size_t beyond_range = 0;

    MOTE_HOST_DEVICE void merge(const PaintTotals& other) {
        kept += other.kept;
        not_finite += other.not_finite;
        without_value += other.without_value;
        beyond_range += other.beyond_range;
    }
};

/// A job that makes the float4 points that the renderers take. It centres and scales the positions in double
/// precision, so that points far from the origin keep their detail. A point that is left out becomes NaN.
struct PaintPoints {
    /// Says where a point's colour comes from.
    enum class Colouring : std::uint8_t {
        plain,     ///< `map.stops[0]`
        mapped,    ///< `map` applied to `value`
        channels,  ///< red, green and blue fields
        unchanged  ///< the fourth component is `value` itself, and the renderer's palette colours it
    };

    VectorColumns position;
    Coordinates origin;
    double reach;  ///< this distance from the origin becomes 1
    FixedArray<Column, 2> filters;
    Coordinates clip_low;  ///< points outside this box are left out
    Coordinates clip_high;

    Colouring colouring;
    Column value;
    ColourMap map;
    VectorColumns channels;
    double channel_offset;  ///< a channel's share of full brightness is `offset + factor * value`
    double channel_factor;

    Column radius;
    double largest_radius;
    Vec4* points;

    [[nodiscard]] MOTE_HOST_DEVICE PaintTotals run(const IndexRange& range) const {
        const Factors factors{1 / reach, map.placing()};
        PaintTotals totals;
        for (std::size_t index = range.first; index < range.end; index += range.step)
            points[index] = painted(index, factors, totals);
        return totals;
    }

private:
    /// What is worked out once for all points, since divisions and logarithms of doubles are slow.
    struct Factors {
        double inverse_reach;
        ColourMap::Placing placing;
    };

    /// Returns one point as it is drawn, and counts it in `totals`.
    MOTE_HOST_DEVICE Vec4 painted(std::size_t index, const Factors& factors, PaintTotals& totals) const {
        const Coordinates point = position.at(index);
        const double number = value.exists() ? value.real(index) : 0;
        const Vec4 left_out{NAN, NAN, NAN, 0};
        if (!holds(filters[0], index) || !holds(filters[1], index)) return left_out;
        if (!are_finite(point)) {
            ++totals.not_finite;
            return left_out;
        }
        if (is_clipped(point)) return left_out;
        ++totals.kept;
        if (colouring == Colouring::mapped) {
            const bool is_number = fabs(number) < HUGE_VAL;
            totals.without_value += is_number ? 0 : 1;
            totals.beyond_range += is_number && (number < map.low || number > map.high) ? 1 : 0;
        }
        const auto scaled = [&](int axis) {
            return static_cast<float>((point[axis] - origin[axis]) * factors.inverse_reach);
        };
        return {scaled(0), scaled(1), scaled(2), fourth_component(index, number, factors.placing)};
    }

    [[nodiscard]] MOTE_HOST_DEVICE bool is_clipped(const Coordinates& point) const {
        for (int axis = 0; axis < 3; ++axis) {
            if (point[axis] < clip_low[axis] || point[axis] > clip_high[axis]) return true;
        }
        return false;
    }

    /// Returns the square root of each channel of a point's colour.
    [[nodiscard]] MOTE_HOST_DEVICE Vec3 colour_roots(std::size_t index, double number,
                                                     const ColourMap::Placing& placing) const {
        if (colouring == Colouring::channels) {
            const Coordinates stored = channels.at(index);
            const auto share = [&](int i) {
                return static_cast<float>(channel_offset + channel_factor * stored[i]);
            };
            return {share(0), share(1), share(2)};
        }
        const Vec3 light = colouring == Colouring::plain ? map.stops[0] : map.of(number, placing);
        return {sqrtf(light.x), sqrtf(light.y), sqrtf(light.z)};
    }

    [[nodiscard]] MOTE_HOST_DEVICE float fourth_component(std::size_t index, double number,
                                                          const ColourMap::Placing& placing) const {
        if (colouring == Colouring::unchanged) return static_cast<float>(number);
        const Vec3 roots = colour_roots(index, number, placing);
        if (!radius.exists()) return point_packing::colour(roots);
        return point_packing::colour_and_radius(roots,
                                                static_cast<float>(radius.real(index) / largest_radius));
    }
};

/// A job that counts the drawn points that a camera sees.
struct CountInView {
    const Vec4* points;
    FixedArray<Vec4, 4> rows;  ///< of the camera's view-projection matrix

    [[nodiscard]] MOTE_HOST_DEVICE MatchCount run(const IndexRange& range) const {
        MatchCount tally;
        for (std::size_t index = range.first; index < range.end; index += range.step) {
            const Vec3 point = xyz(points[index]);
            const auto clip = [&](int row) { return dot(xyz(rows[row]), point) + rows[row].w; };
            const float w = clip(3);
            if (is_finite(point) && fabsf(clip(0)) <= w && fabsf(clip(1)) <= w && fabsf(clip(2)) <= w)
                tally.merge({1, index});
        }
        return tally;
    }
};

/// The bits of a voxel's key that hold a row. The bits above them say how near it is to the voxel's centre.
inline constexpr int row_bits = 44;
using VoxelKey = unsigned long long;

/// A job that thins points out: in each voxel of a grid, it chooses the one nearest to the centre.
struct ChooseArrows {
    const Vec4* points;
    Vec3 corner;
    float voxel_size;
    FixedArray<int, 3> sides;
    VoxelKey* keys;  ///< one for each voxel; 0 while it is empty

    [[nodiscard]] MOTE_HOST_DEVICE NoResult run(const IndexRange& range) const {
        for (std::size_t index = range.first; index < range.end; index += range.step) {
            const Vec3 place = (xyz(points[index]) - corner) * (1 / voxel_size);
            if (!is_finite(place)) continue;
            const auto cell = [&](float x, int axis) {
                return floorf(min_of(max_of(x, 0.0F), static_cast<float>(sides[axis] - 1)));
            };
            const Vec3 voxel{cell(place.x, 0), cell(place.y, 1), cell(place.z, 2)};
            const float nearness = 1 / (1 + length(place - voxel - Vec3{0.5F, 0.5F, 0.5F}));
            const int at = (static_cast<int>(voxel.z) * sides[1] + static_cast<int>(voxel.y)) * sides[0] +
                           static_cast<int>(voxel.x);
            atomic_max(keys + at, ((static_cast<VoxelKey>(nearness * 0x1p19F) + 1) << row_bits) | index);
        }
        return {};
    }
};

/// A vector at a drawn point.
struct Arrow {
    Vec3 tail{NAN, NAN, NAN};
    Coordinates vector{};
};

/// A job that fetches the arrow of each chosen row from `first_row` to `end_row`; its indices are voxels.
struct GatherArrows {
    const VoxelKey* keys;
    const Vec4* points;
    VectorColumns vector;  ///< it begins at `first_row`
    std::size_t first_row;
    std::size_t end_row;
    Arrow* arrows;

    [[nodiscard]] MOTE_HOST_DEVICE NoResult run(const IndexRange& range) const {
        for (std::size_t voxel = range.first; voxel < range.end; voxel += range.step) {
            const std::size_t row = keys[voxel] & ((VoxelKey{1} << row_bits) - 1);
            if (keys[voxel] != 0 && row >= first_row && row < end_row)
                arrows[voxel] = {xyz(points[row]), vector.at(row - first_row)};
        }
        return {};
    }
};

/// A job that picks the particle under the mouse: the first sphere that the ray hits. If it hits none, the
/// result is the point at the smallest angle to the ray, provided that the angle's tangent is below
/// `tangent`.
struct Pick {
    const Vec4* points;
    Vec3 origin;
    Vec3 direction;
    float largest_radius;
    bool has_radii;  ///< whether each point's fourth component holds its share of that radius
    float tangent;

    [[nodiscard]] MOTE_HOST_DEVICE ArgMax run(const IndexRange& range) const {
        ArgMax best;
        for (std::size_t index = range.first; index < range.end; index += range.step) {
            const Vec4 point = points[index];
            const float radius = largest_radius * (has_radii ? point_packing::radius_share_in(point.w) : 1);
            const Vec3 offset = xyz(point) - origin;
            const float along = dot(offset, direction);
            const float off_axis = length(offset - direction * along);
            // Hits score above zero and near misses do not, so any hit wins.
            if (along > radius && off_axis < radius) {
                best.merge({1 / (along - sqrtf(radius * radius - off_axis * off_axis)), index});
            } else if (along > 0 && off_axis < tangent * along) {
                best.merge({-off_axis / along, index});
            }
        }
        return best;
    }
};

}  // namespace mote::jobs
