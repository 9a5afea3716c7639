#include <gmock/gmock.h>

#include "support/machine.hpp"
#include "support/process.hpp"

namespace mote::test {
namespace {

using ::testing::HasSubstr;

class Lessons : public MachineTest {
protected:
    static Outcome lesson_run(const char* number, const std::string& typed) {
        Words command{"sh", "-c", R"(printf %s "$0" | "$@")", typed};
        for (const std::string& word : mote_command({"lesson", number, "--headless"}))
            command.push_back(word);
        return Process(command).wait();
    }

    /// Runs a lesson with the typed answers, and expects all to be right. They are those of docs/teaching.md.
    static void expect_all_right(const char* number, const std::string& typed, int count) {
        const Outcome outcome = lesson_run(number, typed);
        EXPECT_EQ(outcome.exit_code, 0) << outcome.err;
        EXPECT_THAT(outcome.out, HasSubstr(std::to_string(count) + " of " + std::to_string(count) +
                                           " predictions were right"));
    }
};

TEST_F(Lessons, AreListedANumberedLineEach) {
    const std::string list = Process(mote_command({"lesson"})).wait().out;
    EXPECT_THAT(list, ::testing::MatchesRegex("([1-6]\\. [^\n]+\n){6}"));
    EXPECT_EQ(lesson_run("7", "").exit_code, 2);
}

TEST_F(Lessons, ThoseThatNeedNoGpuAreWalkedToTheEnd) {
    expect_all_right("1", "a\n0\n1\nIt Is Refused\r\n", 4);
    expect_all_right("2", "b\na\nb\n", 3);
    expect_all_right("4", "40\n9984\n8\n", machine().device ? 3 : 2);
    expect_all_right("5", "1\n2\n200\na\n", 4);
}

TEST_F(Lessons, AWrongAnswerIsCorrectedAndNonsenseIsAskedAgain) {
    const std::string out = lesson_run("2", "perhaps\na\n").out;
    EXPECT_THAT(out, HasSubstr("the choices are they move, they stand still"));
    EXPECT_THAT(out, HasSubstr("You said they move. Measured here: they stand still"));
    EXPECT_THAT(out, HasSubstr("0 of 1 predictions"));
}

TEST_F(Lessons, ThoseForAGpuAreWalkedOrSayWhatIsMissing) {
    if (!machine().device) {
        EXPECT_THAT(lesson_run("3", "").err, HasSubstr("it needs an NVIDIA GPU"));
    }
    if (!can_use(Mode::pinned)) return;
    expect_all_right("3", "pinned\nzero-copy\n128\n", 3);
    expect_all_right("6", "24\na\na\n", 3);
}

TEST_F(Lessons, APlantedFaultRunsFromTheCommandLine) {
    const Outcome outcome =
        Process(mote_command({"--fault", "View_Past_Unmap", "--headless", "--steps", "2", "--size", "32x32"}))
            .wait();
    EXPECT_EQ(outcome.exit_code, 1);
    EXPECT_THAT(outcome.out, HasSubstr("its Mapping has ended"));
    EXPECT_EQ(Process(mote_command({"water", "--fault", "short-grid", "--headless"})).wait().exit_code, 2);
}

TEST_F(Lessons, TheSweepHasEveryModeThatWorksDrawnAndNot) {
    const std::string csv = Process(mote_command({"bench", "sweep", "-n", "500", "--csv"})).wait().out;
    for (const char* row : {"\"cpu 500 drawn\",ms_per_frame,", "\"cpu 500 not drawn\",ms_per_frame,"})
        EXPECT_THAT(csv, HasSubstr(row));
    EXPECT_EQ(csv.find("\"pinned 500 drawn, blocks of 1024\",ms_per_frame,") != std::string::npos,
              machine().device.has_value());
}

TEST_F(Lessons, TheStepperShowsCudasCallsInEveryTerminalAndSaysIfTheyAreRecorded) {
    for (const std::string& out : {Process(mote_command({"stepper"})).wait().out, lesson_run("1", "").out}) {
        EXPECT_THAT(out, HasSubstr("ms  cudaGraphicsMapResources(2 resources"));
        EXPECT_THAT(out, HasSubstr("[unregister]"));
        EXPECT_EQ(out.find("This is a recording") != std::string::npos,
                  machine().interop_problem.has_value());
    }
    EXPECT_THAT(Process(mote_command({"stepper", "--mode", "cpu"})).wait().out,
                HasSubstr("glMapNamedBufferRange"));
    EXPECT_THAT(Process(mote_command({"stepper", "--replay", "--json"})).wait().out,
                HasSubstr("\"is_recording\": true"));
}

}  // namespace
}  // namespace mote::test
