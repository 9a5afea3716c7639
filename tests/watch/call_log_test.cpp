// Tests the checksums and summaries that the watcher logs, and the comparison of two runs by them.
#include <gmock/gmock.h>

#include <random>

#include <mote/inspect/layout_text.hpp>
#include <mote/inspect/statistics.hpp>
#include <mote/sources/first_difference.hpp>
#include <mote/viewer/time_series.hpp>

#include "watch/watching.hpp"

namespace mote::test {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

class CallLogIn : public WatchingIn {
protected:
    /// Watches bytes in the test's memory, from an offset that need not be aligned.
    void take_bytes(const std::string& name, const std::vector<std::byte>& bytes, const std::string& layout,
                    const Memory& where, std::size_t offset = 0) {
        std::vector<std::byte> shifted(offset);
        shifted.insert(shifted.end(), bytes.begin(), bytes.end());
        Buffer<std::byte> buffer(shifted, where);
        const std::array shape{bytes.size() / parse_layout(layout).layout.stride};
        watcher().take(name, {.what = {.data = buffer.view().data() + offset},
                              .options = {.condition = "", .blocking = true},
                              .layout_text = layout,
                              .shape = shape});
    }
};
INSTANTIATE_TEST_SUITE_P(, CallLogIn, ::testing::Values(host_memory, device_memory),
                         [](const auto& test) { return to_string(test.param().kind()); });

TEST_P(CallLogIn, HasTheStatisticsOfEveryFieldAndTheChecksumThatTheHostGets) {
    start({.every = 0});
    std::mt19937 random(1);
    const std::vector<std::pair<std::string, std::size_t>> cases{
        {"f32x4", 300'001},
        {"f32x3", 70'001},
        {"f64", 5000},
        {"u8", 100'003},
        {"f16x2", 9001},
        {"bf16", 1},
        {"a:i8,b:f64,c:u16,_:u8[2],d:i64,e:u64,f:i32", 3001},
        {"f32[129]", 77},
        {"i16[1024]", 300}};
    std::map<std::string, std::vector<std::byte>> data;
    for (const auto& [layout, count] : cases) {
        std::vector<std::byte>& bytes = data[layout];
        bytes.resize(count * parse_layout(layout).layout.stride);
        std::ranges::generate(bytes, [&] { return static_cast<std::byte>(random()); });
        take_bytes(layout, bytes, layout, host_memory());
        take_bytes(layout, bytes, layout, memory());
        take_bytes(layout, bytes, layout, memory(), 1);
    }
    finish();
    const CallLog log(folder());
    JobRunner runner;
    for (const auto& [layout, count] : cases) {
        SCOPED_TRACE(layout);
        const auto right =
            statistics_of(runner, {"", parse_layout(layout).layout, data[layout].data(), count});
        const CallLog::Entries& calls = log.calls().at(layout);
        ASSERT_EQ(calls.size(), 3U);
        for (const CallLog::Entry& call : calls) {
            EXPECT_EQ(call.checksum, calls.front().checksum);
            const CallSummary all = log.summary_of(call);
            ASSERT_EQ(all.summaries.size(), right.size());
            for (std::size_t i = 0; i < right.size(); ++i) {
                const FieldSummary& own = all.summaries[i];
                EXPECT_EQ(own.not_finite, right[i].summary.bad.count);
                EXPECT_EQ(own.least, right[i].summary.least);
                EXPECT_EQ(own.greatest, right[i].summary.greatest);
                EXPECT_NEAR(own.mean, right[i].mean(),
                            1e-12 * std::max(-right[i].least(), right[i].greatest()));
            }
        }
    }
}

TEST_P(CallLogIn, AChecksumFollowsEveryBitAndTheOrderButNoPadding) {
    start({.every = 0});
    std::vector<std::byte> bytes(std::size_t{8} * 3000);
    bytes[0] = std::byte{1};
    const auto take_it = [&] { take_bytes("a", bytes, "x:f32,k:u16,_:u16", memory()); };
    take_it();
    bytes[(8 * 1234) + 6] = std::byte{9};
    take_it();
    std::swap(bytes[0], bytes[std::size_t{8} * 2048]);
    take_it();
    for (unsigned bit = 0; bit < 48; ++bit) {
        bytes[(8 * 2999) + (bit / 8)] ^= std::byte{1} << (bit % 8);
        take_it();
    }
    bytes.resize(bytes.size() + 8);
    take_it();
    finish();
    const CallLog log(folder());
    const CallLog::Entries& calls = log.calls().at("a");
    EXPECT_EQ(calls[0].checksum, calls[1].checksum);
    std::set<std::uint64_t> different;
    for (const CallLog::Entry& call : calls) different.insert(call.checksum);
    EXPECT_EQ(different.size(), calls.size() - 1);
}

TEST_P(CallLogIn, TheFirstDifferenceFromAGoodRunIsAFinding) {
    const auto run = [&](bool has_bug) {
        for (std::uint64_t step = 0; step < 20; ++step) {
            std::vector<Stamp> data = stamps(step, 500);
            take_copy("z", data);
            if (has_bug && step >= 9) data[77].value += 0.5F;
            take_copy("y", data);
            take_copy("x", data);
        }
        finish();
    };
    start({.every = 0});
    run(false);
    start({.every = 0, .against = folder()});
    run(false);
    EXPECT_THAT(said, ::testing::Not(HasSubstr("differ")));
    start({.every = 0, .against = folder()});
    run(true);
    EXPECT_THAT(said,
                HasSubstr("'y' is the first to differ from the good run, at step 9: the mean of value is"));
    const Series bad = Series::scan(folder() / "run-3");
    ASSERT_EQ(bad.findings().size(), 1U);
    EXPECT_THAT(bad.steps(), ElementsAre(8, 9));
    EXPECT_EQ(bad.tracks().size(), 3U);

    const Series good = Series::scan(folder());
    const FirstDifference::Found found = first_difference(good, bad).found.value_or(FirstDifference::Found{});
    EXPECT_EQ(found.step, 9U);
    EXPECT_EQ(found.buffer, "y");
    EXPECT_FALSE(first_difference(good, Series::scan(folder() / "run-2")).found);
    EXPECT_FALSE(first_difference(good, bad, {.absolute = 0.5}).found);
    EXPECT_TRUE(first_difference(good, bad, {.absolute = 1e-4}).found);
}

TEST_F(Watching, TheSameBytesInAnotherGridDiffer) {
    const std::vector<float> values(30, 1);
    take("a", Span2D(values.data(), {3, 10}, 12));
    take("a", Span2D(values.data(), {10, 3}, 40));
    finish();
    const CallLog log(folder());
    EXPECT_NE(log.calls().at("a").at(0).checksum, log.calls().at("a").at(1).checksum);
}

TEST_F(Watching, ThePlotHasEveryStepWhateverBecameOfTheSnapshots) {
    start({.every = 400});
    for (std::uint64_t step = 0; step < 1000; ++step) take("a", stamps(step, 11));
    const LoadedStep opened = LoadedStep::open(std::make_shared<const Series>(finish()), {});
    const TimeSeries logged = summarize_steps(opened, "a", "value", {});
    ASSERT_EQ(logged.steps.size(), 1000U);
    std::vector<double> at_step_500;
    at_step_500.reserve(logged.curves.size());
    for (const TimeSeries::Curve& curve : logged.curves) at_step_500.push_back(curve.values[500]);
    EXPECT_THAT(at_step_500, ElementsAre(3510, 3505, 3500));
    EXPECT_THAT(summarize_steps(opened, "a", "2 * value", {}).steps, ElementsAre(0, 400, 800, 999));
    EXPECT_LT(std::filesystem::file_size(folder() / CallLog::file_name), 1000U * 70);
}

TEST_F(Watching, ALogThatIsCutOrDamagedIsReadAsFarAsItGoesOrRefused) {
    start({.every = 0});
    for (std::uint64_t step = 0; step < 5; ++step) take("a", stamps(step, 3));
    finish();
    const std::string whole = read_file(folder() / CallLog::file_name);
    const auto calls_in = [&](const std::string& bytes) {
        std::ignore = scratch.write(CallLog::file_name, bytes);
        const CallLog log(scratch / "");
        std::size_t count = 0;
        for (const auto& [name, calls] : log.calls()) {
            for (const CallLog::Entry& call : calls) count += log.summary_of(call).fields.empty() ? 0 : 1;
        }
        return count;
    };
    std::size_t before = 0;
    for (std::size_t size = 0; size < whole.size(); ++size) {
        const std::size_t count = calls_in(whole.substr(0, size));
        EXPECT_TRUE(count >= before && count < 5) << size;
        before = count;
    }
    std::mt19937 random(1);
    for (unsigned round = 0; round < 300 * fuzz_rounds(); ++round) {
        std::string damaged = whole;
        damaged[random() % damaged.size()] = static_cast<char>(random());
        try {
            EXPECT_LT(calls_in(damaged), whole.size());
        } catch (const InputError& error) {
            EXPECT_THAT(error.what(), HasSubstr(CallLog::file_name));
        }
    }
}

}  // namespace
}  // namespace mote::test
