// Tests the Watcher inside the test process, with buffers in each kind of memory.
#include <gmock/gmock.h>
#include <sys/mman.h>

#include <numeric>
#include <thread>

#include <mote/interop/mapping.hpp>
#include <mote/interop/vbo.hpp>

#include "watch/watching.hpp"

namespace mote::test {
namespace {

struct Mixed {
    std::int8_t flag;
    double energy;
    std::int32_t cell;
    float spin[3];  // NOLINT(modernize-avoid-c-arrays)
};

}  // namespace
}  // namespace mote::test

MOTE_LAYOUT(mote::test::Mixed, spin, cell, energy, flag);

namespace mote::test {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::Not;
namespace fs = std::filesystem;

INSTANTIATE_TEST_SUITE_P(, WatchingIn,
                         ::testing::Values(
                             host_memory, device_memory, managed_memory, +[] { return pinned_memory(); },
                             vbo_memory),
                         [](const auto& test) { return to_string(test.param().kind()); });

TEST_P(WatchingIn, CountsStepsFromZeroUnderEachName) {
    for (std::uint64_t step = 0; step < 5; ++step) {
        EXPECT_FALSE(take_copy("a", stamps(step, 3001)));
        take_copy("b", stamps(100 * step, 7), {.step = 100 * step});
    }
    const Series series = finish();
    EXPECT_THAT(series.steps(), ElementsAre(0, 1, 2, 3, 4, 100, 200, 300, 400));
    expect_true_stamps(series, "a", 3001);
    expect_true_stamps(series, "b", 7);
    EXPECT_EQ(said, "to see it, run: mote view " + folder().string() + '\n');
}

TEST_P(WatchingIn, SavesTheFirstBadStepAndTheOneBeforeWhenNoSnapshotIsDue) {
    start({.every = 0});
    for (std::uint64_t step = 0; step < 12; ++step) {
        std::vector<Stamp> data = stamps(step, 5003);
        if (step >= 8) data[4000].value = data[5002].value = -INFINITY;
        EXPECT_EQ(take_copy("a", data).has_value(), step == 8);
    }
    const Series series = finish();
    EXPECT_THAT(series.steps(), ElementsAre(7, 8));
    EXPECT_TRUE(recorded<Stamp>(series, "a", 7) == stamps(7, 5003));
    EXPECT_EQ(recorded<Stamp>(series, "a", 8)[4000].value, -INFINITY);
    EXPECT_THAT(said, HasSubstr("NaN or infinity in 'a' at step 8, element 4000, the first of 2: step = 8, "
                                "index = 4000, value = -inf. Steps 7 and 8 are saved"));
}

TEST_P(WatchingIn, FindsABadValueInAnyFloatFieldAndPlaceAndNoneInIntegers) {
    const std::vector<Mixed> good(2500, {-1, 1e300, -1, {3e38F, 0, -0.0F}});
    EXPECT_FALSE(take_copy("good", good));
    for (const std::size_t index : {0U, 1023U, 1024U, 2499U}) {
        std::vector<Mixed> data = good;
        (index % 2 == 0 ? data[index].energy = NAN : data[index].spin[2] = INFINITY);
        const auto report = take_copy(std::to_string(index), data);
        EXPECT_EQ(report ? report->error.index() : no_index, index);
    }
    for (const std::size_t count : {1U, 2U, 5U, 4099U}) {
        std::vector<float> data(count);
        data.back() = NAN;
        EXPECT_TRUE(take_copy("tail " + std::to_string(count), data)) << count;
    }
    EXPECT_EQ(recorded<Mixed>(finish(), "good", 0)[2499].energy, 1e300);
}

TEST_P(WatchingIn, TakesAnyFilterOrNoneAndFallsBackOnAWrongOne) {
    const auto report = take_copy("a", stamps(3, 900),
                                  {.condition = "value > 500 && index % 7 == 0", .then = Then::throw_error});
    EXPECT_EQ(report ? report->error.index() : no_index, 483U);
    EXPECT_TRUE(report && report->then == Then::throw_error);
    EXPECT_FALSE(take_copy("b", std::vector{1.0F, NAN}, {.condition = ""}));
    EXPECT_TRUE(take_copy("c", std::vector{1.0F, NAN}, {.condition = "speed > 1"}));
    EXPECT_THAT(said, HasSubstr("'c' is checked only for NaN and infinity"));
}

TEST_P(WatchingIn, FollowsACountThatChangesAndAnotherType) {
    const std::array<std::size_t, 6> counts{10, 0, 5000, 20, 9000, 9001};
    for (std::uint64_t step = 0; step < counts.size(); ++step) take_copy("a", stamps(step, counts.at(step)));
    take_copy("a", std::vector{1.0, 2.0});
    EXPECT_TRUE(take_copy("a", std::vector<double>{3, 4, NAN}));
    const Series series = finish();
    for (std::uint64_t step = 0; step < counts.size(); ++step)
        EXPECT_TRUE(recorded<Stamp>(series, "a", step) == stamps(step, counts.at(step)));
    EXPECT_THAT(recorded<double>(series, "a", 6), ElementsAre(1, 2));
}

TEST_P(WatchingIn, PacksPitchedAndStridedDataAndIgnoresThePadding) {
    std::vector<float> all(std::size_t{8} * 700, NAN);
    std::vector<float> packed;
    packed.reserve(all.size());
    for (std::size_t i = 0; i < all.size(); ++i) {
        if (i % 8 < 5) packed.push_back(all[i] = static_cast<float>(i));
    }
    Buffer<float> buffer(all, memory());
    const Mapping mapping({buffer});
    const float* first = mapping.view(buffer).data();
    EXPECT_FALSE(take("rows", Span2D(first, {5, 700}, 32)));
    EXPECT_FALSE(take("column", Span(first + 3, 700), {.stride_bytes = 32}));
    EXPECT_TRUE(take("padding", Span(first + 5, 700), {.stride_bytes = 32}));
    take("wider", Span2D(first + 8, {6, 699}, 32));
    const Series series = finish();
    EXPECT_EQ(recorded<float>(series, "rows", 0), packed);
    EXPECT_THAT(series.read("rows", 0, {}).shape, ElementsAre(700, 5));
    EXPECT_EQ(recorded<float>(series, "column", 0).back(), (8 * 699) + 3);
    EXPECT_THAT(said, HasSubstr("element 5 (row 0, column 5), the first of 699"));
}

TEST_P(WatchingIn, TakesFunctionsOfSeveralFieldsFromStridedData) {
    std::vector<Vec3> all(1400, Vec3{1, 2, 2});
    all[301] = {NAN, 1e6F, 0};  // this element lies between the watched ones
    all[800] = {3, 4, 12};
    all[1000] = {0, 0, NAN};
    Buffer<Vec3> buffer(all, memory());
    const Mapping mapping({buffer});
    const auto first_bad = [&](const std::string& condition) {
        const auto report = take(condition, Span(mapping.view(buffer).data(), 700),
                                 {.condition = condition, .stride_bytes = 2 * sizeof(Vec3)});
        return report ? report->error.index() : no_index;
    };
    EXPECT_EQ(first_bad("length(*) > 12"), 400U);
    EXPECT_EQ(first_bad("isnan(*)"), 500U);
}

TEST_P(WatchingIn, ChecksEveryFieldOfAWideElement) {
    std::vector<std::array<double, 1024>> rows(40);
    EXPECT_FALSE(take_copy("wide", rows));
    rows[33][1021] = NAN;
    const std::optional<Report> report = take_copy("wide", rows);
    EXPECT_EQ(report ? report->error.index() : no_index, 33U) << said;
}

TEST_P(WatchingIn, StillChecksWhatItHasNoRoomToCopy) {
    start({.memory_bytes = 1000});
    std::vector<Stamp> data = stamps(0, 1000);
    take_copy("a", data);
    data[999].value = NAN;
    EXPECT_TRUE(take_copy("a", data));
    EXPECT_THAT(said, HasSubstr("MOTE_WATCH_MEMORY"));
    EXPECT_THAT(said,
                HasSubstr("step 1, element 999: step = 0, index = 999, value = nan. It could not be saved"));
}

TEST_P(WatchingIn, TakesAnyShapeAndStrides) {
    std::vector<float> all(60);
    std::iota(all.begin(), all.end(), 0.0F);
    all[23] = NAN;
    Buffer<float> buffer(all, memory());
    const Mapping mapping({buffer});
    const auto take_array = [&](const char* name, std::size_t first, const std::vector<std::size_t>& shape,
                                const std::vector<std::ptrdiff_t>& strides) {
        const auto outcome = watcher().take(name, {.what = {.data = mapping.view(buffer).data() + first},
                                                   .options = {.blocking = true},
                                                   .layout_text = "f32",
                                                   .shape = shape,
                                                   .strides = strides.empty() ? nullptr : strides.data()});
        return outcome.report ? outcome.report->error.index() : no_index;
    };
    EXPECT_EQ(take_array("packed", 0, {3, 4, 5}, {}), 23U);
    EXPECT_EQ(take_array("transposed", 0, {5, 4, 3}, {4, 20, 80}), 37U);
    EXPECT_EQ(take_array("reversed", 9, {4}, {-8}), no_index);
    EXPECT_EQ(take_array("broadcast", 1, {2, 3}, {0, 4}), no_index);
    EXPECT_EQ(take_array("single", 7, {}, {}), no_index);
    EXPECT_EQ(take_array("empty", 0, {4, 0}, {}), no_index);
    const Series series = finish();
    EXPECT_THAT(said, HasSubstr("element 37 ([3, 0, 1])"));
    EXPECT_THAT(series.read("transposed", 0, {}).shape, ElementsAre(5, 4, 3));
    EXPECT_EQ(recorded<float>(series, "transposed", 0)[5], 45);
    EXPECT_THAT(recorded<float>(series, "reversed", 0), ElementsAre(9, 7, 5, 3));
    EXPECT_THAT(recorded<float>(series, "broadcast", 0), ElementsAre(1, 2, 3, 1, 2, 3));
    EXPECT_THAT(recorded<float>(series, "single", 0), ElementsAre(7));
    EXPECT_EQ(series.read("empty", 0, {}).count, 0U);
}

TEST_P(WatchingIn, SavesEveryNameAtAFindingWhereverItIsInTheStep) {
    start({.every = 0});
    for (std::uint64_t step = 0; step < 12; ++step) {
        std::vector<Stamp> data = stamps(step, 300);
        take_copy("before", data);
        if (step == 8) data[5].value = NAN;
        take_copy("bad", data);
        take_copy("after", std::vector<int>(9, static_cast<int>(step)));
    }
    const Series series = finish();
    EXPECT_THAT(series.steps(), ElementsAre(7, 8));
    for (const Series::Track& track : series.tracks()) EXPECT_EQ(track.entries.size(), 2U) << track.name;
    expect_true_stamps(series, "before", 300);
    EXPECT_EQ(recorded<int>(series, "after", 7)[8], 7);
    EXPECT_THAT(said, Not(HasSubstr("could not")));
}

TEST_F(Watching, ANameThatIsSeldomWatchedIsSavedAtAFindingToo) {
    start({.every = 0});
    for (std::uint64_t step = 0; step < 25; ++step) {
        take("a", stamps(step, 10), {.step = step, .condition = "step == 20"});
        if (step % 10 == 0) take("seldom", stamps(step, 10), {.step = step});
    }
    EXPECT_TRUE(recorded<Stamp>(finish(), "seldom", 20) == stamps(20, 10));
}

TEST_F(Watching, ALaterCallAtTheSameStepDoesNotReplaceAFinding) {
    start({.wanted_steps = {{0, 0}}});
    take("a", std::vector{NAN}, {.step = 0});
    take("a", std::vector{1.0F}, {.step = 0});
    take("b", std::vector{NAN}, {.step = 0});
    EXPECT_TRUE(std::isnan(recorded<float>(finish(), "a", 0).at(0)));
}

TEST_F(Watching, NamesWhatItCouldNotSaveAtAFinding) {
    start({.every = 0, .memory_bytes = 3000});
    for (std::uint64_t step = 0; step < 6; ++step) {
        take("small", stamps(step, 100), {.condition = "step == 4"});
        take("large", stamps(step, 1000));
    }
    EXPECT_THAT(
        said,
        HasSubstr(
            "these could not be saved: 'large' at steps 3 and 4. Another run with MOTE_WATCH_STEPS=3:4"));
}

TEST_P(WatchingIn, AFlushSavesTheLastStepOfNamesThatAreNotChecked) {
    start({.every = 100});
    for (int step = 0; step < 7; ++step) take_copy("ids", std::vector<int>(50, step));
    EXPECT_THAT(finish().steps(), ElementsAre(0, 6));
}

TEST_F(Watching, WantedStepsAreSavedAndKeptWhateverElseIs) {
    start({.every = 50, .disk_bytes = 40'000, .wanted_steps = {{12, 13}}});
    for (std::uint64_t step = 0; step < 1000; ++step) take("a", stamps(step, 10), {.keep_all = true});
    const Series series = finish();
    EXPECT_THAT(series.steps(), ::testing::IsSupersetOf({12, 13, 999}));
    EXPECT_THAT(series.steps(), Not(::testing::Contains(50)));
}

TEST_F(Watching, AConditionCanBeAimedAtOneName) {
    start({.conditions = watching::ConditionList("Velocities: speed > 4; `a:b` : none ; x > 100")});
    const std::vector<Vec3> data{{3, 4, 0}, {200, NAN, 0}};
    const auto first_match = [&](const char* name) {
        const auto report = take(name, data);
        return report ? report->error.index() : no_index;
    };
    EXPECT_EQ(first_match("velocities"), 0U);
    EXPECT_EQ(first_match("a:b"), no_index);
    EXPECT_EQ(first_match("other"), 1U);
    EXPECT_REFUSED(watching::ConditionList("a: x > 1; a: x < 0"), InputError, "two conditions for one name");
}

TEST_F(Watching, TheDiskBudgetCountsWholeBlocks) {
    start({.disk_bytes = 1 << 20});
    for (std::uint64_t step = 0; step < 300; ++step) {
        for (const char* name : {"a", "b", "c"}) take(name, stamps(step, 2), {.keep_all = true});
    }
    EXPECT_TRUE(finish().track("c").entries.contains(299));
    std::size_t bytes = 0;
    for (const auto& file : fs::directory_iterator(folder()))
        bytes += (file.file_size() + 4095) / 4096 * 4096;
    EXPECT_LE(bytes, 1U << 20);
}

TEST_F(Watching, StepsAreListedAtOnceAndTheManifestIsSeldomWritten) {
    std::set<std::string> manifests;
    for (std::uint64_t step = 0; step < 200; ++step) {
        take("a", stamps(step, 2));
        while (!Manifest::is_in(folder()) || Manifest::read(folder()).current != step)
            std::this_thread::yield();
        manifests.insert(Manifest::read(folder()).journal);
    }
    expect_true_stamps(Series::scan(folder()), "a", 2);
    EXPECT_LT(manifests.size(), 40U);
    finish();
    EXPECT_FALSE(fs::exists(folder() / Manifest::read(folder()).journal));
    EXPECT_EQ(Manifest::read(folder()).steps.size(), 200U);
}

TEST_F(Watching, APointerThatTheHostCannotReadIsRefused) {
    void* forbidden = mmap(nullptr, 4096, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    take("a", Span(static_cast<const float*>(forbidden), 100));
    munmap(forbidden, 4096);
    EXPECT_THAT(said, HasSubstr("neither to host memory nor to a GPU"));
}

TEST_F(Watching, TheRingKeepsToItsBudgetAndToItsOwnFiles) {
    fs::create_directory(folder());
    const fs::path foreign = scratch.write("recording/a-000000.npy", "not mote's");
    start({.disk_bytes = 120'000});
    take("once", stamps(0, 10));
    for (std::uint64_t step = 0; step < 60; ++step) {
        take("a", stamps(step, 1000), {.condition = "step == 5", .keep_all = true});
    }
    const Series series = finish();
    expect_true_stamps(series, "a", 1000);
    expect_true_stamps(series, "once", 10);
    EXPECT_THAT(series.steps(), ::testing::IsSupersetOf({4, 5, 57, 58, 59}));
    std::size_t bytes = 0;
    for (const auto& file : fs::directory_iterator(folder()))
        bytes += file.path().extension() == ".npy" ? file.file_size() : 0;
    EXPECT_LE(bytes, 120'000U);
    EXPECT_EQ(read_file(foreign), "not mote's");
    EXPECT_THAT(said, Not(HasSubstr("dropped")));
}

TEST_F(Watching, ASlowDiskDropsSnapshotsAndSaysSoUnlessAllAreToBeKept) {
    start({.memory_bytes = 2000});
    for (const bool keep_all : {true, false}) {
        for (std::uint64_t step = 0; step < 300; ++step)
            take(keep_all ? "all" : "some", stamps(step, 10), {.keep_all = keep_all});
    }
    const Series series = finish();
    EXPECT_EQ(series.track("all").entries.size(), 300U);
    const auto& some = series.track("some").entries;
    EXPECT_TRUE(some.contains(299));
    if (some.size() < 300) {
        EXPECT_THAT(said, HasSubstr(std::to_string(300 - some.size()) + " snapshots of 'some' were dropped"));
    }
    expect_true_stamps(series, "some", 10);
}

TEST_F(Watching, TheBadStepComesBeforeHistoryInBothBudgets) {
    start({.disk_bytes = 20'000, .memory_bytes = 40'000});
    for (std::uint64_t step = 0; step < 8; ++step)
        take("a", stamps(step, 1000), {.condition = "step == 5", .keep_all = true});
    EXPECT_THAT(finish().steps(), ElementsAre(5));
    start({.every = 100, .memory_bytes = 13'000});
    for (std::uint64_t step = 0; step < 8; ++step) take("a", stamps(step, 1000), {.condition = "step == 5"});
    EXPECT_THAT(Series::scan(folder() / "run-2").steps(), ElementsAre(5));
}

TEST_F(Watching, TheOtherBuffersAtAFindingStayAndANewConditionIsChecked) {
    start({.disk_bytes = 70'000});  // each of these files takes a block
    for (std::uint64_t step = 0; step < 60; ++step) {
        take("other", stamps(step, 100), {.keep_all = true});
        const auto report = take("a", stamps(step, 100),
                                 {.condition = step < 9 ? "step >= 3" : "step >= 20", .keep_all = true});
        EXPECT_EQ(report.has_value(), step == 3 || step == 20);
    }
    const Series series = finish();
    for (const std::uint64_t step : {2U, 3U, 19U, 20U, 59U})
        EXPECT_TRUE(series.track("a").entries.contains(step) && series.track("other").entries.contains(step))
            << step;
}

TEST_F(Watching, ThreadsAndBuffersDoNotMix) {
    start();
    {
        std::vector<std::jthread> threads;
        threads.reserve(4);
        for (std::size_t thread = 0; thread < 4; ++thread) {
            threads.emplace_back([this, thread] {
                for (std::uint64_t step = 0; step < 40; ++step) {
                    take(std::to_string(thread), stamps(step, 100 + thread), {.keep_all = true});
                    take("shared", stamps((40 * thread) + step, 9),
                         {.step = (40 * thread) + step, .keep_all = true});
                }
            });
        }
    }
    const Series series = finish();
    for (std::size_t thread = 0; thread < 4; ++thread)
        expect_true_stamps(series, std::to_string(thread), 100 + thread);
    expect_true_stamps(series, "shared", 9);
    EXPECT_EQ(series.track("shared").entries.size(), 160U);
}

TEST_F(Watching, NamesStayTextAndTheFolderIsPrivate) {
    const std::vector<std::string> names{"../up", "a/b", "a b", "A B", "{}%s\"\n", std::string(5000, 'n')};
    for (std::size_t i = 0; i < names.size(); ++i) take(names[i], stamps(0, i + 1));
    take("\xff", stamps(0, 1));
    const Series series = finish();
    for (std::size_t i = 0; i < names.size(); ++i) expect_true_stamps(series, names[i], i + 1);
    EXPECT_EQ(std::distance(fs::directory_iterator(scratch / ""), {}), 1);
    EXPECT_EQ(fs::status(folder()).permissions(), fs::perms::owner_all);
    EXPECT_EQ(fs::status(folder() / "manifest.json").permissions(),
              fs::perms::owner_read | fs::perms::owner_write);
}

TEST_F(Watching, NamesThatAreNotUtf8AreEscapedAndStayApart) {
    const std::vector<std::pair<std::string, std::string>> names{{"caf\xe9", R"(caf\xe9)"},
                                                                 {"caf\xe8", R"(caf\xe8)"},
                                                                 {R"(caf\xe9)", R"(caf\xe9')"},
                                                                 {"caf\xc3\xa9", "caf\xc3\xa9"}};
    for (std::uint64_t step = 0; step < 2; ++step) {
        for (std::size_t i = 0; i < names.size(); ++i) take(names[i].first, stamps(step, i + 1));
    }
    const Series series = finish();
    for (std::size_t i = 0; i < names.size(); ++i) {
        EXPECT_EQ(series.track(names[i].second).entries.size(), 2U);
        expect_true_stamps(series, names[i].second, i + 1);
    }
}

TEST_F(Watching, ASecondRunLeavesTheFirstAlone) {
    take("a", stamps(0, 1));
    finish();
    start();
    take("a", stamps(0, 2));
    expect_true_stamps(finish(), "a", 1);
    expect_true_stamps(Series::scan(folder() / "run-2"), "a", 2);
}

TEST_F(Watching, WrongArgumentsWarnOnceAndTheOtherNamesGoOn) {
    for (std::uint64_t step = 0; step < 3; ++step) {
        take("null", Span<const float>(nullptr, 4));
        take("narrow", stamps(step, 4), {.stride_bytes = 3});
        take("early", stamps(step, 4), {.step = -1});
        take("a", stamps(step, 4));
    }
    EXPECT_EQ(finish().steps().size(), 3U);
    EXPECT_EQ(std::ranges::count(said, '\n'), 4);
    EXPECT_THAT(said, HasSubstr("'null' is no longer watched: cannot read it: the pointer is null"));
}

TEST_P(WatchingIn, ANameThatFailsLeavesItsRoomToTheOthers) {
    start({.every = 100, .memory_bytes = 40'000});
    take_copy("a", stamps(0, 1000));
    take_copy("a", stamps(1, 1000), {.stride_bytes = 3});
    finish();
    for (std::uint64_t step = 0; step < 8; ++step)
        take_copy("b", stamps(step, 1000), {.condition = "step == 5"});
    EXPECT_THAT(said, HasSubstr("Steps 4 and 5 are saved"));
}

}  // namespace
}  // namespace mote::test
