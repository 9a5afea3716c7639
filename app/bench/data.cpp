#include <fmt/core.h>

#include <mote/inspect/layout_text.hpp>
#include <mote/io/export.hpp>
#include <mote/io/output_file.hpp>
#include <mote/render/canvas.hpp>
#include <mote/sim/random.hpp>
#include <mote/viewer/playback.hpp>

#include "bench/resident_memory.hpp"
#include "bench/suites.hpp"
#include "common/headless.hpp"
#include "common/quantities.hpp"

namespace mote::app {
namespace {

constexpr Extent full_hd{1920, 1080};

/// Returns points that fill a cube in random order. A fourth field, if `layout` has one, is from 0.5 to 1.5.
Table random_points(std::size_t count, const char* layout, std::uint32_t seed = 1) {
    Table table{.name = "points", .layout = parse_layout(layout).layout, .count = count};
    const std::size_t width = table.layout.fields.size();
    table.position = {table.layout.fields.begin(), table.layout.fields.begin() + 3};
    table.bytes.reserve(count * table.layout.stride);
    auto* values = reinterpret_cast<float*>(table.bytes.data());
    Random random(seed, 1);
    for (std::size_t i = 0; i < count * width; ++i)
        values[i] = i % width < 3 ? random.centred() : 0.5F + random.uniform();
    return table;
}

/// Returns the bytes that are in use where the viewer keeps its data.
double bytes_in_use(const Machine& machine) {
    return machine.device ? -static_cast<double>(device_memory_use().free_bytes) : status_bytes("VmRSS:");
}

void change_set(Viewer& viewer, const std::function<void(SetSettings&)>& change) {
    DataView view = viewer.display.view();
    change(view.sets.begin()->second);
    viewer.display.set_view(view);
}

Viewer open(const Machine& machine, const LoadRequest& request) {
    return {machine, request, {machine.best_mode(true)}, {.mode_was_named = false}};
}

/// Returns the frames a second while the camera orbits, as the median of five rounds.
double orbiting_rate(Viewer& viewer, const Target& target) {
    const auto orbit = [&] {
        viewer.display.camera().orbit(0.01F, 0);
        viewer.frame(0, target);
    };
    return 1000 / median_times({[&] { return time_frames(viewer, 20, orbit); }}, 5).front();
}

void measure_points(Bench& bench, const Machine& machine, std::size_t count, const Target& target) {
    const SourceRequest request = SourceRequest::of_table(random_points(count, "x:f32,y:f32,z:f32"));
    const double before = bytes_in_use(machine);
    Viewer viewer = open(machine, request);
    change_set(viewer, [](SetSettings& set) { set.colour.expression = "length(x, y) - z * z"; });
    const double rate = orbiting_rate(viewer, target);
    const double data_bytes = machine.device ? 12 : 0;  // on the CPU, the table was there before
    const double extra = ((bytes_in_use(machine) - before) / static_cast<double>(count)) - data_bytes;
    const double repaint_ms = time_frames(viewer, 5, [&] {
        viewer.display.set_view(viewer.display.view());
        viewer.frame(0, target);
    });
    const std::string name = format_count(count) + " points";
    bench.add(name, {{"frames_per_s", rate}, {"ms_to_recolour", repaint_ms}}, Goal{"frames_per_s", 100});
    bench.add(name + " memory", {{"bytes_per_point", extra}}, Goal{"bytes_per_point", 20, true});
}

void measure_spheres(Bench& bench, const Machine& machine, std::size_t count, const Target& target) {
    Viewer viewer =
        open(machine, SourceRequest::of_table(random_points(count, "x:f32,y:f32,z:f32,size:f32")));
    // The mean radius is 1.5 pixels at the middle of the cube.
    const Camera& camera = viewer.display.camera();
    const double radius =
        1.5 * viewer.display.fit().framing.reach * camera.distance() / camera.focal_length(target.size);
    change_set(viewer, [&](SetSettings& set) {
        set.radius = fmt::format("size * {}", radius);
        set.colour.expression = "size";
    });
    bench.add(format_count(count) + " spheres", {{"frames_per_s", orbiting_rate(viewer, target)}},
              Goal{"frames_per_s", 60});
}

/// A temporary folder of steps, each with other random points.
class RandomSteps {
public:
    RandomSteps(std::size_t count, std::uint32_t steps)
        : folder(unused_path((std::filesystem::temp_directory_path() / "mote-bench").string(), "")) {
        std::filesystem::create_directory(folder);
        JobRunner runner;
        for (std::uint32_t step = 0; step < steps; ++step)
            write_npy(runner, random_points(count, "x:f32,y:f32,z:f32", step).elements(),
                      folder / fmt::format("points_{}.npy", step));
    }
    RandomSteps(const RandomSteps&) = delete;
    RandomSteps& operator=(const RandomSteps&) = delete;
    ~RandomSteps() {
        std::error_code ignored;
        std::filesystem::remove_all(folder, ignored);
    }

    std::filesystem::path folder;
};

void measure_playback(Bench& bench, const Machine& machine, std::size_t count, const Target& target) {
    constexpr std::uint32_t steps = 40;
    const RandomSteps files(count, steps);
    Viewer viewer = open(machine, read_paths({files.folder}));
    change_set(viewer, [](SetSettings& set) { set.colour.expression = "length(x, y, z)"; });
    Playback playback(viewer);
    playback.update();
    playback.folder()->set_steps_per_second(1000);

    // Playing from the last step begins again, with the second one.
    const auto play_through = [&] {
        const Stopwatch stopwatch;
        playback.folder()->set_state(PlayState::playing);
        for (std::uint32_t shown = 0; shown + 1 < steps && playback.folder()->problem().empty();) {
            const std::uint64_t before = viewer.workspace.source().step_number();
            playback.update();
            if (viewer.workspace.source().step_number() == before) continue;
            viewer.frame(0, target);
            ++shown;
        }
        viewer.drain();
        return stopwatch.milliseconds() / (steps - 1);
    };
    const auto all_bytes = [&] {
        return status_bytes("VmRSS:") + (machine.device ? bytes_in_use(machine) : 0);
    };
    play_through();
    play_through();
    const double bytes_before = all_bytes();
    const double rate = 1000 / median_times({play_through}, 5).front();
    const std::string name = format_count(count) + " points a step";
    bench.add(name, {{"steps_per_s", rate}, {"mib_grown", (all_bytes() - bytes_before) / (1 << 20)}},
              Goal{"steps_per_s", 30});
}

}  // namespace

void bench_data(Bench& bench) {
    const Headless headless;
    const Machine& machine = headless.machine();
    // Without a GPU, it runs only at a count that the user gives.
    bench.use(machine, bench.count ? Placement{machine.best_mode(true)} : Placement{Mode::device});
    const GlFramebuffer canvas = make_canvas(full_hd);
    for (const auto& [measure, usual_count] : {std::pair{&measure_points, 100'000'000U},
                                               {&measure_spheres, 10'000'000U},
                                               {&measure_playback, 1'000'000U}}) {
        const std::size_t count = bench.count.value_or(usual_count);
        try {
            measure(bench, machine, count, canvas.target());
        } catch (const AllocationError& error) {
            bench.skip(format_count(count), error.summary());
        }
    }
}

}  // namespace mote::app
