#include <gmock/gmock.h>

#include <csignal>
#include <fstream>
#include <regex>
#include <sstream>

#include "support/commands.hpp"
#include "support/machine.hpp"

namespace mote::test {
namespace {

using ::testing::HasSubstr;

/// Returns the columns of MANIFEST.tsv for each sample file.
std::vector<Words> listed_samples() {
    std::vector<Words> rows;
    std::ifstream manifest(sample("MANIFEST.tsv"));
    for (std::string line; std::getline(manifest, line);) {
        std::istringstream cells(line);
        Words& row = rows.emplace_back();
        for (std::string cell; std::getline(cells, cell, '\t');) row.push_back(cell);
    }
    return {rows.begin() + 1, rows.end()};
}

void expect_as_listed(const std::string& path, const Words& listed) {
    const Json info = json_of(path.ends_with(".bin") ? Words{"info", path, "--layout", "x:f32,y:f32,z:f32"}
                                                     : Words{"info", path});
    ASSERT_TRUE(info.is_object());
    if (listed[5] == "n/a") {
        EXPECT_TRUE(info["bounds"].is_null());
        return;
    }
    EXPECT_EQ(info["count"].dump(), listed[5]);
    std::istringstream numbers(listed[6] + ' ' + listed[7]);
    for (std::size_t i = 0; i < 6; ++i) {
        double right = 0;
        numbers >> right;
        EXPECT_NEAR(info["bounds"][i < 3 ? "min" : "max"][i % 3].get<double>(), right, 1e-6) << i;
    }
}

Words variants_of(const std::string& text) {
    const auto replaced = [](const std::string& in, const char* pattern, const char* by) {
        return std::regex_replace(in, std::regex(pattern), by);
    };
    const std::string spaced = replaced(replaced(text, "(^|\n) +", "$1"), "[ \t,]+", " ");
    std::string upper = text;
    for (char& letter : upper) letter = static_cast<char>(std::toupper(letter));
    return {replaced(text, "\n", "\r\n"),
            replaced(text, "\n", "\r"),
            replaced(text, "\n", "\n\n"),
            upper,
            "Survey of the site, part 2\nexported 2024-05-03\n\n" + text,
            replaced(spaced, " ", "\t"),
            replaced(spaced, " ", ","),
            spaced,
            replaced(replaced(spaced, " ", ";"), "\\.(?=\\d)", ",")};
}

using FileCommands = MachineTest;

TEST_F(FileCommands, EverySampleAndItsVariantsGiveTheListedCountAndBounds) {
    if (!std::filesystem::exists(sample(""))) GTEST_SKIP() << "the sample files are absent";
    const Scratch scratch;
    for (const Words& listed : listed_samples()) {
        SCOPED_TRACE(listed[0]);
        expect_as_listed(sample(listed[0]), listed);
        if (std::regex_search(listed[0], std::regex("\\.(ply|npy|bin)$"))) continue;
        for (const std::string& variant : variants_of(read_file(sample(listed[0])))) {
            SCOPED_TRACE(variant.substr(0, 150));
            expect_as_listed(scratch.write(listed[0], variant), listed);
        }
    }
    EXPECT_THAT(run_mote({"info", sample("diamond_f32x3.bin")}).err, HasSubstr("--layout"));
    EXPECT_THAT(run_mote({"info", sample("plummer_100.ini")}).err, HasSubstr("--position"));
}

TEST_F(FileCommands, InfoDumpAndDiffTellWhatIsInAFile) {
    const Scratch scratch;
    const std::string a = scratch.write("a {}.csv", "x,y,z\n1,2,3\n4,nan,6\n7,8,inf\n");
    const std::string b = scratch.write("b.txt", "1.001 2 3\n4 nan 6\n7.5 8 inf\n");
    const Json info = json_of({"info", a});
    EXPECT_EQ(
        info["fields"][1],
        Json::parse(
            R"({"name":"y","type":"f64","min":2,"max":8,"nan":1,"inf":0,"mean":5,"first_bad":1,"first_bad_at":[1]})"));
    EXPECT_EQ(info["bounds"], Json::parse(R"({"min":[1,2,3],"max":[7,8,6]})"));

    EXPECT_EQ(run_mote({"dump", a, "--where", "!isfinite(*)", "--count", "1", "--csv"}).out,
              "x,y,z\n4,nan,6\n");
    EXPECT_THAT(run_mote({"dump", a, "--start", "2", "--hex"}).out,
                ::testing::ContainsRegex("\n +2 +0x401c000000000000"));
    EXPECT_EQ(run_mote({"dump", a, "-o", scratch / "a.ply"}).exit_code, 0);
    EXPECT_EQ(json_of({"diff", a, scratch / "a.ply"})["equal"], true);

    const Json difference = json_of({"diff", a, b}, 1);
    EXPECT_EQ(difference["first"]["index"], 0);
    EXPECT_EQ(difference["worst"],
              Json::parse(R"({"index":2,"buffer":null,"field":"x","a":7,"b":7.5,"difference":0.5})"));
    EXPECT_EQ(json_of({"diff", a, b, "--atol", "0.01"}, 1)["differences"], 1);
    EXPECT_EQ(json_of({"diff", a, b, "--rtol", "0.1"})["equal"], true);

    const std::string bodies = scratch.write("bodies.txt", "0.5 1.5 2 3 4.5 5 6\n0.5 7 8 9 1 2 3\n");
    const std::string spoilt = scratch.write("spoilt.txt", "0.5 1.5 2 3 4.5 5 6\n-1 7 8 9 1 2 3\n");
    EXPECT_EQ(json_of({"diff", bodies, spoilt}, 1)["differences"], 1);

    EXPECT_EQ(run_mote({"view", a, "--headless", "--colour", "Y", "--where", "x > 1", "--screenshot",
                        scratch / "a.png"})
                  .exit_code,
              0);
    EXPECT_TRUE(std::filesystem::exists(scratch / "a.png"));
    for (const Words& bad : {Words{"dump", a, "--where", "x >"},
                             {"dump", a, "--start", "3"},
                             {"dump", a, "-o", a},
                             {"info", a, "--step", "1"},
                             {"diff", a, b, "--atol", "-1"},
                             {"view", scratch / "absent.ply"},
                             {"info", scratch / "."}}) {
        EXPECT_EQ(run_mote(bad).exit_code, 2) << bad.back();
    }
}

TEST_F(FileCommands, ABreakSavesTheStepsAroundItAndExitsWithOne) {
    const Scratch scratch;
    const std::string folder = scratch / "around";
    const Json stop =
        json_of(undrawn({"spheres", "-n", "100", "--break", "vy < -1e-4", "--save", folder}), 1)["stop"];
    EXPECT_EQ(
        stop,
        Json::parse(
            R"({"reason":"condition","step":7,"buffer":"velocities","index":0,"count":100,"id":0,"condition":"vy < -1e-4"})"));
    EXPECT_EQ(
        json_of({"info", folder})["recording"],
        Json::parse(
            R"({"scene":"spheres","step":7,"steps":[6,7,8],"buffer":"positions","buffers":["positions","velocities"],"findings":[]})"));
    EXPECT_EQ(run_mote({"dump", folder, "--step", "6", "--where", "vy < -1e-4", "--csv"}).out,
              "x,y,z,tint\n");
    const Json worst = json_of({"diff", folder, folder, "--step", "6", "--other-step", "7"}, 1)["worst"];
    EXPECT_EQ(worst["buffer"], "positions");
    EXPECT_EQ(worst["field"], "y");
    EXPECT_THAT(run_mote(undrawn({"spheres", "-n", "100", "--break", "vy < -1e-4"})).out,
                HasSubstr("at step 7, in velocities, for element 0"));
}

TEST_F(FileCommands, NoBufferOfAFolderIsPassedOverInSilence) {
    const Scratch a;
    const Scratch b;
    const auto write = [](const Scratch& folder, const char* name, float value) {
        std::ignore = folder.write(name, npy_of("(2,)", std::vector<float>{0, value}));
    };
    for (const Scratch* folder : {&a, &b}) {
        for (const char* name : {"heat_4.npy", "heat_5.npy", "late_5.npy"}) write(*folder, name, 1);
        write(*folder, "mass.npy", folder == &a ? 1 : 2);
    }
    write(a, "heat_9.npy", NAN);
    const Json at_four = json_of({"diff", a / "", b / "", "--step", "4"}, 1);
    EXPECT_EQ(at_four["first"]["buffer"], "mass");
    EXPECT_EQ(at_four["compared"], Json::parse(R"([{"buffer":"heat","step":4,"other_step":4},
                                                   {"buffer":"mass","step":0,"other_step":0}])"));
    EXPECT_THAT(run_mote({"diff", a / "", b / "", "--step", "4"}).err, HasSubstr("late is left out"));
    EXPECT_THAT(run_mote({"diff", a / "", b / ""}).err, HasSubstr("the first goes on to step 9"));
    EXPECT_EQ(json_of({"info", a / ""})["recording"]["buffers"], Json({"heat", "late", "mass"}));
    EXPECT_EQ(run_mote({"dump", b / "", "--where", "mass > 1", "--csv", "--index"}).out,
              "index,value\n1,1\n");

    write(a, "late_3.npy", 1);
    write(b, "late_2.npy", 7);
    EXPECT_THAT(run_mote({"diff", a / "", b / "", "--step", "4"}).err, HasSubstr("late is left out"));
    write(a, "late_4.npy", 1);
    EXPECT_THAT(run_mote({"diff", a / "", b / "", "--step", "4"}).err,
                HasSubstr("the second did not save it at step 4"));
    write(b, "late_4.npy", 7);
    EXPECT_EQ(json_of({"diff", a / "", b / "", "--step", "4"}, 1)["worst"]["buffer"], "late");

    write(a, "extra.npy", 1);
    EXPECT_EQ(json_of({"diff", a / "", b / ""}, 1)["remarks"][0], "only the first has the buffer extra");
    EXPECT_EQ(json_of({"diff", b / "", a / ""}, 1)["remarks"][0], "only the second has the buffer extra");
    EXPECT_THAT(run_mote(undrawn({"-n", "9", "--save", a / ""})).err, HasSubstr("would hide"));
}

TEST_F(FileCommands, ARunFromAFileResumesWithoutIt) {
    const Scratch scratch;
    const std::string bodies =
        scratch.write("bodies.txt", "m a b c vx vy vz\n1 0 0 0 0 0 0\n0.001 1 0 0 0 1 0\n");
    for (const std::string scene : {"galaxy", "flow"}) {
        const auto run_of = [&](const char* steps) {
            return undrawn({scene, "--from", bodies, "--position", "a,b,c", "--steps", steps, "--save",
                            scratch / (scene + steps)});
        };
        const Json whole = json_of(run_of("30"));
        json_of(run_of("10"));
        const Json rest = json_of(undrawn({"--resume", scratch / (scene + "10"), "--steps", "20"}));
        EXPECT_EQ(rest["checksum"], whole["checksum"]);
        EXPECT_EQ(rest["steps"], 20);
    }
    EXPECT_NEAR(json_of({"info", scratch / "galaxy30"})["bounds"]["max"][1].get<double>(),
                std::sin(30 * 0.008), 1e-3);
    const std::string others = scratch.write("others.txt", "x y z\n0 0 0\n5 5 5\n");
    EXPECT_THAT(run_mote(undrawn({"--from", others, "--save", scratch / "flow10"})).err,
                HasSubstr("another run"));
    EXPECT_THAT(run_mote(undrawn({"--resume", scratch / "flow10", "-n", "5"})).err,
                HasSubstr("the recording sets it"));
}

TEST_F(FileCommands, AKillDuringASaveLeavesARecordingThatResumes) {
    const Scratch scratch;
    const std::string folder = scratch / "run";
    const auto in_cpu_mode = [](Words arguments) {
        arguments.insert(arguments.end(), {"--mode", "cpu"});
        return undrawn(arguments);
    };
    const Json saved = json_of(in_cpu_mode({"spheres", "-n", "1M", "--steps", "0", "--save", folder}));
    // The shell kills it as soon as the first, and then the second, of its files is being written.
    for (const char* buffer : {"positions", "velocities"}) {
        Words command{
            "sh",
            "-c",
            R"(d=$1 b=$2; shift 2; "$@" & until ls "$d" | grep -q "$b.*partial" || ! kill -0 $!; do :; done; kill -9 $!; wait)",
            "sh",
            folder,
            buffer};
        for (const std::string& word :
             mote_command(in_cpu_mode({"--resume", folder, "--steps", "0", "--save", folder})))
            command.push_back(word);
        Process(command).wait();
        EXPECT_EQ(json_of(in_cpu_mode({"--resume", folder, "--steps", "0"}))["checksum"], saved["checksum"]);
    }
}

TEST_F(FileCommands, AnInterruptedRunSavesTheStepThatItReachedAndDiesOfTheSignal) {
    for (const int signal : {SIGINT, SIGTERM}) {
        Process mote(mote_command(undrawn({"-n", "5k", "--steps", "1e12", "--save", "saved", "--json"})));
        mote.interrupt(signal);
        const Outcome outcome = mote.wait();
        EXPECT_EQ(outcome.signal, signal) << outcome.err;
        const Json result = Json::parse(outcome.out);
        const Json resumed = json_of(undrawn({"--resume", mote.folder() / "saved", "--steps", "0"}));
        EXPECT_EQ(resumed["checksum"], result["checksum"]);
    }
}

TEST_F(FileCommands, ARecordingKeepsItsPlantedFault) {
    const Scratch scratch;
    const std::string folder = scratch / "saved";
    json_of(undrawn({"--fault", "update-in-place", "--steps", "2", "--save", folder}));
    EXPECT_EQ(json_of(undrawn({"--resume", folder, "--steps", "2"}))["checksum"],
              json_of(undrawn({"--fault", "update-in-place", "--steps", "4"}))["checksum"]);
    const Json refused = json_of(undrawn({"--fault", "view-past-unmap", "--steps", "1"}), 1);
    EXPECT_THAT(refused["refusal"].get<std::string>(), HasSubstr("cannot"));
}

TEST_F(FileCommands, NumPyReadsWhatMoteWrites) {
    if (Process({"env", "/usr/bin/python3", "-c", "import numpy"}).wait().exit_code != 0)
        GTEST_SKIP() << "NumPy is not installed";
    const Scratch scratch;
    json_of(undrawn({"water", "-n", "50", "--steps", "0", "--save", scratch / "run"}));
    run_mote({"dump", scratch.write("a.csv", "µ's,y\n1.5,2\n"), "-o", scratch / "named.npy"});
    run_mote({"dump", scratch.write("a.bin", "abcdef"), "--layout", "u8", "--shape", "2x3", "-o",
              scratch / "grid.npy"});
    const Outcome outcome =
        Process({"/usr/bin/python3", "-c",
                 "import numpy, sys\nv, n, g = (numpy.load(sys.argv[1] + f) for f in "
                 "('run/velocities-000000.npy', 'named.npy', 'grid.npy'))\n"
                 "print(v.dtype.names, v['id'].sum(), n[\"\\xb5's\"][0], g[1, 0], g.shape)",
                 scratch / ""})
            .wait();
    EXPECT_EQ(outcome.out, "('vx', 'vy', 'vz', 'id') 1225 1.5 100 (2, 3)\n") << outcome.err;
}

}  // namespace
}  // namespace mote::test
