#include <fmt/format.h>
#include <gmock/gmock.h>

#include <mote/io/series.hpp>

#include "io/specimens.hpp"
#include "support/machine.hpp"
#include "support/tables.hpp"

namespace mote::test {
namespace {

using ::testing::ElementsAre;

TEST(Pcd, UnpacksColoursAndSkipsPaddingInEveryEncoding) {
    for (const char* encoding : {"ascii", "binary", "binary_compressed"}) {
        SCOPED_TRACE(encoding);
        const std::string whole = pcd_specimen(encoding);
        const Table table = table_of(whole);
        EXPECT_EQ(positions_of(table), two_points());
        EXPECT_THAT(table.vector_at(table.colour, 0), ElementsAre(255, 0, 0));
        EXPECT_THAT(table.vector_at(table.colour, 1), ElementsAre(0, 0, 255));
        EXPECT_REFUSED(table_of(with_all(with_all(whole, "WIDTH 2", "WIDTH 3"), "POINTS 2", "POINTS 3")),
                       InputError, " 3 ");
        EXPECT_REFUSED(table_of(with_all(whole, "POINTS 2", "POINTS 1")), InputError, "line 9: POINTS is 1");
    }
    EXPECT_REFUSED(table_of(pcd_specimen("ascii") + "0 7 8 9\n"), InputError,
                   "line 13: it is more than the 2 rows");
}

TEST(Tipsy, JoinsTheFamiliesInEitherByteOrder) {
    for (int form = 0; form < 4; ++form) {
        const std::string whole = tipsy_specimen(form % 2 == 1, form >= 2);
        const Table table = table_of(form == 3 ? gzip_of(whole) : whole);
        EXPECT_EQ(names_of(table),
                  "mass x y z vx vy vz density temperature smoothing metals potential formation_time "
                  "softening type");
        EXPECT_THAT(values_of(table), ElementsAre(0.25, 1, 2, 3, 7, 8, 9, 20, 21, 22, 23, 24, 0, 0, 0,  //
                                                  0.75, 4, 5, 6, 7, 8, 9, 0, 0, 0, 30, 33, 31, 32, 2));
        EXPECT_EQ(table.categories.begin()->second->code_of("star"), 2);
        EXPECT_EQ(table.time, 0.5);
        EXPECT_REFUSED(table_of(whole.substr(0, 100)), InputError, "need 124 bytes, and it ends at byte 100");
    }
}

TEST(Gsd, FillsAFramesGapsFromTheFirstFrameOrTheDefaults) {
    const Scratch scratch;
    const Series series = Series::scan(scratch.write("a.gsd", gsd_specimen()));
    ASSERT_THAT(series.steps(), ElementsAre(0, 100, 200));
    EXPECT_THAT(values_of(series.read({}, 0, {})), ElementsAre(1, 2, 3, 1, 0, 0, 0, 4, 5, 6, 0, 0, 0, 0));
    EXPECT_THAT(values_of(series.read({}, 100, {})), ElementsAre(1, 2, 3, 1, 7, 8, 9, 4, 5, 6, 0, 7, 8, 9));
    const Table last = series.read({}, 200, {});
    EXPECT_THAT(values_of(last), ElementsAre(-1, -2, -3, 0, 0, 0, 0));
    EXPECT_EQ(last.categories.begin()->second->code_of("gas"), 1);
    EXPECT_EQ(last.cell, (std::array<double, 12>{-10, -10, -15, 10, 0, 0, 10, 20, 0, 0, 0, 30}));

    const Series cut =
        Series::scan(scratch.write("a.gsd", gsd_specimen().substr(0, gsd_specimen().size() - 1)));
    EXPECT_THAT(cut.steps(), ElementsAre(0, 100));
    EXPECT_THAT(cut.remarks(), ElementsAre(::testing::HasSubstr("cut short")));
}

TEST(Safetensors, HasABufferForEachTensor) {
    const Scratch scratch;
    const std::string whole = safetensors_specimen();
    const Series series = Series::scan(scratch.write("a.safetensors", whole));
    EXPECT_EQ(positions_of(series.read({}, {}, {})), two_points());
    EXPECT_THAT(values_of(series.read("heat", {}, {})), ElementsAre(1, -2.5));
    for (std::size_t size = 0; size < whole.size(); ++size)
        EXPECT_REFUSED(table_of(whole.substr(0, size), "a.safetensors"), InputError, "a.safetensors");
    EXPECT_REFUSED(table_of(with_all(whole, "[2,3]", "[9,3]")), InputError,
                   "the shape of 'pos' needs 108 bytes");
}

TEST(Npz, JoinsCoordinatesAndNeverUnpickles) {
    const Scratch scratch;
    const auto vector = [](float a, float b) { return npy_of("(2,)", std::vector{a, b}); };
    const std::string objects = npy_bytes("{'descr': '|O', 'fortran_order': False, 'shape': ()}", "pickle");
    for (const bool is_compressed : {false, true}) {
        const std::string whole = zip_of({{"heat.npy", vector(7, 8)},
                                          {"z.npy", vector(3, 6)},
                                          {"y.npy", vector(2, 5)},
                                          {"x.npy", vector(1, 4)},
                                          {"notes.npy", objects},
                                          {"time.npy", npy_of("()", std::vector{0.5})}},
                                         is_compressed);
        const Series series = Series::scan(scratch.write("a.npz", whole));
        EXPECT_EQ(positions_of(series.read({}, {}, {})), two_points());
        EXPECT_EQ(series.read({}, {}, {}).time, 0.5);
        EXPECT_THAT(values_of(series.read("heat", {}, {})), ElementsAre(7, 8));
        EXPECT_THAT(series.remarks(),
                    ElementsAre(::testing::HasSubstr("'notes' was left out: it holds pickled")));
        EXPECT_REFUSED(table_of(whole.substr(0, whole.size() / 2)), InputError, "before its directory");
    }
    const std::string stored = zip_of({{"a.npy", vector(7, 8)}}, false);
    EXPECT_REFUSED(table_of(with_all(stored, bytes_of(std::vector{8.0F}), "oops")), InputError, "CRC");
}

TEST(Arrays, HaveFramesAlongAnyAxisInEitherOrder) {
    // The value of point p's component c in frame t is 100t + 10p + c.
    const std::vector<float> c_order{0, 1, 100, 101, 200, 201, 10, 11, 110, 111, 210, 211};
    const std::vector<float> fortran_order{0, 10, 100, 110, 200, 210, 1, 11, 101, 111, 201, 211};
    const std::string fortran =
        npy_bytes("{'descr': '<f4', 'fortran_order': True, 'shape': (2, 3, 2)}", bytes_of(fortran_order));
    const Scratch scratch;
    for (const std::string& bytes :
         {npy_of("(2, 3, 2)", c_order), fortran, gzip_of(fortran), zip_of({{"a.npy", fortran}}, true)}) {
        const auto path = scratch.write("a", bytes);
        const Series series = Series::scan(path, {.time_axis = 1});
        EXPECT_THAT(series.steps(), ElementsAre(0, 1, 2));
        EXPECT_THAT(values_of(series.read({}, 2, {})), ElementsAre(200, 201, 210, 211));
        EXPECT_THAT(values_of(Series::scan(path, {.time_axis = 1, .is_transposed = true}).read({}, 1, {})),
                    ElementsAre(100, 110, 101, 111));
        EXPECT_TRUE(remarks_on(read_table(path), "add --time-axis 0"));
        EXPECT_REFUSED(Series::scan(path, {.time_axis = 3}), InputError, "no such axis");
    }
}

TEST(Arrays, WithoutTheTimeAxisHoldForEveryFrame) {
    const Scratch scratch;
    const std::string whole =
        zip_of({{"mass.npy", npy_of("(2,)", std::vector{7.0, 8.0})},
                {"pos.npy", npy_of("(2, 2, 2)", std::vector<float>{0, 1, 2, 3, 4, 5, 6, 7})},
                {"step.npy", npy_of("(2,)", std::vector{10.0, 20.0})}},
               false);
    const Series series = Series::scan(scratch.write("a.npz", whole), {.time_axis = 0});
    EXPECT_THAT(values_of(series.read({}, 20, {})), ElementsAre(4, 5, 6, 7));
    EXPECT_THAT(values_of(series.read("mass", 20, {})), ElementsAre(7, 8));

    const std::vector<float> six(6);
    const auto mixed = scratch.write("b.npz", zip_of({{"pos.npy", npy_of("(3, 2)", six)},
                                                      {"coarse.npy", npy_of("(1, 3, 2)", six)},
                                                      {"fine.npy", npy_of("(2, 1, 3)", six)}},
                                                     false));
    EXPECT_EQ(Series::scan(mixed, {.time_axis = 0}).steps().size(), 1U);
    EXPECT_EQ(Series::scan(mixed, {.time_axis = 0, .main_buffer = "fine"}).steps().size(), 2U);
}

TEST(Gzip, ReadsSeveralMembersFromAnyOffsetAndNoticesDamage) {
    std::string text;
    for (int step = 0; step < 12000; ++step) text += lammps_frame(step, step);
    const Scratch scratch;
    const std::string whole = gzip_of(text.substr(0, 777)) + gzip_of(text.substr(777));
    const Series series = Series::scan(scratch.write("a.gz", whole));
    ASSERT_EQ(series.steps().size(), 12000U);
    for (const std::uint64_t step : {11999U, 0U, 7000U, 6999U, 5U})
        EXPECT_EQ(column_of(series.read({}, step, {}), "z").at(0), step);

    const Series cut = Series::scan(scratch.write("a.gz", whole.substr(0, whole.size() / 2)));
    EXPECT_THAT(cut.remarks(), ElementsAre(::testing::HasSubstr("gzip data is cut short")));
    std::string table = gzip_of("1 2 3\n4 5 6\n");
    EXPECT_REFUSED(table_of(table.substr(0, table.size() - 9)), InputError, "cut short");
    table[table.size() - 5] ^= 1;
    EXPECT_REFUSED(table_of(table), InputError, "damaged");
    EXPECT_REFUSED(table_of(gzip_of(npy_of("(1000000000000, 3)", std::vector<float>(6)))), InputError,
                   "has at most");
    EXPECT_REFUSED(table_of(gzip_of(gsd_specimen())), InputError, "unpack it with gunzip");
}

TEST(ForeignFormats, AreNamedWithAWayToConvertThem) {
    const std::vector<std::array<std::string, 3>> cases{
        {"a", std::string("LASF\0\0", 6), "pdal translate"},
        {"a", gzip_of("BgeoV\5"), "bgeo"},
        {"a", "REMARK\nATOM      1  N   ALA A   1       1.0   2.0   3.0\n", "PDB"},
        {"a.GRO", "Title\n1\n    1SOL     OW    1   0.1   0.2   0.3\n 1 1 1\n", "GRO"},
        {"a", "v 1 2 3\nf 1 1 1\n", "OBJ"},
        {"a", zip_of({{"a/data.pkl", "."}}, false), "unpickling can run code"},
        {"a", std::string("PAR1\x15\0", 6), "Parquet"}};
    for (const auto& each : cases) EXPECT_REFUSED(table_of(each[1], each[0].c_str()), InputError, each[2]);
}

}  // namespace
}  // namespace mote::test
