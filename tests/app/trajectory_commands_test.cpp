// Tests the file commands on files that have several frames or buffers.
#include <fmt/core.h>
#include <gmock/gmock.h>

#include <fstream>
#include <sstream>

#include "io/specimens.hpp"
#include "support/commands.hpp"
#include "support/machine.hpp"
#include "support/tables.hpp"

namespace mote::test {
namespace {

using ::testing::HasSubstr;
using TrajectoryCommands = MachineTest;

void expect_listed_bounds(const Json& info, const std::string& listed) {
    std::istringstream numbers(listed);
    for (std::size_t i = 0; i < 6; ++i) {
        double right = 0;
        numbers >> right;
        EXPECT_NEAR(info["bounds"][i < 3 ? "min" : "max"][i % 3].get<double>(), right, 1e-6 * std::abs(right))
            << i;
    }
}

TEST_F(TrajectoryCommands, EveryPublicSampleGivesItsListedFramesCountAndBounds) {
    const std::filesystem::path folder = sample("../formats");
    std::ifstream manifest(folder / "MANIFEST.tsv");
    std::string line;
    if (!std::getline(manifest, line)) GTEST_SKIP() << "the sample files are absent";
    while (std::getline(manifest, line)) {
        Words row;
        std::istringstream cells(line);
        for (std::string cell; std::getline(cells, cell, '\t');) row.push_back(cell);
        SCOPED_TRACE(row.at(0));
        Words command{"info", folder / row[0], "--json"};
        if (row[0].find("lagrangebench") != std::string::npos ||
            row[0].find("compressed_trajectory") != std::string::npos)
            command.insert(command.end(), {"--time-axis", "0"});
        const Outcome outcome = run_mote(command);
        if (outcome.err.find("built without HDF5") != std::string::npos) continue;
        if (std::string_view("gro las pdb pt").find(row[0].substr(0, row[0].find('_'))) !=
            std::string_view::npos) {
            EXPECT_EQ(outcome.exit_code, 2);
            EXPECT_THAT(outcome.err, HasSubstr("which mote does not read"));
            continue;
        }
        ASSERT_EQ(outcome.exit_code, 0) << outcome.err;
        const Json info = Json::parse(outcome.out);
        EXPECT_EQ(info["frames"].dump() + ' ' + info["count"].dump(), row.at(5) + ' ' + row.at(6));
        expect_listed_bounds(info, row.at(7) + ' ' + row.at(8));
    }
}

TEST_F(TrajectoryCommands, EveryCommandReachesEveryFrame) {
    const Scratch scratch;
    const std::string run =
        scratch.write("run.dump", lammps_frame(0) + lammps_frame(10, NAN) + lammps_frame(20, 8));
    const Json info = json_of({"info", run});
    EXPECT_EQ(Json({info["format"], info["frames"], info["step"], info["recording"]}),
              Json({"lammps", 3, 0, nullptr}));
    EXPECT_EQ(json_of({"info", run, "--frame", "-1"})["bounds"]["max"][2], 8);
    EXPECT_EQ(run_mote({"dump", run, "--step", "20", "--where", "id == 1", "--csv"}).out,
              "id,type,x,y,z\n1,2,4,5,8\n");
    EXPECT_EQ(run_mote({"dump", run, "--all-steps", "--where", "id == 2 && z > 0", "--csv"}).out,
              "step,id,type,x,y,z\n0,2,1,1,2,3.25\n20,2,1,1,2,8\n");
    EXPECT_EQ(json_of({"find", run}, 1)["step"], 10);
    EXPECT_EQ(json_of({"find", run, "--frame", "2"})["found"], false);
    EXPECT_EQ(json_of({"view", run, "--headless"})["step"], 0);
    EXPECT_EQ(json_of({"view", run, "--headless", "--frame", "2"})["step"], 20);
    EXPECT_EQ(json_of(undrawn({"galaxy", "--from", run, "--frame", "2", "--steps", "0"}))["count"], 2);
    EXPECT_THAT(run_mote({"info", run, "--frame", "3"}).err, HasSubstr("it has 3 frames, from 0 to 2"));
    EXPECT_THAT(run_mote({"info", run, "--step", "1"}).err, HasSubstr("only steps 0, 10, 20"));
}

TEST_F(TrajectoryCommands, DiffComparesAllFramesAndPairsRowsByAKey) {
    const Scratch scratch;
    const std::string start = lammps_frame(0) + lammps_frame(10);
    const std::string a = scratch.write("a.dump", start + lammps_frame(20));
    const Json later = json_of({"diff", a, scratch.write("b.dump", start + lammps_frame(20, 4))}, 1);
    EXPECT_EQ(
        later["first"],
        Json::parse(R"({"index":0,"buffer":null,"field":"z","a":3.25,"b":4,"difference":0.75,"step":20})"));
    EXPECT_EQ(json_of({"diff", a, scratch / "b.dump", "--frame", "1"})["values"], 10);
    EXPECT_EQ(json_of({"diff", a, scratch.write("short.dump", start)}, 1)["remarks"],
              Json({"only the first has step 20"}));
    EXPECT_EQ(json_of({"diff", a, scratch.write("box.dump", with_all(read_file(a), "0 10", "0 11"))},
                      1)["remarks"][0],
              "step 0: their cells differ");

    const std::string sorted = scratch.write(
        "sorted.dump", with_all(read_file(a), "2 1 1 2 3.25\n1 2 4 5 3.25", "1 2 4 5 3.25\n2 1 1 2 3.25"));
    EXPECT_EQ(json_of({"diff", a, sorted}, 1)["equal"], false);
    EXPECT_EQ(json_of({"diff", a, sorted, "--key", "id"})["values"], 30);
    const Json lost = json_of({"diff", scratch.write("1.csv", "id,v\n5,1\n6,2\n7,3\n"),
                               scratch.write("2.csv", "id,v\n7,4\n6,2\n"), "--key", "ID"},
                              1);
    EXPECT_EQ(lost["first"]["index"], 2);
    EXPECT_EQ(lost["remarks"], Json({"only the first has the row with ID 5"}));
    EXPECT_THAT(run_mote({"diff", a, a, "--key", "z"}).err, HasSubstr("rows 0 and 1 both have 3.25"));
    EXPECT_EQ(run_mote({"diff", a, a, "--key", "absent"}).exit_code, 2);
}

TEST_F(TrajectoryCommands, TheArraysOfAFileWorkTogether) {
    const Scratch scratch;
    const auto archive = [&](const char* name, const std::vector<float>& ids,
                             const std::vector<float>& points) {
        return scratch
            .write(name, zip_of({{"velocity.npy", npy_of("(2, 3)", points)},
                                 {"id.npy", npy_of("(2,)", ids)},
                                 {"position.npy", npy_of("(2, 3)", points)}},
                                true))
            .string();
    };
    const std::string a = archive("a.npz", {8, 9}, {1, 2, 3, 4, 5, 6});
    EXPECT_EQ(json_of({"diff", a, archive("b.npz", {9, 8}, {4, 5, 6, 1, 2, 3}), "--key", "id"})["values"],
              14);
    EXPECT_EQ(run_mote({"dump", a, "--where", "id == 9 && vx == 4", "--csv"}).out, "x,y,z\n4,5,6\n");
    EXPECT_EQ(json_of({"view", a, "--headless", "--colour", "speed"})["sets"].size(), 1U);
    const auto checksum_from = [](const std::string& path) {
        return json_of(undrawn({"galaxy", "--from", path, "--steps", "2"}))["checksum"];
    };
    EXPECT_EQ(checksum_from(a),
              checksum_from(scratch.write("a.csv", "x y z vx vy vz\n1 2 3 1 2 3\n4 5 6 4 5 6\n")));
}

TEST_F(TrajectoryCommands, WordsStayWordsInFiltersExportsAndDiffs) {
    const Scratch scratch;
    const std::string a =
        scratch.write("a.csv", "kind,x,y,z,vx,vy,vz,<&>\nO,1,2,3,0,0,1,5\n=1+1,4,5,6,0,0,2,6\n");
    EXPECT_EQ(run_mote({"dump", a, "--where", "kind != O", "--csv"}).out,
              "x,y,z,vx,vy,vz,<&>,kind\n4,5,6,0,0,2,6,'=1+1\n");
    EXPECT_EQ(json_of({"find", a, "--where", "kind == 'Na'"})["found"], false);
    EXPECT_THAT(run_mote({"find", a, "--where", "kind == Na"}).err, HasSubstr("there are O, =1+1"));
    EXPECT_EQ(json_of({"diff", a, scratch.write("b.csv", with_all(read_file(a), "O,", "N,")), "--atol", "5"},
                      1)["first"]["b"],
              "N");

    const std::string later = scratch.write("a.xyz", "1\n\nO 1 2 3\n1\n\nC 1 2 3\n");
    EXPECT_EQ(json_of({"find", later, "--where", "species == C"}, 1)["step"], 1);

    EXPECT_EQ(run_mote({"dump", a, "-o", scratch / "a.vtp"}).exit_code, 0);
    const Table written = read_table(scratch / "a.vtp");
    EXPECT_EQ(names_of(written), "x y z velocity.x velocity.y velocity.z <&> kind");
    EXPECT_EQ(text_of(written, "kind"), "O =1+1");
    EXPECT_EQ(json_of({"diff", a, scratch / "a.vtp"})["values"], 16);
}

}  // namespace
}  // namespace mote::test
