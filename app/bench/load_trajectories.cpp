// Measures the reading of text trajectories, for the suite `load`.
#include <fmt/ranges.h>

#include <mote/io/series.hpp>
#include <mote/sim/random.hpp>

#include "bench/resident_memory.hpp"
#include "bench/suites.hpp"
#include "bench/temporary_file.hpp"
#include "common/quantities.hpp"

namespace mote::app {
namespace {

/// Writes atoms with an id, a type, a position and a velocity, with the digits that LAMMPS or ASE writes.
void write_atoms(const std::filesystem::path& path, bool is_lammps, std::size_t count, std::size_t frames) {
    Random random(1, 1);
    std::string rows;
    for (std::size_t atom = 0; atom < count; ++atom) {
        std::array<double, 6> values{};
        for (std::size_t i = 0; i < values.size(); ++i)
            values.at(i) = i < 3 ? 100 * random.uniform() : random.centred();
        rows += is_lammps
                    ? fmt::format("{} {} {:g}\n", atom + 1, 1 + (atom % 2), fmt::join(values, " "))
                    : fmt::format("{:2} {:16.8f}\n", atom % 2 == 0 ? "Na" : "Cl", fmt::join(values, " "));
    }
    OutputFile file(path, OutputFile::Durability::private_unsynced);
    for (std::size_t frame = 0; frame < frames; ++frame) {
        file.write(
            is_lammps
                ? fmt::format("ITEM: TIMESTEP\n{}\nITEM: NUMBER OF ATOMS\n{}\nITEM: BOX BOUNDS pp pp pp\n"
                              "0 100\n0 100\n0 100\nITEM: ATOMS id type x y z vx vy vz\n",
                              100 * frame, count)
                : fmt::format("{}\nProperties=species:S:1:pos:R:3:velo:R:3 step={}\n", count, 100 * frame));
        file.write(rows);
    }
    file.commit();
}

template <class Work>
std::function<double()> timing(Work work) {
    return [work] {
        const Stopwatch stopwatch;
        work();
        return stopwatch.milliseconds();
    };
}

void read_every_frame(const std::filesystem::path& path) {
    const Series series = Series::scan(path);
    for (const std::uint64_t step : series.steps()) std::ignore = series.read({}, step, {});
}

void measure_trajectory(Bench& bench, bool is_lammps, std::size_t count) {
    constexpr std::size_t frames = 40;
    const char* ending = is_lammps ? ".dump" : ".xyz";
    const TemporaryFile tenth(ending);
    write_atoms(tenth.path, is_lammps, count, frames / 10);
    const TemporaryFile whole(ending);
    write_atoms(whole.path, is_lammps, count, frames);

    const auto first_frame_of = [](const std::filesystem::path& path) {
        return timing([&path] { std::ignore = Series::scan(path, {.index_bytes = 0}).read({}, {}, {}); });
    };
    const Series indexed = Series::scan(whole.path);
    const auto frame = [&](std::int64_t number) {
        return timing(
            [&indexed, number] { std::ignore = indexed.read({}, indexed.step_of_frame(number), {}); });
    };
    const std::vector<double> times =
        median_times({first_frame_of(whole.path), first_frame_of(tenth.path), frame(0), frame(-1),
                      timing([&] { std::ignore = Series::scan(whole.path); }),
                      timing([&] { read_every_frame(whole.path); })},
                     3);
    const double kilobytes = static_cast<double>(std::filesystem::file_size(whole.path)) / 1e3;
    const auto frame_bytes = static_cast<double>(count * indexed.read({}, {}, {}).layout.stride);
    bench.add(fmt::format("{} frames of {}, {}", frames, format_count(count), ending),
              {{"mb_per_s", kilobytes / times[5]},
               {"index_mb_per_s", kilobytes / times[4]},
               {"first_frame_ms", times[0]},
               {"first_over_tenth", times[0] / times[1]},
               {"last_over_first", times[3] / times[2]},
               {"peak_in_frames", peak_growth([&] { read_every_frame(whole.path); }) / frame_bytes}},
              Goal{"mb_per_s", 150});
}

}  // namespace

void bench_trajectory_loads(Bench& bench) {
    const std::size_t count = std::clamp<std::size_t>(bench.count.value_or(5'000'000) / 50, 10, 1'000'000);
    for (const bool is_lammps : {true, false}) measure_trajectory(bench, is_lammps, count);
}

}  // namespace mote::app
