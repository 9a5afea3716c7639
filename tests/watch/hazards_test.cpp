// Tests a watched program that is stopped, or that meets a full disk or a closed pipe.
#include "support/hazards.hpp"

#include <gmock/gmock.h>

#include <csignal>
#include <set>

#include <mote/io/call_log.hpp>

#include "watch/recorded.hpp"
#include "watch/subject_command.hpp"

namespace mote::test {
namespace {

using ::testing::HasSubstr;
namespace fs = std::filesystem;

/// Expects the folder to hold the files that its manifest lists, and no others.
void expect_no_strays(const fs::path& folder) {
    std::set<std::string> named{Manifest::watch_marker};
    if (CallLog::is_in(folder)) named.insert(CallLog::file_name);
    if (Manifest::is_in(folder)) {
        named.insert(Manifest::file_name);
        for (const auto& [number, step] : Manifest::read(folder).steps) {
            for (const Manifest::File& file : step.files) named.insert(file.name);
        }
    }
    std::set<std::string> found;
    for (const auto& entry : fs::directory_iterator(folder)) found.insert(entry.path().filename());
    EXPECT_EQ(found, named);
}

TEST(WatchHazards, EveryBufferIsSavedUpToTheFindingBeforeTheProgramIsStopped) {
    for (const auto& [then, signal] : {std::pair("trap", SIGTRAP), std::pair("throw", SIGABRT)}) {
        const Scratch scratch;
        const Words variables{std::string("MOTE_WATCH_THEN=") + then, "MOTE_WATCH_KEEP_ALL=1"};
        EXPECT_EQ(Process(subject(scratch / "", "uncaught", variables)).wait().signal, signal);
        const Series series = Series::scan(scratch / "");
        for (const char* name : {"a", "b", "c", "d"})
            EXPECT_EQ(series.track(name).entries.size(), 151U) << name;
        expect_true_stamps(series, "d", small_count);
    }
}

TEST(WatchHazards, OnAFullDiskTheFindingTakesThePlaceOfHistory) {
    if (!can_make_small_disks()) GTEST_SKIP() << no_small_disks;
    for (const char* size : {"48k", "100k", "256k", "1m"}) {
        SCOPED_TRACE(size);
        const Scratch scratch;
        const Outcome outcome =
            Process(
                on_small_disk(scratch / "", size, subject(".", "small-buffers", {"MOTE_WATCH_KEEP_ALL=1"})))
                .wait();
        EXPECT_EQ(outcome.exit_code, 0);
        EXPECT_THAT(outcome.err, HasSubstr("Steps 149 and 150 are saved"));
        const Series series = Series::scan(scratch / "");
        EXPECT_TRUE(recorded<Stamp>(series, "a", 149) == stamps(149, small_count));
        EXPECT_TRUE(std::isnan(recorded<Stamp>(series, "a", 150)[77].value));
        EXPECT_EQ(Manifest::read(scratch / "").findings.size(), 1U);
        expect_no_strays(scratch / "");
    }
}

TEST(WatchHazards, ADiskWithRoomForOneStepKeepsTheBadOneAndSaysOnlyThat) {
    if (!can_make_small_disks()) GTEST_SKIP() << no_small_disks;
    const Scratch scratch;
    EXPECT_THAT(Process(on_small_disk(scratch / "", "800k", subject(".", ""))).wait().err,
                HasSubstr("Step 13 is saved"));
    EXPECT_THAT(Series::scan(scratch / "").steps(), ::testing::ElementsAre(13));
    expect_no_strays(scratch / "");

    const Scratch too_small;
    EXPECT_THAT(Process(on_small_disk(too_small / "", "100k", subject(".", ""))).wait().err,
                HasSubstr("It could not be saved"));
    expect_no_strays(too_small / "");
}

TEST(WatchHazards, AStandardErrorThatIsClosedHarmsNeitherTheProgramNorItsRecording) {
    for (const char* redirection : {"2>&3", "2>&-", "2>/dev/full"}) {
        SCOPED_TRACE(redirection);
        const Scratch scratch;
        const Outcome outcome =
            Process(with_closed_pipe(redirection, subject(scratch / "", "", {"MOTE_WATCH_DISK=lots"})))
                .wait();
        EXPECT_EQ(outcome.exit_code, 0);
        EXPECT_EQ(outcome.out, "done\n");
        EXPECT_TRUE(recorded<Stamp>(Series::scan(scratch / ""), "stamps", 12) == stamps(12, subject_count));
    }
}

TEST(WatchHazards, TheProgramsOwnWriteToAClosedPipeStillEndsIt) {
    const Scratch scratch;
    EXPECT_EQ(Process(with_closed_pipe(">&3 2>&3", subject(scratch / "", ""))).wait().signal, SIGPIPE);
    EXPECT_EQ(Series::scan(scratch / "").steps().back(), 19U);
}

}  // namespace
}  // namespace mote::test
