// This file is compiled without the vectoriser, so that the plain loop below stays scalar.
#include <omp.h>

#include <cmath>

#include <mote/sim/galaxy/bodies.hpp>

#include "bench/suites.hpp"
#include "common/headless.hpp"
#include "common/quantities.hpp"
#include "common/timed_run.hpp"

namespace mote::app {
namespace {

void pull_plainly(const galaxy::Bodies& bodies, float softening, std::vector<Vec3>& accelerations) {
    for (std::size_t i = 0; i < accelerations.size(); ++i) {
        Vec3 sum{};
        for (std::size_t j = 0; j < accelerations.size(); ++j) {
            const Vec3 apart = xyz(bodies.positions[j]) - xyz(bodies.positions[i]);
            const float near = 1 / std::sqrt(dot(apart, apart) + (softening * softening));
            sum = sum + apart * (bodies.traits[j].mass * near * near * near);
        }
        accelerations[i] = sum;
    }
}

struct OneThread {
    int before = omp_get_max_threads();

    OneThread() { omp_set_num_threads(1); }
    OneThread(const OneThread&) = delete;
    OneThread& operator=(const OneThread&) = delete;
    ~OneThread() { omp_set_num_threads(before); }
};

}  // namespace

void bench_simd(Bench& bench) {
    const std::size_t count = bench.count.value_or(4096);
    if (count > 100'000)
        throw InputError("measure simd", "the plain loop would take minutes; the valid range is 1 to 100k");
    const Headless headless({.opengl = false, .cuda = false});
    const SceneType& type = scene_type("galaxy");
    Parameters parameters = type.parameters;
    parameters.assign("solver=direct");
    Viewer viewer(headless.machine(), SceneRequest{&type, {count, 1, parameters}}, {Mode::cpu, false});
    const galaxy::Bodies bodies = galaxy::colliding_discs(count, 1);
    std::vector<Vec3> accelerations(count);

    const OneThread one_thread;
    const auto plain = [&] {
        const Stopwatch stopwatch;
        pull_plainly(bodies, type.parameters["softening"], accelerations);
        return stopwatch.milliseconds();
    };
    const auto times = median_times({[&] { return time_steps(viewer, 1, {}); }, plain}, 9);
    bench.add("galaxy, " + format_count(count) + " on one thread",
              {{"mote_ms", times[0]}, {"scalar_ms", times[1]}, {"speed_up", times[1] / times[0]}},
              Goal{"speed_up", 4});
}

}  // namespace mote::app
