#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>

#include <mote/core/detail/host_memory.hpp>
#include <mote/io/table.hpp>
#include <mote/sim/flow/fields.hpp>
#include <mote/sim/flow/start_points.hpp>
#include <mote/sim/scene.hpp>

namespace mote::flow {
namespace {

constexpr double furthest_kept = 100;
constexpr double fitted_half_size = 20;

using Point = std::array<double, 3>;

}  // namespace

StartPoints read_start_points(const Table& table) {
    require_points(table);
    const std::size_t count = table.count;
    const auto row_at = [&](std::size_t row) { return table.vector_at(table.position, row); };

    Point low = row_at(0);
    Point high = low;
    for (std::size_t row = 0; row < count; ++row) {
        const Point point = row_at(row);
        for (std::size_t axis = 0; axis < 3; ++axis) {
            low[axis] = std::min(low[axis], point[axis]);
            high[axis] = std::max(high[axis], point[axis]);
        }
    }

    StartPoints result;
    Point origin{};
    double scale = 1;
    double lift = 0;
    if (std::max(-std::ranges::min(low), std::ranges::max(high)) > furthest_kept) {
        double half_size = 0;
        for (std::size_t axis = 0; axis < 3; ++axis) {
            origin[axis] = (low[axis] / 2) + (high[axis] / 2);
            half_size = std::max(half_size, high[axis] - origin[axis]);
        }
        scale = half_size > fitted_half_size ? fitted_half_size / half_size : 1;
        lift = centre_height;
        result.remark = fmt::format(
            "{} reaches beyond ±{}, so its centre ({:.9g}, {:.9g}, {:.9g}) was moved to (0, 0, {}) and it "
            "was scaled by {:.6g}",
            table.name, furthest_kept, origin[0], origin[1], origin[2], lift, scale);
    }
    const auto place = [&](const Point& point) {
        return Vec3{static_cast<float>((point[0] - origin[0]) * scale),
                    static_cast<float>((point[1] - origin[1]) * scale),
                    static_cast<float>(((point[2] - origin[2]) * scale) + lift)};
    };
    result.low = place(low);
    result.high = place(high);
    detail::require_host_room(count * sizeof(Vec4), {});
    result.points.reserve(count);
    for (std::size_t row = 0; row < count; ++row) result.points.push_back(with_w(place(row_at(row)), 0));
    return result;
}

}  // namespace mote::flow
