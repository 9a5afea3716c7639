#include <sys/resource.h>

#include <csignal>
#include <random>

#include <mote/io/export.hpp>
#include <mote/io/recording.hpp>

#include "inspect/specimen.hpp"
#include "support/tables.hpp"

namespace mote::test {
namespace {

namespace fs = std::filesystem;

class Writing : public OnEachProcessor {
protected:
    [[nodiscard]] std::size_t files_in(const char* folder) const {
        return static_cast<std::size_t>(
            std::distance(fs::directory_iterator(scratch / folder), fs::directory_iterator()));
    }

    Scratch scratch;
};
ON_EACH_PROCESSOR(Writing);

TEST_P(Writing, RandomRowsComeBackFromEveryFormat) {
    std::mt19937 engine(3);
    std::vector<std::array<std::uint8_t, 35>> rows(3001);
    for (auto& row : rows) std::ranges::generate(row, [&] { return static_cast<std::uint8_t>(engine()); });
    Specimen specimen(rows, "x:f32,pad:u8[3],y:f64,z:i8,a:u16,h:f16,b:bf16,c:i32,d:u32,pad:u8[5]", memory());
    const char* filter = "isfinite(*) && z > 0";
    std::vector<std::size_t> chosen = specimen.passing(filter);
    std::erase_if(chosen, [](std::size_t index) { return index < 100; });
    chosen.resize(500);

    for (const char* name : {"rows.npy", "rows.PLY", "rows.csv"}) {
        EXPECT_EQ(export_rows(specimen.runner, specimen.elements,
                              {compile_filter(filter, {specimen.elements}), 100, 500}, scratch / name),
                  500U);
        const Table table = read_table(scratch / name);
        ASSERT_EQ(names_of(table), "x y z a h b c d");
        const std::vector<double> values = values_of(table);
        ASSERT_EQ(values.size(), 500U * 8);
        for (std::size_t i = 0; i < values.size(); ++i) {
            const Field& field = specimen.elements.layout.fields[i % 8];
            const bool is_narrow = detail::is_real(field.type) && field.type != Scalar::f64;
            ASSERT_EQ(
                is_narrow ? static_cast<float>(values[i]) : values[i],
                detail::load_real(field, reinterpret_cast<const std::byte*>(rows[chosen[i / 8]].data())))
                << name << ' ' << i;
        }
    }
}

TEST_P(Writing, NamesStayTextAndLargeIntegersWhole) {
    Specimen specimen(std::vector<std::array<std::uint64_t, 2>>{{~0ULL, 1}}, "u64,u64", memory());
    specimen.elements.layout.fields[0].name = "=1+1";
    specimen.elements.layout.fields[1].name = "it's \"µ\", \\";
    const RowSelection all{compile_filter("", {specimen.elements})};
    export_rows(specimen.runner, specimen.elements, all, scratch / "a.csv");
    EXPECT_EQ(read_file(scratch / "a.csv"), "'=1+1,\"it's \"\"µ\"\", \\\"\n18446744073709551615,1\n");
    export_rows(specimen.runner, specimen.elements, all, scratch / "a.npy");
    EXPECT_EQ(names_of(read_table(scratch / "a.npy")), "=1+1 it's \"µ\", \\");
    EXPECT_REFUSED(export_rows(specimen.runner, specimen.elements, all, scratch / "a.ply"), InputError,
                   "no 64-bit integers");
    EXPECT_REFUSED(export_rows(specimen.runner, specimen.elements, all, scratch / "a.xls"), InputError,
                   ".npy, .csv, .ply or .vtp");
    EXPECT_EQ(files_in("."), 2U);
}

TEST_P(Writing, ARecordingKeepsItsStepsAndTheirRealTypes) {
    Specimen specimen(std::vector<std::uint16_t>{0x3f80, 0xc000}, "bf16", memory());
    const Recording::Run run{"flow", 2, 1};
    for (const std::uint64_t step : {5U, 9U, 5U})
        Recording::open_for(scratch / "r", run).save(specimen.runner, step, {"a=1"}, {specimen.elements}, {});
    const Recording recording = Recording::open(scratch / "r");
    EXPECT_EQ(recording.step().number, 5U);
    EXPECT_EQ(values_of(recording.read(recording.step(9))), (std::vector<double>{1, -2}));
    EXPECT_EQ(read_table(scratch / "r/rows-000009.npy").layout.fields.front().type, Scalar::bf16);
    EXPECT_EQ(files_in("r"), 3U);
    EXPECT_REFUSED(recording.step(6), InputError, "it has 5, 9");
    EXPECT_REFUSED(Recording::open_for(scratch / "r", {"flow", 3, 1}), InputError, "another run");

    const std::string manifest = read_file(scratch / "r/manifest.json");
    const auto open_with = [&](std::string_view from, std::string_view to) {
        static_cast<void>(scratch.write("r/manifest.json",
                                        std::string(manifest).replace(manifest.find(from), from.size(), to)));
        return Recording::open(scratch / "r");
    };
    EXPECT_REFUSED(open_with("\"version\": 1", "\"version\": 2"), InputError, "has version 2");
    EXPECT_REFUSED(open_with("rows-", "../rows-"), InputError, "in its folder");
    EXPECT_REFUSED(open_with("\"steps\"", "steps"), InputError, "at line");
}

TEST_P(Writing, AFullDiskLeavesTheEarlierSaveWhole) {
    Specimen small(std::vector<float>{1, 2}, "f32", memory());
    const Specimen large(std::vector<float>(100'000), "f32", memory());
    Recording recording = Recording::open_for(scratch / "r", {"flow", 2, 1});
    recording.save(small.runner, 7, {}, {small.elements}, {});

    rlimit before{};
    getrlimit(RLIMIT_FSIZE, &before);
    const rlimit tight{50'000, before.rlim_max};
    const auto handler = std::signal(SIGXFSZ, SIG_IGN);
    setrlimit(RLIMIT_FSIZE, &tight);
    const auto outcome = throws<Error>(
        [&] { recording.save(small.runner, 7, {}, {small.elements, large.elements}, {}); }, "too large");
    setrlimit(RLIMIT_FSIZE, &before);
    std::signal(SIGXFSZ, handler);

    EXPECT_TRUE(outcome);
    const Recording reopened = Recording::open(scratch / "r");
    EXPECT_EQ(values_of(reopened.read(reopened.step())), (std::vector<double>{1, 2}));
    EXPECT_EQ(files_in("r"), 2U);
}

}  // namespace
}  // namespace mote::test
