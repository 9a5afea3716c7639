#include <fmt/ranges.h>

#include "support/machine.hpp"
#include "support/tables.hpp"

namespace mote::test {
namespace {

using Values = std::vector<double>;

TEST(TextTables, GiveTheSamePointsHoweverTheyWereSaved) {
    for (const std::string_view text : {
             "1.5 -2 3\n4 5.25 6e2\n",
             "x,y,z\n1.5,-2,3\n4,5.25,600",
             "\xEF\xBB\xBF\"X\";\"Y\";\"Z\"\r\n1,5;-2;3\r\n\r\n4;5,25;600\r\n;;\r\n",
             "Scan of 3 May, 2024\n\nx [m]\ty [m]\tz [m]\r1,5\t-2\t3\r4\t5,25\t600\r",
             "sep=;\nReport;;;\nz;name;y;x\nm;;m;m\n3;\"a;b\";-2;1.5\n600;c;5.25;4\n",
             "# made by hand\n# x y z\n  +1.5   -2.0  3.   # first\n% no\n  0.4D+01 5.25 600\n",
             "//X,Y,Z,\n1.5, \u22122, 3,\n4, 5.25, 600,\n",
             "x,y,z\n\"1,5\",-2,3\n4,\"5,25\",600\n",
             "# Columns: mass (kg) x (m) y (m) z (m)\n9 1.5 -2 3\n9 4 5.25 600\n",
             "\"x\" \"y\" \"z\"\n\"1\" 1.5 -2 3\n\"2\" 4 5.25 600\n",
             "Time,X [1e-3 m],Y [1e-3 m],Z [1e-3 m]\n0,1.5,-2,3\n0,4,5.25,600\n",
             "1,5 -2 3\n4 5,25 600\n",
             "Idp|Points:0|Points:1|Points:2\n7|1.5|-2|3\n9|4|5.25|600\n",
             "2\n1.5 -2 3 -1613 52 70 64\n4 5.25 600 602 120 127 103\n",
             "1\n1.5 -2 3\n1\n4 5.25 600\n",
             "0,1,2\n1.5,-2.0,3.0\n4.0,5.25,600.0\n",
             ",a,b,c\n3,1.5,-2,3\n8,4,5.25,600\n",
             "px_GeV,x_mm,y in mm,Z {mm},py,pz\n0,1.5,-2,3,0,0\n0,4,5.25,600,0,0\n",
             "note,x,y,z\n\"one\n7,8,9\",1.5,-2,3\nplain,4,5.25,600\n",
             "0.15+001 -2 3\n4 5.25 0.6D+03\n",
             "0: 1.5, -2, 3\n1: 4, 5.25, 600\n",
             "x: 1.5, y: -2, z: 3\nx: 4, y: 5.25, z: 600\nElapsed time: 12.5 ms\n",
             "x[0]=1.5 y[0]=-2 z[0]=3\nx[1]=4 y[1]=5.25 z[1]=600\n",
             "t=0.5 1.5 -2 3\nt=0.5 4 5.25 600\n",
             "block (1,0,0): (1.5, -2, 3)\nblock (2,0,0): (4, 5.25, 600)\n",
             "# vx vy vz x y z\n(0, 0, 0, 1.5, -2, 3)\n(0, 0, 0, 4, 5.25, 600)\n",
             "2024-01-01 10:00:00+00:00,1.5,-2,3\n2024-01-01 10:30:00+00:00,4,5.25,600\n",
             "Fe(III);1,5;-2;3\nFe(II);4;5,25;600\n",
             ",0,1,2\n3,1.5,-2,3\n8,4,5.25,600\n",
             "px,py,pz,x (m/s),x_Rsun,y_Rsun,z_Rsun\n0,0,0,0,1.5,-2,3\n0,0,0,0,4,5.25,600\n",
             "(1.5, -2, 3)\n(4, 5.25, 600)\n",
             "[[  1.5  -2.    3. ]\n [  4.    5.25 600. ]]\n",
             // NOLINTNEXTLINE(bugprone-suspicious-missing-comma): it is one long text
             "After the kernel:\nvel[0] = {7, 7, 7} pos[0] = {1.5f, -2.0f, 3.0f}\n"
             "vel[1] = {7, 7, 7} pos[1] = {4, 5.25, 600}\nDone\n",
             "thread 8 z=3 y=-2 x=1.5\nthread 9 z=600 y=5.25 x=4\n",
             "2\nstep 1 of 9\nO 1.5 -2 3\nH 4 5.25 600\n1\n\nO 0 0 0 0 0\n",
             "Water\n\n2\n\nO\t1.5\t-2\t3\nH\t4\t5.25\t600\n",
         }) {
        SCOPED_TRACE(text);
        EXPECT_EQ(positions_of(table_of(text)), (Values{1.5, -2, 3, 4, 5.25, 600}));
    }
}

TEST(TextTables, FindVelocitiesMassAndColoursByName) {
    const Table table =
        table_of("R,G,B,Mass (kg),Vel_X,Vel_Y,Vel_Z,pos.x,pos.y,pos.z\n1,2,3,4,5,6,7,8,9,10\n");
    EXPECT_EQ(table.vector_at(table.colour, 0), (std::array<double, 3>{1, 2, 3}));
    EXPECT_EQ(table.mass.value_or(Field{}).name, "Mass (kg)");
    EXPECT_EQ(table.vector_at(table.velocity, 0), (std::array<double, 3>{5, 6, 7}));
    EXPECT_EQ(positions_of(table), (Values{8, 9, 10}));
    EXPECT_TRUE(table.remarks.empty());
}

TEST(TextTables, SayWhatTheyGuessAndTakeCorrection) {
    const std::string bodies = " 0\n 3\n 0.\n0 .5 1 2 3 -4 5 6\n1 .5 7 8 9 1 1 1.5\n2 .5 0 0 0 0 0 0\n";
    const Table guessed = table_of(bodies);
    EXPECT_EQ(names_of(guessed), "id mass x y z vx vy vz");
    EXPECT_TRUE(remarks_on(guessed, "columns 2,3,4; --position"));
    const Table told = table_of(bodies, "a.txt", {.position = "5, 6,7"});
    EXPECT_EQ(told.vector_at(told.position, 0), (std::array<double, 3>{-4, 5, 6}));
    EXPECT_FALSE(remarks_on(told, "--position"));

    EXPECT_EQ(positions_of(table_of("x,y,px,py,pz\n1,2,3,4,5\n")), (Values{1, 2, 0}));
    EXPECT_TRUE(remarks_on(table_of("a,b,c\n1,2,3\n"), "columns 0,1,2 were taken; --position"));
    EXPECT_EQ(positions_of(table_of("a,b,c\n1,2,3\n", "a.csv", {.position = "C,a,1"})), (Values{3, 1, 2}));
    EXPECT_EQ(positions_of(table_of(",0,1,2\n0,7,8,9\n1,7,8,9\n2,7,8,9\n")).size(), 9U);
    EXPECT_REFUSED(table_of("a,b,c\n1,2,3\n", "a.csv", {.position = "a,b,d"}), InputError, "(a, b, c)");
    EXPECT_REFUSED(table_of("1 2 3\n", "a.csv", {.position = "0,1,3"}), InputError, "0 to 2");
}

TEST(TextTables, ReportWhatTheyLeaveOutOrChange) {
    EXPECT_TRUE(remarks_on(table_of("Run 5 of 7\nx y z\n1 2 3\n"), "line 1 was left out"));
    EXPECT_TRUE(remarks_on(table_of("x,y,z\n1,2,3\n4,,NA\n"), "NaN, first at line 3"));
    EXPECT_TRUE(remarks_on(table_of("x,y,z,kind\n1,2,3,rock\n"), "'kind'"));
    EXPECT_TRUE(remarks_on(table_of("x\ty\n1,250\t2,500\n"), "decimal commas"));
    EXPECT_TRUE(remarks_on(table_of("x,y,id\n1,2,9007199254740993\n1,2,0.5\n"), "rounded"));
}

TEST(TextTables, KeepRowsWhoseValuesAreMissingOrFailed) {
    for (const std::string row : {"#DIV/0!,5,6", "NA,NA,NA", "1,n/a,NA", ",,3", "1.#QNAN,1,1"}) {
        const Table table = table_of(fmt::format("x,y,z\n{0}\n4,5,6\n{0}\n7,8,9\n", row));
        EXPECT_EQ(table.count, 4U) << row;
        EXPECT_TRUE(std::ranges::any_of(table.vector_at(table.position, 0), [](double part) {
            return std::isnan(part);
        })) << row;
    }
    std::string late = "x,y,z,t\n";
    for (int row = 0; row < 400; ++row) late += "1,2,3,\n";
    EXPECT_EQ(values_of(table_of(late + "1,2,3,5\n")).back(), 5);
    EXPECT_TRUE(remarks_on(table_of("2 0.01 100\n0.5 1 1\n0.7 2 2\n"), "line 1 was read as a row"));
}

TEST(TextTables, KeepWholeNumbersExactTo64Bits) {
    const Table table = table_of("a,b\n-9007199254740993,1\n7,18446744073709551615\n");
    EXPECT_EQ(text_of(table, "a"), "-9007199254740993 7");
    EXPECT_EQ(text_of(table, "b"), "1 18446744073709551615");
}

TEST(TextTables, TakeEmptyCellsBetweenRowsForARowOfNan) {
    const Table table = table_of("x,y,z\n1,2,3\n,,\n4,5,6\n,,\n");
    EXPECT_EQ(text_of(table, "y"), "2 nan 5");
    EXPECT_TRUE(remarks_on(table, "rows of NaN, first at line 3"));
    EXPECT_TRUE(remarks_on(table, "line 5 has only empty cells"));
    EXPECT_TRUE(remarks_on(table_of("x,y,z\n,,\n1,2,3\n"), "line 2 has only empty cells"));
    EXPECT_EQ(text_of(table_of(",x,y,z\n0,,,\n1,1,2,3\n2,4,5,6\n"), "y"), "nan 2 5");
    EXPECT_EQ(text_of(table_of("value\n1\n\"\"\n2\n"), "value"), "1 nan 2");
}

TEST(TextTables, PutWordsAfterTheNumbersAsCategories) {
    const Table table =
        table_of("phase,x,y\n\"say \"\"ice\"\"\",1,2\nwater,3,4\n", "a.csv", {.position = "0,1"});
    EXPECT_EQ(names_of(table), "x y phase");
    EXPECT_EQ(text_of(table, "phase"), "say \"ice\" water");
    EXPECT_EQ(text_of(table_of("pos (1, 2, 3)\nvel (4, 5, 6)\n"), "label"), "pos vel");
}

TEST(TextTables, MayHaveNoRowsOrBeTransposed) {
    EXPECT_EQ(names_of(table_of("x,y,z\n")), "x y z");
    EXPECT_EQ(table_of("value\n").count, 0U);
    EXPECT_EQ(positions_of(table_of("y 2 5\nx 1 4\nz 3 6\n", "a.txt", {.is_transposed = true})),
              (Values{1, 2, 3, 4, 5, 6}));
    const std::string line = fmt::format("{}\n", fmt::join(std::vector(2000, 1.5), " "));
    EXPECT_REFUSED(table_of(line + line), InputError, "--transpose");
    EXPECT_EQ(table_of(line + line, "a.txt", {.is_transposed = true}).count, 2000U);
}

TEST(TextTables, RefuseALineThatIsNoRow) {
    const std::vector<std::pair<std::string, const char*>> cases{
        {"1 2 3\n4 5\n7 8 9\n", "line 2: '4 5' has 2 values"},
        {"1 2\n4 5 6\n7 8 9\n", "line 1: '1 2' has 2 values"},
        {"1 2x 3\n4 5 6\n7 8 9\n", "line 1: '2x' in column 1"},
        {"x,y,z\r\n1,2,3\r\n4,5,6\r\nTotal,7,9\r\n", "line 4: 'Total'"},
        {"x,y,z\n1,2,3\nx,y,z\n4,5,6\n", "line 3"},
        {"x,y,z\n1,2,3\n4,5,6\n7,5,8,9\n", "line 4"},
        {"x;y;z\n1,5;2;3\n1.234;5;6\n", "thousands"},
        {"x;y;z\n1.234,5;2;3\n2.234,5;5;6\n", "thousands"},
        {"3\n1 2 3\n4 5 6\n", "line 1 gives a count of 3, and 2 rows"},
        {"1\n1 2 3\n4 5 6\n", "count of 1, and 2 rows"},
        {"9000000000000\ncomment\nO 1 2 3\n", "count of 9000000000000"},
        {"name,x,y\na,1,2\nTotal,1,2\n", "line 3: it looks like a summary"},
        {"(1, 2, 3)\n(4, 5, 6)\n(7, 8)\n", "line 3: '(7, 8)' is not printed as the rows are"},
        {"x,y,z,vx\n1,2,3\n4,5,6\n", "line 1 names 4 columns"},
        {"x=1 y=2 z=3\nx=1 y=2 z=3\nz=6 y=5 x=4\n", "line 3"},
        {"x=1,5 y=2,5\nx=1,5 y=2,5\n", "decimal commas"},
        {"only words\n", "no row of numbers"},
        {"1 2 3\n" + std::string(3 << 20, '4'), "line 2 is longer than 1 MiB"},
        {std::string("\xff\xfex\0", 4), "UTF-16"},
        {std::string("\0\0\x80?", 4), "--layout"}};
    for (const auto& one : cases)
        EXPECT_REFUSED(table_of(one.first), InputError, one.second) << one.first.substr(0, 40);
}

TEST(TextTables, KeepEveryRowAcrossReadsWithAnyLineEnd) {
    for (const char* ending : {"\n", "\r\n", "\r"}) {
        std::string text;
        for (int row = 0; row < 150'000; ++row) text += std::to_string(row) + " 0.5 -1" + ending;

        EXPECT_EQ(positions_of(table_of(text)).at(3 * std::size_t{149'999}), 149'999);
        EXPECT_REFUSED(table_of(text + "oops"), InputError, "line 150001:");
    }
}

TEST(TextTables, ReportProgressAndCanBeCancelled) {
    std::string text;
    while (text.size() < 3'000'000) text += "1 2 3\n";
    double furthest = 0;
    const Progress give_up = [&](double share) {
        furthest = share;
        if (share > 0.5) throw RangeError("go on", "it was cancelled");
    };
    EXPECT_REFUSED(table_of(text, "a.txt", {.progress = give_up}), RangeError, "cancelled");
    EXPECT_LT(furthest, 1);
}

TEST(RawFiles, FollowTheirLayoutOffsetShapeAndPitch) {
    const std::string bytes("HEAD\0\1\0\2..\0\3\0\4", 14);
    const Table grid = table_of(bytes, "a.bin", {.layout = ">u16", .offset = 4, .shape = {2, 2}, .pitch = 6});
    EXPECT_EQ(values_of(grid), (Values{1, 2, 3, 4}));
    EXPECT_EQ(values_of(table_of(bytes, "a.bin", {.layout = "pad:u8[5],v:u8,pad:u8"})), (Values{1, 0}));
    EXPECT_REFUSED(table_of(bytes, "a.bin", {.layout = "f32x3"}), InputError, "2 are left over from byte 12");
    EXPECT_REFUSED(table_of(bytes, "a.bin", {.layout = "u8", .shape = {2, 6}}), InputError,
                   "the file has 14");
    EXPECT_REFUSED(table_of(bytes, "a.bin", {.layout = "u8", .shape = {1 << 30, 1 << 30}}), InputError,
                   "more elements");
}

}  // namespace
}  // namespace mote::test
