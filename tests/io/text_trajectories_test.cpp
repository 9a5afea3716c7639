#include <fmt/format.h>
#include <gmock/gmock.h>

#include <mote/io/series.hpp>

#include "io/specimens.hpp"
#include "support/machine.hpp"
#include "support/tables.hpp"

namespace mote::test {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using Cell = std::array<double, 12>;

std::string dump_with(const char* box, const char* atoms) {
    return fmt::format(
        "ITEM: UNITS\nlj\nITEM: TIME\n0.5\nITEM: TIMESTEP\n7\nITEM: NUMBER OF ATOMS\n1\nITEM: BOX BOUNDS "
        "{}\nITEM: ATOMS {}\n",
        box, atoms);
}

TEST(LammpsDumps, TurnScaledCoordinatesIntoPositionsInEveryFormOfBox) {
    const Table upright = table_of(dump_with("pp pp pp\n1 3\n0 4\n-8 0", "id xs ys zs\n9 0.5 0.25 0.5"));
    EXPECT_THAT(positions_of(upright), ElementsAre(2, 1, -4));
    EXPECT_EQ(upright.time, 0.5);

    const Cell tilted{1, 2, 3, 10, 0, 0, 2, 20, 0, -1, 4, 30};
    for (const char* box : {"xy xz yz pp pp pp\n0 13 2\n2 26 -1\n3 33 4",
                            "abc origin pp pp pp\n10 0 0 1\n2 20 0 2\n-1 4 30 3"}) {
        const Table table = table_of(dump_with(box, "zsu ysu xsu\n0.5 0.25 1.5"));
        EXPECT_EQ(table.cell, tilted);
        EXPECT_THAT(positions_of(table), ElementsAre(16, 9, 18));
    }
}

TEST(LammpsDumps, KeepIdsExactAndElementsAsWords) {
    const Table table =
        table_of(dump_with("pp pp pp\n0 1\n0 1\n0 1", "element id xu yu zu\nFe 9007199254740993 1 2 3"));
    EXPECT_EQ(names_of(table), "id xu yu zu element");
    EXPECT_EQ(text_of(table, "id") + ' ' + text_of(table, "element"), "9007199254740993 Fe");
    EXPECT_THAT(positions_of(table), ElementsAre(1, 2, 3));
    EXPECT_TRUE(table.velocity.empty());
}

TEST(LammpsDumps, NameTheLineOfAContradiction) {
    const std::string frame = lammps_frame(0);
    EXPECT_REFUSED(table_of(with_all(frame, "ATOMS\n2", "ATOMS\n3") + frame), InputError,
                   "line 4 gives a count of 3, and 2 rows");
    EXPECT_REFUSED(table_of(with_all(frame, "ATOMS\n2", "ATOMS\n1") + frame), InputError,
                   "line 11: '1 2 4 5 3.25' stands where an ITEM");
    EXPECT_REFUSED(table_of(with_all(frame, "4 5", "4 five")), InputError, "line 11: 'five'");
}

TEST(Xyz, FollowsItsPropertiesAndLattice) {
    const Table table = table_of(
        "1\nTime=2.5 Lattice=\"4 0 0 1 5 0 0 0 6\" Properties=species:S:1:velo:R:3:pos:R:3:fixed:L:1:id:I:1\n"
        "Ar -1 -2 -3 1 2 3 T 7\n");
    EXPECT_EQ(names_of(table), "velo.x velo.y velo.z x y z fixed id species");
    EXPECT_THAT(values_of(table), ElementsAre(-1, -2, -3, 1, 2, 3, 1, 7, 18));
    EXPECT_EQ(table.velocity.size(), 3U);
    EXPECT_EQ(table.cell, (Cell{0, 0, 0, 4, 0, 0, 1, 5, 0, 0, 0, 6}));
    EXPECT_EQ(table.time, 2.5);
    EXPECT_EQ(table_of("1\nnote=\"from time=9\" time=1.5\nO 1 2 3\n").time, 1.5);
    EXPECT_EQ(table_of("1\n\nO 1 2 3\nVEC1 4 0 0\nVEC2 1 5 0\nVEC3 0 0 6\n").cell, table.cell);
    EXPECT_EQ(positions_of(table_of("2\nmade\n8 1.0 2.0 3.0\n1 4.0 5.0 6.0\n")), two_points());
    EXPECT_REFUSED(table_of("1\nProperties=pos:R:3:q:R:1\n1 2 3\n"), InputError, "room for 0");
}

TEST(TextTrajectories, GiveTheSameFramesHoweverTheyWereSaved) {
    const Scratch scratch;
    const std::string xyz = "2\ni = 0\nO 1 2 3.25\nH 4 5 3.25\n2\ni = 10\nH 1 2 7.50\nO 4 5 7.50\n";
    for (const std::string& text : {xyz, lammps_frame(0) + lammps_frame(10, 7.5)}) {
        const std::string tabbed = with_all(text, " ", "\t");
        for (const std::string& variant :
             {text, with_all(text, "\n", "\r\n"), with_all(text, "\n", "\r"), with_all(text, "\n", "\n\n"),
              "\xEF\xBB\xBF" + text, "My run\n\n" + text, text.substr(0, text.size() - 1),
              with_all(with_all(tabbed, "i\t=\t", "i = "), ".", ",")}) {
            SCOPED_TRACE(variant);
            const Series series = Series::scan(scratch.write("a", variant));
            ASSERT_THAT(series.steps(), ElementsAre(0, 10));
            EXPECT_THAT(positions_of(series.read({}, 10, {})), ElementsAre(1, 2, 7.5, 4, 5, 7.5));
        }
    }
}

TEST(TextTrajectories, OpenWithTheirWholeFramesWhereverTheLastIsCut) {
    const Scratch scratch;
    for (const std::string& frame : {lammps_frame(0), std::string("2\nnote\nO 1 2 3.25\nH 4 5 3.25\n")}) {
        for (std::size_t size = 1; size + 1 < frame.size(); ++size) {
            const Series series = Series::scan(scratch.write("a", frame + frame.substr(0, size)));
            ASSERT_EQ(series.steps().size(), 1U) << size;
            ASSERT_THAT(series.remarks(), ElementsAre(HasSubstr("last frame is cut short"))) << size;
        }
    }
}

TEST(TextTrajectories, AreIndexedInPartsAndFollowedAsTheyGrow) {
    const Scratch scratch;
    const std::string text = lammps_frame(0) + lammps_frame(10) + lammps_frame(20, 9);
    const auto path = scratch.write("a.dump", text.substr(0, text.size() - 20));
    const Series first = Series::scan(path, {.index_bytes = 0});
    EXPECT_THAT(first.steps(), ElementsAre(0));
    EXPECT_LT(first.share_indexed(), 1);
    const Series waiting = first.rescanned(true);
    EXPECT_THAT(waiting.steps(), ElementsAre(0, 10));
    EXPECT_TRUE(waiting.is_current());

    const auto first_stamp = [](const Series& series) {
        return series.tracks().front().entries.begin()->second.stamp;
    };
    std::ignore = scratch.write("a.dump", text);
    const Series grown = waiting.rescanned();
    EXPECT_THAT(column_of(grown.read({}, 20, {}), "z"), ElementsAre(9, 9));
    EXPECT_TRUE(grown.remarks().empty());
    EXPECT_EQ(first_stamp(grown), first_stamp(first));

    std::ignore = scratch.write("a.dump", lammps_frame(5) + text);  // the program was run again
    const Series again = grown.rescanned(true);
    EXPECT_THAT(again.steps(), ElementsAre(0, 1, 2, 3));
    EXPECT_THAT(again.remarks(), ElementsAre(HasSubstr("do not rise")));
    EXPECT_NE(first_stamp(again), first_stamp(first));
}

TEST(NumberedFiles, OfAnyFormatAreStepsWhetherInAFolderOrAList) {
    const Scratch scratch;
    std::vector<std::filesystem::path> list;
    for (const int step : {100, 20, 3})
        list.push_back(scratch.write(fmt::format("dump.{}", step), lammps_frame(step, step)));
    std::ignore = scratch.write("wall.vtk", legacy_vtk_specimen(true, false));
    std::ignore = scratch.write("log_1.txt", "1 2\n");
    std::ignore = scratch.write("dump.200", lammps_frame(200).substr(0, 60));

    const Series folder = Series::scan(scratch / "");
    EXPECT_THAT(folder.steps(), ElementsAre(3, 20, 100));
    EXPECT_THAT(folder.half_written(), ElementsAre("dump.200"));
    EXPECT_EQ(folder.format(), "lammps");
    EXPECT_EQ(folder.tracks().size(), 2U);
    EXPECT_THAT(column_of(folder.read({}, {}, {}), "z"), ElementsAre(100, 100));
    EXPECT_THAT(column_of(Series::scan_together(list).read({}, {}, {}), "z"), ElementsAre(3, 3));
    EXPECT_FALSE(are_numbered_steps({"pos_rank0.npy", "pos_rank1.npy"}));
}

TEST(NumberedFiles, WithSeveralFramesEachFollowOneAnother) {
    const Scratch scratch;
    std::ignore = scratch.write("part_1.dump", lammps_frame(0) + lammps_frame(10));
    std::ignore = scratch.write("part_2.dump.gz", gzip_of(lammps_frame(20, 8)));
    const Series series = Series::scan(scratch / "");
    EXPECT_THAT(series.steps(), ElementsAre(0, 10, 20));
    EXPECT_THAT(column_of(series.read({}, series.step_of_frame(-1), {}), "z"), ElementsAre(8, 8));
}

}  // namespace
}  // namespace mote::test
