// The commands that go through a folder's steps: `mote find` and `mote dump --all-steps`.

#include <gmock/gmock.h>

#include <mote/watch/watcher.hpp>

#include "support/commands.hpp"
#include "support/folders.hpp"
#include "support/tables.hpp"

namespace mote::test {
namespace {

using ::testing::HasSubstr;

/// Returns where `mote find` stops, as "STEP BUFFER AT".
std::string place_found(const Scratch& folder, Words options) {
    options.insert(options.begin(), {"find", folder / "", "--json"});
    const Outcome outcome = run_mote(options);
    if (outcome.exit_code > 1) return outcome.err;
    const Json json = Json::parse(outcome.out);
    EXPECT_EQ(json["found"], outcome.exit_code == 1);
    return json["found"] == true ? fmt::format("{} {} {}", json["step"].dump(),
                                               json["buffer"].get<std::string>(), json["at"].dump())
                                 : "nowhere";
}

TEST(Find, GivesTheFirstStepAndTheIndexAlongEachAxis) {
    const Scratch scratch;
    write_grid_that_overflows(scratch);
    EXPECT_EQ(place_found(scratch, {}), "2 grid [1,2,3,17]");
    EXPECT_EQ(place_found(scratch, {"--step", "3"}), "3 grid [1,2,3,17]");
    EXPECT_EQ(place_found(scratch, {"--where", "value > 20"}), "0 grid [0,0,1,1]");
    EXPECT_EQ(place_found(scratch, {"--where", "isnan(*)"}), "nowhere");
    EXPECT_EQ(json_of({"find", scratch / "grid_2.npy"}, 1)["index"], 577);
    EXPECT_EQ(json_of({"find", scratch / "grid_1.npy"})["step"], nullptr);
    for (const Words& words :
         {Words{"find"}, {"info"}, {"dump", "--where", "isinf(value)"}, {"diff", scratch / "grid_0.npy"}}) {
        Words command = words;
        command.push_back(scratch / "grid_2.npy");
        EXPECT_THAT(run_mote(command).out, HasSubstr("[1, 2, 3, 17]")) << words.front();
    }
}

TEST(Find, NamesMeanWhatTheyDoInTheView) {
    const Scratch scratch;
    write_fluid_and_wall(scratch);
    EXPECT_EQ(place_found(scratch, {"--where", "x > 10"}), "nowhere");  // only a velocity's x is
    EXPECT_EQ(place_found(scratch, {"--where", "x > 3"}), "0 wall [1]");
    EXPECT_EQ(place_found(scratch, {"--where", "x > 10", "--buffer", "velocities"}), "0 velocities [2]");
    EXPECT_EQ(place_found(scratch, {"--where", "velocities.x > 10"}), "0 velocities [2]");
    EXPECT_EQ(place_found(scratch, {"--where", "y == 0 && speed > 1", "--step", "1"}), "2 positions [0]");
    EXPECT_THAT(place_found(scratch, {"--where", "heat > 1"}), HasSubstr("velocities.x"));
    EXPECT_THAT(place_found(scratch, {"--where", "speed > radius"}),
                HasSubstr("never in buffers of one length"));
    EXPECT_THAT(place_found(scratch, {"--buffer", "floor"}),
                HasSubstr("the choices are positions, velocities, wall"));
}

TEST(Find, NeverCallsAFolderCleanThatItCouldNotRead) {
    const Scratch scratch;
    write_growing_cube(scratch);
    std::ignore = scratch.write("cloud_10.npy", "this is not an array");
    const Outcome outcome = run_mote({"find", scratch / ""});
    EXPECT_EQ(outcome.exit_code, 2);
    EXPECT_THAT(outcome.err, HasSubstr("cloud_10.npy"));
    EXPECT_EQ(place_found(scratch, {"--where", "x > 2"}), "20 cloud [1]");
}

TEST(DumpAllSteps, FollowsAnIdThroughRowsThatChangePlaces) {
    const Scratch scratch;
    write_growing_cube(scratch);
    const Words dump{"dump", scratch / "", "--all-steps", "--where", "id == 5"};
    const auto with = [&](const Words& more) {
        Words words = dump;
        words.insert(words.end(), more.begin(), more.end());
        return run_mote(words);
    };
    EXPECT_EQ(with({"--csv", "--index"}).out,
              "step,index,x,y,z,heat,id\n0,5,1,-1,1,15,5\n10,2,2,-2,2,10,5\n20,7,3,-3,3,5,5\n");
    const Scratch output;
    ASSERT_EQ(with({"-o", output / "five.npy"}).exit_code, 0);
    const Table table = read_table(output / "five.npy");
    EXPECT_EQ(names_of(table), "step x y z heat id");
    EXPECT_THAT(values_of(table),
                ::testing::ElementsAre(0, 1, -1, 1, 15, 5, 10, 2, -2, 2, 10, 5, 20, 3, -3, 3, 5, 5));
    EXPECT_EQ(with({"--step", "0"}).exit_code, 2);
    EXPECT_THAT(run_mote({"dump", scratch / "", "--all-steps", "--statistics", "--csv"}).out,
                ::testing::AllOf(HasSubstr("heat_min,heat_mean,heat_max"),
                                 HasSubstr("\n10,-2,0,2,0,-2,0,2,0,-2,0,2,0,0,7,14,0,0,3.5,7,0\n")));
}

TEST(DumpAllSteps, GivesAllOfAPointsBuffersAndNanWhereOneIsMissing) {
    const Scratch scratch;
    write_fluid_and_wall(scratch);
    EXPECT_EQ(run_mote({"dump", scratch / "", "--all-steps", "--start", "2", "--csv"}).out,
              "step,x,y,z,velocities.x,velocities.y,velocities.z\n0,2,1,1,12,0,-5\n1,2,1,1,nan,nan,nan\n2,2,"
              "1,1,12,0,-5\n");
    EXPECT_EQ(json_of({"find", scratch / "", "--where", "speed > 99"})["untested_steps"], Json::array({1}));
    EXPECT_THAT(
        run_mote({"view", scratch / "", "--step", "1", "--colour", "speed", "--headless", "--json"}).err,
        HasSubstr("velocities is from step 0"));
}

TEST(BreakOption, IndexIsTheRowInEveryScene) {
    for (const char* scene : {"flow", "galaxy", "spheres", "water"}) {
        const Outcome outcome = run_mote({scene, "-n", "64", "--mode", "cpu", "--headless", "--renderer",
                                          "none", "--break", "index == 5", "--json"});
        const Json stop = Json::parse(outcome.out).at("stop");
        EXPECT_THAT(stop.at("buffer").get<std::string>(), ::testing::AnyOf("particles", "positions"))
            << scene;
        EXPECT_EQ(stop.at("index"), 5) << scene;
    }
}

TEST(DumpCommand, AFilterPrefersTheBuffersOfTheSameSet) {
    const Scratch scratch;
    for (const auto& [name, rows] : {std::pair{"pos_rank0_1.npy", std::vector<float>{1, 0, 0, 2, 0, 0}},
                                     {"pos_rank1_1.npy", {3, 0, 0, 4, 0, 0}},
                                     {"vel_rank0_1.npy", {9, 0, 0, 0, 0, 0}},
                                     {"vel_rank1_1.npy", {0, 0, 0, 9, 0, 0}}})
        std::ignore = scratch.write(name, npy_of("(2, 3)", rows));
    const auto rows_where = [&](const char* filter) {
        return run_mote({"dump", scratch / "", "--buffer", "pos_rank1", "--where", filter, "--csv"}).out;
    };
    EXPECT_EQ(rows_where("speed > 5"), "x,y,z\n4,0,0\n");
    EXPECT_EQ(rows_where("vel_rank0.x > 5"), "x,y,z\n3,0,0\n");
}

TEST(DumpCommand, TakesEveryBufferAtTheSameStepAndSaysWhich) {
    const Scratch scratch;
    const std::string array = npy_of("(1,)", std::vector<float>{1});
    for (const char* name : {"a_1.npy", "a_2.npy", "b_1.npy", "b_2.npy", "c_1.npy"})
        std::ignore = scratch.write(name, array);
    EXPECT_THAT(run_mote({"dump", scratch / "", "--buffer", "b"}).err, HasSubstr("step 2 of b"));
    EXPECT_THAT(run_mote({"dump", scratch / "", "--buffer", "c"}).err, HasSubstr("step 1 of c"));

    watching::Watcher watcher({.folder = scratch / "run", .keep_all = true}, [](const std::string&) {});
    for (int step = 0; step < 5; ++step) {
        watcher.take("bad", detail::watched(std::vector<float>{step == 2 ? NAN : 0}));
        watcher.take("sound", detail::watched(std::vector<float>{0}));
    }
    watcher.flush();
    EXPECT_THAT(run_mote({"dump", scratch / "run", "--buffer", "sound"}).err, HasSubstr("step 2 of sound"));
}

}  // namespace
}  // namespace mote::test
