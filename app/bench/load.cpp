#include <fmt/core.h>
#include <malloc.h>

#include <fstream>

#include <mote/io/export.hpp>
#include <mote/io/read_table.hpp>
#include <mote/sim/random.hpp>

#include "bench/resident_memory.hpp"
#include "bench/suites.hpp"
#include "bench/temporary_file.hpp"
#include "common/quantities.hpp"
#include "common/timed_run.hpp"

namespace mote::app {
namespace {

template <class T>
std::string bytes_of(const T& value) {
    return {reinterpret_cast<const char*>(&value), sizeof value};
}

/// Returns the header that makes `count` float4 rows a file of a format that mote does not write.
std::string header_for(const std::string& ending, std::size_t count) {
    if (ending == ".pcd")
        return fmt::format("FIELDS x y z w\nSIZE 4 4 4 4\nTYPE F F F F\nPOINTS {}\nDATA binary\n", count);
    if (ending == ".safetensors") {
        const std::string json =
            fmt::format(R"({{"points":{{"dtype":"F32","shape":[{},4],"data_offsets":[0,{}]}}}})", count,
                        count * sizeof(Vec4));
        return bytes_of(std::uint64_t{json.size()}) + json;
    }
    const auto dark =
        static_cast<std::uint32_t>(count / 9 * 4);  // a Tipsy particle of dark matter is nine floats
    return bytes_of(0.0) + bytes_of(std::array<std::uint32_t, 6>{dark, 3, 0, dark, 0, 0});
}

/// A temporary file of random points.
struct RandomPointFile : TemporaryFile {
    RandomPointFile(std::size_t count, const std::string& ending) : TemporaryFile(ending) {
        std::vector<Vec4> points(ending == ".tipsy" ? count / 9 * 9 : count);
        Random random(1, 1);
        for (Vec4& point : points)
            point = {100 * random.centred(), 100 * random.centred(), 100 * random.centred(),
                     random.uniform()};
        if (ending == ".pcd" || ending == ".safetensors" || ending == ".tipsy") {
            OutputFile file(path, OutputFile::Durability::private_unsynced);
            file.write(header_for(ending, count));
            file.write(points.data(), points.size() * sizeof(Vec4));
            file.commit();
            return;
        }
        const Elements elements{"points", layout_of<Vec4>(),
                                reinterpret_cast<const std::byte*>(points.data()), count};
        JobRunner runner;
        export_rows(runner, elements, {compile_filter("", {elements})}, path);
    }
};

/// Returns the peak growth of this process's resident memory during a load, divided by the bytes loaded.
double peak_over_data(const std::filesystem::path& path) {
    Table table;
    const double growth = peak_growth([&] { table = read_table(path); });
    return growth / static_cast<double>(table.count * table.layout.stride);
}

/// Returns two times in milliseconds: to load the file, and to read its raw bytes into fresh memory.
std::vector<double> time_loads(const std::filesystem::path& path) {
    const auto timed = [](const auto& work) {
        return [work] {
            malloc_trim(0);
            const Stopwatch stopwatch;
            const auto result = work();
            return stopwatch.milliseconds();
        };
    };
    const auto plain_read = [&] {
        GrowingBytes bytes;
        bytes.reserve(std::filesystem::file_size(path));
        std::ifstream(path, std::ios::binary)
            .read(reinterpret_cast<char*>(bytes.data()), static_cast<std::streamsize>(bytes.capacity()));
        return bytes;
    };
    return median_times({timed([&] { return read_table(path); }), timed(plain_read)}, 3);
}

}  // namespace

void bench_load(Bench& bench) {
    for (const std::string ending : {".npy", ".ply", ".pcd", ".safetensors", ".tipsy", ".vtp", ".csv"}) {
        const bool is_text = ending == ".csv";
        const std::size_t count =
            std::max<std::size_t>(bench.count.value_or(is_text ? 5'000'000 : 25'000'000), 100);
        if (count > 100'000'000)
            throw InputError("measure load", "its files would fill a disk; the valid range is 1 to 100M");
        const double tenth_ms = time_loads(RandomPointFile(count / 10, ending).path).front();
        const RandomPointFile point_file(count, ending);
        const std::vector<double> times = time_loads(point_file.path);
        const double megabytes = static_cast<double>(std::filesystem::file_size(point_file.path)) / 1e6;
        bench.add(fmt::format("{} rows, {}", format_count(count), ending),
                  {{"mb_per_s", 1000 * megabytes / times[0]},
                   {"share_of_read", times[1] / times[0]},
                   {"peak_over_data", peak_over_data(point_file.path)},
                   {"time_over_tenth", times[0] / tenth_ms}},
                  is_text ? Goal{"mb_per_s", 150} : Goal{"share_of_read", 0.5});
    }
    bench_trajectory_loads(bench);
}

}  // namespace mote::app
