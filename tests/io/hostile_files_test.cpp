// Fuzzes the file readers with mutations from a fixed seed. MOTE_FUZZ_ROUNDS multiplies the number of rounds.
// Run this test in a build with sanitizers.
#include <random>

#include <mote/inspect/statistics.hpp>
#include <mote/io/series.hpp>

#include "io/ply_specimens.hpp"
#include "io/specimens.hpp"
#include "support/machine.hpp"
#include "support/mutations.hpp"
#include "support/tables.hpp"

namespace mote::test {
namespace {

TEST(HostileFiles, AreReadWithinTheirSizeOrRefusedAsBadInput) {
    const std::vector<std::string> seeds{ascii_ply(),
                                         binary_ply(true, "\r"),
                                         npy_of("(2, 3)", std::vector<float>(6, 1)),
                                         npy_bytes("{'descr': [('p', '>f2', (3,)), ('', '|V2'), ('q', [('r', "
                                                   "'<c8')])], 'fortran_order': True, 'shape': (1, 2, 2)}",
                                                   std::string(64, '\1')),
                                         "Title\n\"x\";y;z;name\n1,5;2;3;a\n4;5;6;\"b;c\"\n",
                                         "2\ncomment\nO 1 2 3\nH 4 5 6\n1\n\nO 1 2 3\n",
                                         "0\n2\n0.\n0 1 2 3 4 5 6 7\n1 1 2 3 4 5 6 7\n"};
    const Scratch scratch;
    std::mt19937 engine(11);
    JobRunner runner;
    int read = 0;
    for (unsigned round = 0; round < 3000 * fuzz_rounds(); ++round) {
        const std::string bytes = mutated(seeds[round % seeds.size()], engine);
        try {
            const Table table = read_table(scratch.write("mutant", bytes));
            ASSERT_LE(table.count * table.layout.stride, 8 * (bytes.size() + 1)) << bytes;
            ASSERT_EQ(statistics_of(runner, table.elements()).size(), table.layout.fields.size());
            ++read;
        } catch (const InputError& error) {
            ASSERT_NE(error.action().find("mutant"), std::string::npos) << error.what();
        }
    }
    EXPECT_GT(read, 100);
}

TEST(HostileFiles, OfEveryFormatAndFrameAreReadOrRefused) {
    const std::string array = npy_of("(2, 3)", std::vector<float>(6, 1));
    std::vector<std::string> seeds{
        legacy_vtk_specimen(false, false), legacy_vtk_specimen(true, true), pcd_specimen("ascii"),
        pcd_specimen("binary"), pcd_specimen("binary_compressed"), tipsy_specimen(true, true), gsd_specimen(),
        safetensors_specimen(), zip_of({{"x.npy", array}, {"y.npy", array}}, true), array + array,
        gzip_of(lammps_frame(0) + lammps_frame(1)),
        lammps_frame(0) + with_all(lammps_frame(1), "x y z", "xs ys zs"),
        // NOLINTNEXTLINE(bugprone-suspicious-missing-comma): it is one long text
        "1\nLattice=\"1 0 0 0 1 0 0 0 1\" Properties=species:S:1:pos:R:3:on:L:1 step=2\nO 1 2 3 T\n"
        "1\n\nH 1 2 3\n",
        "p[0]: pos=(1.5, 2, 3) m=1\np[1]: pos=(4, 5, 6) m=2\n",
        R"(<VTKFile type="Collection"><Collection><DataSet timestep="1" file="mutant"/></Collection></VTKFile>)"};
    for (const VtkXmlForm& form : {VtkXmlForm{},
                                   {"raw"},
                                   {"binary", "vtkZLibDataCompressor"},
                                   {"raw", "vtkLZ4DataCompressor", true, true}})
        seeds.push_back(vtu_specimen(form));
    const Scratch scratch;
    std::mt19937 engine(12);
    JobRunner runner;
    int read = 0;
    for (unsigned round = 0; round < 6000 * fuzz_rounds(); ++round) {
        const std::string bytes = mutated(seeds[round % seeds.size()], engine);
        try {
            const Series series =
                Series::scan(scratch.write("mutant", bytes),
                             {.time_axis = round % 7 == 0 ? std::optional<std::size_t>(0) : std::nullopt});
            for (const Series::Track& track : series.tracks()) {
                for (const std::int64_t frame : {0, -1}) {
                    const Table table = series.read(track.name, series.step_of_frame(frame), {});
                    ASSERT_EQ(statistics_of(runner, table.elements()).size(), table.layout.fields.size());
                }
            }
            ++read;
        } catch (const InputError& error) {
            ASSERT_NE(error.action().find("mutant"), std::string::npos) << error.what();
        }
    }
    EXPECT_GT(read, 500);
}

}  // namespace
}  // namespace mote::test
