#include <fmt/format.h>
#include <gmock/gmock.h>

#include <mote/io/series.hpp>

#include "io/specimens.hpp"
#include "support/machine.hpp"
#include "support/tables.hpp"

namespace mote::test {
namespace {

using ::testing::ElementsAre;

TEST(LegacyVtk, GivesThePointsAndTheirDataInEveryVersionAndEncoding) {
    for (int form = 0; form < 4; ++form) {
        const std::string bytes = legacy_vtk_specimen(form % 2 == 1, form >= 2);
        for (const std::string& file : {bytes, gzip_of(bytes)}) {
            const Table table = table_of(file);
            EXPECT_EQ(names_of(table), "x y z velocity.x velocity.y velocity.z my id") << form;
            EXPECT_THAT(values_of(table), ElementsAre(1, 2, 3, 7, 8, 9, 0x0a0d0a0d, 4, 5, 6, 10, 11, 12, 32));
            EXPECT_EQ(table.velocity.size(), 3U);
            EXPECT_EQ(table.time, 0.5);
        }
    }
    EXPECT_EQ(positions_of(table_of(with_all(legacy_vtk_specimen(false, true), "\n", "\r\n"))), two_points());
}

TEST(LegacyVtk, ReadsStringsAsCategoriesAndLinesOfAnyLength) {
    std::string text = "# vtk DataFile Version 2.0\n\nASCII\nDATASET POLYDATA\nPOINTS 2 double\n1 2 3" +
                       std::string(3 << 20, ' ');
    text += "4 5 6\nPOINT_DATA 2\nFIELD f 1\nphase 1 2 string\nsolid%20ice\nwater\n";
    const Table table = table_of(text);
    EXPECT_EQ(positions_of(table), two_points());
    EXPECT_EQ(text_of(table, "phase"), "solid ice water");
}

TEST(LegacyVtk, TakesColoursAsBytesAndComponentsWithoutNames) {
    const Table table = table_of(
        "# vtk DataFile Version 5.1\nt\nASCII\nDATASET POLYDATA\nPOINTS 1 float\n1 2 "
        "3\n\nMETADATA\nCOMPONENT_NAMES\n\nv\nw\n\n"
        "POINT_DATA 1\nCOLOR_SCALARS rgb 3\n1 0.2 0\nSCALARS c char\nLOOKUP_TABLE default\n251");
    EXPECT_THAT(values_of(table), ElementsAre(1, 2, 3, 255, 51, 0, -5));
    EXPECT_TRUE(remarks_on(table, "may be cut short"));
}

TEST(LegacyVtk, NamesThePlaceOfAContradiction) {
    const std::string text = legacy_vtk_specimen(false, false);
    EXPECT_REFUSED(table_of(with_all(text, "POINTS 2", "POINTS 3")), InputError,
                   "line 10, after 6 of the 9 values");
    EXPECT_REFUSED(table_of(with_all(text, "POINTS 2", "POINTS 1")), InputError,
                   "line 9: '4' stands where a keyword");
    EXPECT_REFUSED(table_of(with_all(text, "POINT_DATA 2", "POINT_DATA 5")), InputError,
                   "5 points, and there are 2");
    EXPECT_REFUSED(table_of(with_all(text, "POINTS 2", "POINTS 9000000000000")), InputError, "no room");
    const std::string binary = legacy_vtk_specimen(true, false);
    EXPECT_REFUSED(table_of(binary.substr(0, binary.size() - 3)), InputError,
                   "'my id' needs 8 bytes from byte");
}

TEST(VtkXml, JoinsThePiecesInEveryEncoding) {
    for (const VtkXmlForm& form : every_vtk_xml_form()) {
        SCOPED_TRACE(fmt::format("{} {} {} {}", form.format, form.compressor, form.is_big_endian,
                                 form.has_wide_headers));
        for (const std::string& file : {vtu_specimen(form), gzip_of(vtu_specimen(form))}) {
            const Table table = table_of(file);
            EXPECT_THAT(values_of(table), ElementsAre(1, 2, 3, 10, 4, 5, 6, 40));
            EXPECT_EQ(table.time, 0.5);
        }
        const std::string longer = with_all(vtu_specimen(form), "Points=\"1\"", "Points=\"1000000000000\"");
        EXPECT_REFUSED(table_of(longer), InputError, "in the element at byte");
    }
}

TEST(VtkXml, RefusesEveryCutThatLosesData) {
    for (const VtkXmlForm& form : {VtkXmlForm{}, {"raw"}, {"base64", "vtkZLibDataCompressor"}}) {
        const std::string whole = vtu_specimen(form);
        const std::size_t end_of_data =
            std::min(whole.rfind("\n</AppendedData") - 2, whole.rfind("</VTKFile"));
        for (std::size_t size = 0; size < end_of_data; ++size)
            EXPECT_REFUSED(table_of(whole.substr(0, size), "a.vtu"), InputError, "a.vtu") << size;
    }
}

TEST(VtkXml, FollowsIndexFilesAndWaitsForTheLastFrame) {
    const Scratch scratch;
    for (const char* name : {"p_0_0.vtu", "p_0_1.vtu", "wall.vtu"})
        std::ignore = scratch.write(name, vtu_specimen({"raw"}));
    std::ignore = scratch.write(
        "p_0.pvtu", R"(<VTKFile type="PUnstructuredGrid"><PUnstructuredGrid><Piece Source="p_0_0.vtu"/>)"
                    R"(<Piece Source="p_0_1.vtu"/></PUnstructuredGrid></VTKFile>)");
    const std::string collection =
        R"(<VTKFile type="Collection"><Collection><DataSet timestep="2.5" name="fluid" file="p_1.vtu"/>)"
        R"(<DataSet timestep="1" name="fluid" file="p_0.pvtu"/><DataSet timestep="1" name="wall" file="wall.vtu"/>)";
    const Series early = Series::scan(scratch.write("all.pvd", collection + "</Collection></VTKFile>"));
    EXPECT_THAT(early.steps(), ElementsAre(0));
    EXPECT_THAT(early.remarks(), ElementsAre(::testing::HasSubstr("'p_1.vtu' is missing")));
    EXPECT_THAT(column_of(early.read("fluid", 0, {}), "heat"), ElementsAre(10, 40, 10, 40));

    std::ignore = scratch.write("p_1.vtu", vtu_specimen({}));
    for (const Series& later : {early.rescanned(), Series::scan(scratch / ""),
                                Series::scan(scratch.write("all.pvd", collection))}) {
        EXPECT_EQ(later.tracks().size(), 2U);
        EXPECT_EQ(later.read("fluid", 1, {}).time, 2.5);
    }
    const auto looped =
        scratch.write("self.pvtu", with_all(read_file(scratch / "p_0.pvtu"), "p_0_0.vtu", "self.pvtu"));
    EXPECT_REFUSED(read_table(looped), InputError, "'self.pvtu', which it lists");
}

}  // namespace
}  // namespace mote::test
