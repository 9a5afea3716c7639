// Tests `mote::watch` from outside, by running the program in subject.cpp and reading its output and
// recording.
#include "support/process.hpp"

#include <gmock/gmock.h>

#include <random>
#include <thread>

#include <mote/io/call_log.hpp>

#include "support/machine.hpp"
#include "watch/recorded.hpp"
#include "watch/subject_command.hpp"

namespace mote::test {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::Not;
namespace fs = std::filesystem;

/// Kills the watched program while it writes to a recording with a small disk budget, and checks that every
/// listed step is intact.
void kill_and_check(const std::string& scenario, std::chrono::microseconds delay) {
    const Scratch scratch;
    std::uint64_t committed = 0;
    {
        const Process running(subject(scratch / "", scenario, {"MOTE_WATCH_DISK=3M"}));
        for (int i = 0; i < 60'000 && !Manifest::is_in(scratch / ""); ++i)
            std::this_thread::sleep_for(std::chrono::milliseconds(1));
        committed = Manifest::read(scratch / "").current;
        std::this_thread::sleep_for(delay);
    }
    const Series series = Series::scan(scratch / "");
    EXPECT_GE(series.steps().back(), committed);
    EXPECT_TRUE(CallLog::is_in(scratch / ""));
    expect_true_stamps(series, "stamps", subject_count);
}

class WatchedProgram : public MachineTest {
protected:
    // NOLINTNEXTLINE(modernize-use-nodiscard): some tests want only what it leaves
    Outcome run(const std::string& scenario, const Words& variables = {}) const {
        return Process(subject(folder(), scenario, variables)).wait();
    }
    [[nodiscard]] fs::path folder() const { return scratch_ / "it's here"; }
    [[nodiscard]] Series series() const { return Series::scan(folder()); }

    static void survives_kills(const std::string& scenario) {
        std::vector<std::jthread> threads;
        threads.reserve(5);
        for (unsigned thread = 0; thread < 5; ++thread) {
            threads.emplace_back([&scenario, thread] {
                std::mt19937 random(thread);
                for (int i = 0; i < 20; ++i)
                    EXPECT_NO_THROW(kill_and_check(scenario, std::chrono::microseconds(random() % 50'000)));
            });
        }
    }

private:
    Scratch scratch_;
};

TEST_F(WatchedProgram, GoesOnAndPrintsTheCommandOnceAndMoteNamesTheStep) {
    const Outcome outcome = run("fork");
    EXPECT_EQ(outcome.out, "done\n");
    EXPECT_THAT(outcome.err,
                HasSubstr("/it'\\''s here'\nmote watch: NaN or infinity in 'stamps' at step 13, element 77"));
    EXPECT_EQ(series().steps().size(), 20U);
    EXPECT_THAT(Process(mote_command({"dump", folder(), "--where", "isnan(*)", "--csv"})).wait().out,
                HasSubstr("\n13,77,nan\n"));
    EXPECT_THAT(Process(mote_command({"info", folder()})).wait().out, HasSubstr("at step 13, element 77"));
    EXPECT_THAT(Process(mote_command({"--resume", folder(), "--headless"})).wait().err,
                HasSubstr("a watched program"));
}

TEST_F(WatchedProgram, NumPyOpensItsFiles) {
    if (Process({"/usr/bin/python3", "-c", "import numpy"}).wait().exit_code != 0)
        GTEST_SKIP() << "NumPy is not installed";
    run("");
    EXPECT_EQ(
        Process({"/usr/bin/python3", "-c", "import numpy, sys; print(numpy.load(sys.argv[1])['value'][3])",
                 folder() / "stamps-000002.npy"})
            .wait()
            .out,
        "17.0\n");
}

TEST_F(WatchedProgram, MayTrapFloatsOrExitFromASignal) {
    EXPECT_EQ(run("trapping", {"MOTE_WATCH_CONDITION=value < 0"}).out, "done\n");
    EXPECT_EQ(run("interrupted", {"MOTE_WATCH_EVERY=0"}).exit_code, 0);
}

TEST_F(WatchedProgram, TwoRunsAreComparedAtAStepThatBothHave) {
    run("");
    run("", {"MOTE_WATCH_EVERY=5"});
    const Outcome outcome = Process(mote_command({"diff", folder(), folder() / "run-2"})).wait();
    EXPECT_THAT(outcome.err, HasSubstr("comparing stamps at step 19"));
    EXPECT_THAT(Process(mote_command({"info", folder()})).wait().err, HasSubstr("the latest is in"));
}

TEST_F(WatchedProgram, IsTurnedOff) {
    EXPECT_EQ(run("", {"MOTE_WATCH= Off\r"}).err, "");
    EXPECT_FALSE(fs::exists(folder()));
}

TEST_F(WatchedProgram, IsThinnedOutAndToldOfABadValue) {
    EXPECT_THAT(run("", {"MOTE_WATCH_EVERY=10", "MOTE_WATCH_DISK=lots"}).err,
                HasSubstr("MOTE_WATCH_DISK is ignored"));
    EXPECT_THAT(series().steps(), ElementsAre(0, 10, 12, 13, 19));
}

TEST_F(WatchedProgram, ThrowsOrTrapsWithItsEvidenceSaved) {
    const Outcome trapped = run("", {"MOTE_WATCH_THEN=trap", "MOTE_WATCH_EVERY=0"});
    EXPECT_NE(trapped.exit_code, 0);
    EXPECT_EQ(trapped.out, "");
    EXPECT_THAT(series().steps(), ElementsAre(12, 13));
    EXPECT_EQ(run("", {"MOTE_WATCH_THEN=throw", "MOTE_WATCH_CONDITION=value == 100 && step == 4"}).out,
              "caught stamps 4 72\n");
}

TEST_F(WatchedProgram, OutlivesADiskThatRefusesAndWarnsOnce) {
    const Outcome outcome = run("small-disk");
    EXPECT_EQ(outcome.out, "done\n");
    EXPECT_EQ(std::ranges::count(outcome.err, '\n'), 3);
    EXPECT_THAT(outcome.err, HasSubstr("File too large"));
    EXPECT_THAT(outcome.err, HasSubstr("at step 13, element 77"));
    EXPECT_THAT(Process(subject(folder() / ".mote-watch" / "x", "")).wait().err,
                HasSubstr("Conditions are still checked"));
}

TEST_F(WatchedProgram, LeavesWholeStepsWhenKilled) {
    survives_kills("endless");
}

class WatchedGpuProgram : public WatchedProgram {
protected:
    void SetUp() override { static_cast<void>(can_use(device_memory())); }
};

TEST_F(WatchedGpuProgram, NeverWaitsAndLaterNamesTheOriginalStep) {
    const Outcome outcome = run("gpu-blocked", {"MOTE_WATCH_THEN=throw", "MOTE_WATCH_EVERY=4"});
    EXPECT_EQ(outcome.out, "queued\ncaught stamps 13 77\n");
    EXPECT_THAT(series().steps(), ElementsAre(0, 4, 8, 12, 13, 16));
    for (const std::uint64_t step : {0U, 4U, 8U, 12U})
        EXPECT_TRUE(recorded<Stamp>(series(), "stamps", step) == stamps(step, subject_count));
    EXPECT_EQ(recorded<Stamp>(series(), "stamps", 13)[77].step, 13U);
}

TEST_F(WatchedGpuProgram, SavesEveryNameAtAFindingHoweverFarTheHostIsAhead) {
    const Outcome outcome = run("gpu-blocked-names", {"MOTE_WATCH_EVERY=0"});
    EXPECT_LT(outcome.err.find("'stamps' at step 13"), outcome.err.find("'before' at step 18"))
        << outcome.err;
    const Series all = series();
    ASSERT_EQ(all.findings().size(), 2U);
    for (const char* name : {"before", "after"}) {
        for (const std::uint64_t step : {12U, 13U})
            EXPECT_TRUE(recorded<Stamp>(all, name, step) == stamps(step, subject_count)) << name << step;
    }
    EXPECT_TRUE(recorded<Stamp>(all, "before", 17) == stamps(17, subject_count));
    EXPECT_THAT(outcome.err, HasSubstr("for the finding at step 18, these could not be saved"));
    EXPECT_EQ(CallLog(folder()).calls().at("after").size(), 21U);
}

TEST_F(WatchedGpuProgram, KeepsItsOwnErrorsAndItsCaptures) {
    EXPECT_EQ(run("gpu-pending-error").exit_code, 0);
    const Outcome captured = run("gpu-graph");
    EXPECT_EQ(captured.exit_code, 0) << captured.err;
    EXPECT_THAT(captured.err, HasSubstr("while its stream is captured"));
}

TEST_F(WatchedGpuProgram, IsStillCheckedWhenTheCardRefusesACopy) {
    const Outcome outcome = run("gpu-no-room");
    EXPECT_EQ(outcome.exit_code, 0) << outcome.err;
    EXPECT_THAT(outcome.err, HasSubstr("too little memory is free"));
    EXPECT_THAT(outcome.err, HasSubstr("at step 13, element 77"));
}

TEST_F(WatchedGpuProgram, LosesNoFindingToALaterMistakeAndExitsCleanly) {
    for (int i = 0; i < 15; ++i) {  // repeated, because the exit races with the freeing of the copies
        const Outcome outcome = run("gpu-late-mistake", {"MOTE_WATCH_THEN=throw"});
        EXPECT_EQ(outcome.out, "caught stamps 1 77\n");
        EXPECT_EQ(outcome.exit_code, 1);
    }
    EXPECT_THAT(series().steps(), ElementsAre(0, 1));
}

TEST_F(WatchedGpuProgram, MayResetTheDeviceAfterAFlush) {
    const Outcome outcome = run("gpu-reset");
    EXPECT_EQ(outcome.exit_code, 0) << outcome.err;
    EXPECT_THAT(outcome.err, Not(HasSubstr("no longer watched")));
    for (const std::uint64_t step : {9U, 19U, 29U, 39U})
        EXPECT_TRUE(recorded<Stamp>(series(), "stamps", step) == stamps(step, subject_count));
}

TEST_F(WatchedGpuProgram, NeedsNoLayoutForCudasTypes) {
    const std::string said = run("gpu-types").err;
    for (const char* words : {"element 1: x = 5, y = 6, z = inf, w = 8", "element 1: x = nan, y = 3",
                              "element 2: value = nan", "element 0: x = 1, y = 2, z = 3"})
        EXPECT_THAT(said, HasSubstr(words));
}

TEST_F(WatchedGpuProgram, LeavesWholeStepsWhenKilled) {
    survives_kills("gpu-endless");
}

TEST_F(WatchedGpuProgram, TheExampleNamesItsPlantedBug) {
    const Outcome outcome =
        Process({"env", "MOTE_WATCH_DIR=" + folder().string(), program("planted_bug", MOTE_EXAMPLE)}).wait();
    EXPECT_EQ(outcome.exit_code, 0);
    EXPECT_THAT(outcome.err, HasSubstr("NaN or infinity in 'beads' at step 900, element 12345: "));
    EXPECT_THAT(series().steps(), ::testing::IsSupersetOf({899, 900}));
}

TEST_F(WatchedGpuProgram, LeavesWholeStepsAndItsErrorAfterAnIllegalAddress) {
    if (std::getenv("MOTE_TEST_FAULTS") == nullptr)
        GTEST_SKIP() << "this makes a kernel fault, so it runs only with MOTE_TEST_FAULTS=1";
    const Outcome outcome = run("gpu-fault");
    EXPECT_EQ(outcome.exit_code, 7) << outcome.err;
    EXPECT_THAT(outcome.err, HasSubstr("at step 10, element 77"));
    EXPECT_THAT(outcome.err, HasSubstr("illegal memory access"));
    for (std::uint64_t step = 0; step < 10; ++step)
        EXPECT_TRUE(recorded<Stamp>(series(), "stamps", step) == stamps(step, subject_count));
}

}  // namespace
}  // namespace mote::test
