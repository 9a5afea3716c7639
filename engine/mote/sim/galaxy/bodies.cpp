// Utilities for the galaxy scene's first state: centring, units, reading a file, and the figure-eight orbit.
#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>

#include <mote/sim/galaxy/bodies.hpp>
#include <mote/sim/random.hpp>

namespace mote::galaxy {
namespace {

/// Returns the median of the finite values, or 0 if there are none. Of many millions, it takes a sample.
template <class ValueOf>
double median_of(std::size_t count, const ValueOf& value_of) {
    std::vector<double> values;
    for (std::size_t i = 0; i < count; i += (count >> 21) + 1) {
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
    for (const BodyProperties& own : traits) mass += std::isfinite(own.mass) ? std::abs(own.mass) : 0;
    return {power_of_two_near(size),
            power_of_two_near(mass),
            {static_cast<float>(centre[0]), static_cast<float>(centre[1]), static_cast<float>(centre[2])}};
}

Bodies bodies_in(const Table& table) {
    require_points(table);
    const auto narrowed = [](const std::array<double, 3>& v) {
        return Vec3{static_cast<float>(v[0]), static_cast<float>(v[1]), static_cast<float>(v[2])};
    };
    std::array<double, 3> origin{};
    const std::array<double, 3> first = table.vector_at(table.position, 0);
    const std::array<double, 3> last = table.vector_at(table.position, table.count - 1);
    // A system that lies far from the origin is moved there, because floats would otherwise round away the
    // distances between its bodies.
    const bool is_remote = std::hypot(first[0], first[1], first[2]) >
                           1000 * std::hypot(first[0] - last[0], first[1] - last[1], first[2] - last[2]);
    if (is_remote) origin = first;

    Bodies bodies;
    for (std::size_t row = 0; row < table.count; ++row) {
        const auto [x, y, z] = table.vector_at(table.position, row);
        const auto mass = static_cast<float>(table.mass ? detail::load_real(*table.mass, table.row(row))
                                                        : 1 / static_cast<double>(table.count));
        const Vec3 velocity = narrowed(table.vector_at(table.velocity, row));
        if (!is_finite(mass) || mass < 0 || !is_finite(velocity))
            throw InputError(
                "start from " + table.name,
                fmt::format("row {} has a negative mass, or a mass or velocity that is not finite", row));
        bodies.add(narrowed({x - origin[0], y - origin[1], z - origin[2]}), velocity, {mass, 0},
                   Random(1, static_cast<std::uint32_t>(row)).uniform());
    }
    const auto note = [&](const char* words) {
        bodies.remark += (bodies.remark.empty() ? table.name + ": " : "; ") + words;
    };
    if (table.velocity.empty()) note("it has no velocities, so the bodies start at rest");
    if (!table.mass) note("it has no masses, so the bodies share a mass of 1");
    if (is_remote) note("it lies far from the origin, so its first body was moved there");
    return bodies;
}

// Three equal masses follow each other around a figure of eight. The orbit was found by
// Moore, "Braids in Classical Dynamics", Physical Review Letters, 1993.
// The proof that it exists, and these initial conditions, are in
// Chenciner and Montgomery, "A Remarkable Periodic Solution of the Three-Body Problem in the Case of Equal
// Masses", Annals of Mathematics, 2000.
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
