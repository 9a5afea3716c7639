// Tests the commands that compare two runs of a watched program, and those that read the ranks of a job.
#include <gmock/gmock.h>

#include <mote/sources/loaded_step.hpp>

#include "support/commands.hpp"
#include "watch/subject_command.hpp"

namespace mote::test {
namespace {

using ::testing::HasSubstr;

class TwoRuns : public ::testing::Test {
protected:
    [[nodiscard]] std::string record(const char* name, const Words& variables) const {
        const Outcome outcome = Process(subject(scratch / name, "points", variables)).wait();
        EXPECT_EQ(outcome.exit_code, 0) << outcome.err;
        return scratch / name;
    }

    /// Records three ranks, with the variables that a launcher would set.
    [[nodiscard]] std::string record_job(const char* name, const char* rank, Words variables) const {
        for (const char* number : {"=2", "=0", "=1"}) {
            variables.push_back(std::string(rank) + number);
            std::ignore = record(name, variables);
        }
        return scratch / name;
    }

    Scratch scratch;
};

TEST_F(TwoRuns, DiffFindsTheFirstStepWithoutSnapshotsAndSaysHowToSaveIt) {
    const std::string good = record("good", {"MOTE_WATCH_EVERY=0"});
    const std::string bad = record("bad", {"MOTE_WATCH_EVERY=0", "BUG_AT=23"});
    const Outcome outcome = run_mote({"diff", good, bad, "--first"});
    EXPECT_EQ(outcome.exit_code, 1);
    EXPECT_THAT(outcome.out,
                HasSubstr("first differ at step 23, in positions: the maximum of x is 255 and 1077"));
    EXPECT_THAT(outcome.out, HasSubstr("MOTE_WATCH_STEPS=22:23"));

    const Json same = json_of({"diff", good, good, "--first"});
    EXPECT_TRUE(same["first_step"].is_null() && same["first_buffer"].is_null() && same["equal"] == true);
    EXPECT_EQ(run_mote({"diff", good, bad, "--first", "--atol", "1000"}).exit_code, 0);
    EXPECT_EQ(run_mote({"diff", good, bad, "--first", "--buffer", "stamps"}).exit_code, 0);
    EXPECT_EQ(run_mote({"diff", good, bad, "--first", "--buffer", "nothing"}).exit_code, 2);

    const Json again =
        json_of({"diff", record("good-2", {"MOTE_WATCH_EVERY=0", "MOTE_WATCH_STEPS=22:23"}),
                 record("bad-2", {"MOTE_WATCH_EVERY=0", "MOTE_WATCH_STEPS=22:23", "BUG_AT=23"}), "--first"},
                1);
    EXPECT_EQ(again["first_step"], 23);
    EXPECT_EQ(again["first_buffer"], "positions");
    EXPECT_EQ(again["first"]["index"], 77);
}

TEST_F(TwoRuns, DiffComparesTheSnapshotsOfRecordingsThatHaveNoLog) {
    const std::string good = record("good", {"MOTE_WATCH_EVERY=2", "MOTE_WATCH_KEEP_ALL=1"});
    const std::string bad = record("bad", {"MOTE_WATCH_EVERY=3", "MOTE_WATCH_KEEP_ALL=1", "BUG_AT=20"});
    std::filesystem::remove(scratch / "good/calls.bin");
    const Json found = json_of({"diff", good, bad, "--first"}, 1);
    EXPECT_EQ(found["first_step"], 24);
    EXPECT_EQ(found["first_buffer"], "positions");
}

TEST_F(TwoRuns, TheViewerColoursPointsByTheirDifference) {
    const std::string good = record("good", {"MOTE_WATCH_KEEP_ALL=1"});
    const std::string bad =
        record("bad", {"MOTE_WATCH_KEEP_ALL=1", "BUG_AT=23", "MOTE_WATCH_AGAINST=" + good});
    const Json view = json_of(
        {"view", bad, "--against", good, "--headless", "--size", "200x150", "--where", "difference > 0"});
    EXPECT_EQ(view["step"], 23);
    EXPECT_EQ(view["sets"][0]["drawn"], 1);
    EXPECT_EQ(view["colours"][0]["name"], "difference");
    EXPECT_THAT(run_mote({"info", bad}).out, HasSubstr("first held in \"positions\" at step 23\n"));
}

TEST_F(TwoRuns, ArraysGetAMapOfTheirDifference) {
    const auto series_of = [&](const char* name, float last) {
        std::vector<float> cells(40);
        cells.back() = last;
        return std::make_shared<const Series>(Series::scan(scratch.write(name, npy_of("(2, 20)", cells))));
    };
    const LoadedStep loaded = LoadedStep::open(series_of("a.npy", 1), {.against = series_of("b.npy", 4)});
    const Table& table = loaded.buffers.front().table();
    EXPECT_THAT(table.shape, ::testing::ElementsAre(2, 20));
    EXPECT_EQ(detail::load_real(table.layout.fields.front(), table.row(39)), 3);
}

TEST_F(TwoRuns, FindSaysThatStepsWereNotSaved) {
    const std::string thinned = record("a", {"MOTE_WATCH_EVERY=10", "BUG_AT=23"});
    EXPECT_THAT(run_mote({"find", thinned, "--where", "x > 1000"}).err,
                HasSubstr("only the saved steps were searched"));
    Process(subject(scratch / "b", "", {"MOTE_WATCH_EVERY=10", "MOTE_WATCH_CONDITION=none"})).wait();
    EXPECT_THAT(run_mote({"find", scratch / "b"}).err,
                HasSubstr("not finite in stamps at step 13, which was not saved"));
}

TEST_F(TwoRuns, PointsArePairedByTheirIds) {
    const auto series_of = [&](const char* name, const char* rows) {
        return std::make_shared<const Series>(
            Series::scan(scratch.write(name, std::string("id,x,y,z\n") + rows)));
    };
    const LoadedStep loaded = LoadedStep::open(series_of("a.csv", "5,0,0,0\n6,1,1,1\n7,2,2,2\n"),
                                               {.against = series_of("b.csv", "6,1,4,5\n5,0,0,0\n")});
    const Table& table = loaded.buffers.back().table();
    std::vector<double> differences(table.count);
    for (std::size_t row = 0; row < table.count; ++row)
        differences[row] = detail::load_real(table.layout.fields.front(), table.row(row));
    EXPECT_THAT(differences, ::testing::ElementsAre(0, 5, HUGE_VAL));
}

void expect_a_bug_in_rank_1(const std::string& good, const std::string& bad) {
    const Json difference = json_of({"diff", good, bad, "--first"}, 1);
    EXPECT_EQ(difference["first_step"], 23);
    EXPECT_EQ(difference["first_buffer"], "rank-1/positions");
    EXPECT_EQ(difference["first_rank"], 1);
    const Json found = json_of({"find", bad, "--where", "x > 1000"}, 1);
    EXPECT_EQ(found["step"], 23);
    EXPECT_EQ(found["rank"], 1);
    const Json view = json_of({"view", bad, "--headless", "--size", "200x150"});
    ASSERT_EQ(view["sets"].size(), 3U);
    EXPECT_EQ(view["sets"][2]["name"], "rank-2/positions");
    EXPECT_THAT(run_mote({"info", bad}).out, HasSubstr("first held in \"rank-1/positions\" at step 23"));
}

TEST_F(TwoRuns, MpirunGivesEachRankARecording) {
    if (Process({"env", "mpirun", "--version"}).wait().out.find("Open MPI") == std::string::npos)
        GTEST_SKIP() << "Open MPI's mpirun is not installed";
    const auto run_job = [&](const Words& variables) {
        Words command{"mpirun", "--allow-run-as-root", "--oversubscribe", "-n", "3"};
        std::ranges::copy(subject(scratch / "", "points", variables), std::back_inserter(command));
        const Outcome outcome = Process(command).wait();
        EXPECT_EQ(outcome.exit_code, 0) << outcome.err;
        return outcome.err;
    };
    run_job({});
    EXPECT_THAT(run_job({"BUG_AT=23", "BUG_RANK=1", "MOTE_WATCH_AGAINST=" + (scratch / "").string()}),
                HasSubstr("rank 1: 'positions' is the first to differ"));
    expect_a_bug_in_rank_1(scratch / "", scratch / "run-2");
}

TEST_F(TwoRuns, TorchrunAndSlurmDoSoToo) {
    const std::string good = record_job("good", "SLURM_PROCID", {"SLURM_STEP_NUM_TASKS=3", "SLURM_JOB_ID=7"});
    expect_a_bug_in_rank_1(good, record_job("bad", "RANK",
                                            {"WORLD_SIZE=3", "BUG_AT=23", "BUG_RANK=1",
                                             "MOTE_WATCH_CONDITION=positions: x > 1000"}));
}

TEST_F(TwoRuns, ARankThatHasAFolderOfItsOwnRecordsThere) {
    EXPECT_TRUE(Manifest::is_in(record("out/rank1", {"RANK=1", "WORLD_SIZE=2"})));
    EXPECT_TRUE(Manifest::is_in(record("alone", {"SLURM_PROCID=0", "SLURM_NTASKS=1"})));
    EXPECT_EQ(json_of({"info", scratch / "out"})["buffer"], "positions");
}

}  // namespace
}  // namespace mote::test
