#include <algorithm>
#include <array>
#include <cmath>

#include <mote/sim/galaxy/bodies.hpp>

namespace mote::galaxy {
namespace {

/// Of the values that are finite; 0 if none is.
template <class ValueOf>
double median_of(std::size_t count, const ValueOf& value_of) {
    std::vector<double> values;
    for (std::size_t i = 0; i < count; ++i) {
        if (const double value = value_of(i); std::isfinite(value)) values.push_back(value);
    }
    if (values.empty()) return 0;
    const auto middle = values.begin() + static_cast<std::ptrdiff_t>(values.size() / 2);
    std::ranges::nth_element(values, middle);
    return *middle;
}

double power_of_two_near(double value) {
    return std::isnormal(value) ? std::exp2(std::round(std::log2(value))) : 1;
}

}  // namespace

void Bodies::centre() {
    const auto mean = [&](const auto& vectors) {
        std::array<double, 4> sum{};
        for (std::size_t i = 0; i < vectors.size(); ++i) {
            const double mass = traits[i].mass;
            sum = {sum[0] + mass * vectors[i].x, sum[1] + mass * vectors[i].y, sum[2] + mass * vectors[i].z,
                   sum[3] + mass};
        }
        return Vec3{static_cast<float>(sum[0] / sum[3]), static_cast<float>(sum[1] / sum[3]),
                    static_cast<float>(sum[2] / sum[3])};
    };
    const Vec3 place = mean(positions);
    const Vec3 drift = mean(velocities);
    for (Vec4& point : positions) point = with_w(xyz(point) - place, point.w);
    for (Vec3& velocity : velocities) velocity = velocity - drift;
}

Units Bodies::units() const {
    const auto middle = [&](float Vec4::* axis) {
        return median_of(positions.size(), [&](std::size_t i) { return positions[i].*axis; });
    };
    const std::array centre{middle(&Vec4::x), middle(&Vec4::y), middle(&Vec4::z)};
    const double size = median_of(positions.size(), [&](std::size_t i) {
        const Vec4& point = positions[i];
        const double distance = std::hypot(point.x - centre[0], point.y - centre[1], point.z - centre[2]);
        return distance > 0 ? distance : NAN;
    });
    double mass = 0;
    for (const Traits& own : traits) mass += std::isfinite(own.mass) ? std::abs(own.mass) : 0;
    return {power_of_two_near(size), power_of_two_near(mass)};
}

Bodies figure_eight() {
    constexpr Vec3 place{0.97000436F, -0.24308753F, 0};
    constexpr Vec3 velocity{-0.93240737F, -0.86473146F, 0};
    Bodies bodies;
    bodies.add(place, velocity * -0.5F, {1, 0}, 0.1F);
    bodies.add(place * -1, velocity * -0.5F, {1, 0}, 0.75F);
    bodies.add({}, velocity, {1, 0}, 1);
    return bodies;
}

}  // namespace mote::galaxy
