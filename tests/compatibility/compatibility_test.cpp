// What each release stored and printed. Those folders are frozen: if a test here fails, mend mote.
#include <algorithm>
#include <fstream>

#include <mote/sim/live/kernel.hpp>

#include "support/commands.hpp"
#include "support/machine.hpp"

namespace mote::test {
namespace {

namespace fs = std::filesystem;

/// Whether `now` has every key of `then`, with the same type, and if `exactly`, the same value.
bool keeps(const Json& then, const Json& now, bool exactly) {
    if (then.is_object()) {
        return std::ranges::all_of(then.get_ref<const Json::object_t&>(), [&](const auto& member) {
            return now.contains(member.first) && keeps(member.second, now[member.first], exactly);
        });
    }
    if (then.is_array()) {
        for (std::size_t i = 0; i < then.size() && now.is_array(); ++i) {
            const auto is_kept = [&](const Json& item) { return keeps(then[i], item, exactly); };
            if (exactly ? i >= now.size() || !is_kept(now[i]) : std::ranges::none_of(now, is_kept))
                return false;
        }
        return now.is_array();
    }
    if (exactly) return then == now;
    return then.is_null() || now.is_null() || std::string_view(then.type_name()) == now.type_name();
}

TEST(Keeps, AllowsNewKeysAndNoOtherChange) {
    const Json then = Json::parse(R"({"a": [{"b": 1}]})");
    EXPECT_TRUE(keeps(then, Json::parse(R"({"a": [{"b": 1, "c": 2}], "d": 3})"), true));
    EXPECT_TRUE(keeps(then, Json::parse(R"({"a": [{}, {"b": 2.5}]})"), false));
    EXPECT_FALSE(keeps(then, Json::parse(R"({"a": [{"b": 2}]})"), true));
    for (const char* now :
         {R"({"a": [{"b": "1"}]})", R"({"a": [{"c": 1}]})", R"({"a": []})", R"({"a": 1})", "{}"})
        EXPECT_FALSE(keeps(then, Json::parse(now), false)) << now;
}

class Release : public MachineTest, public ::testing::WithParamInterface<const char*> {
protected:
    void SetUp() override {
        if (!fs::exists(folder())) GTEST_SKIP() << "the sources are not on this machine";
    }
    [[nodiscard]] static fs::path folder() { return fs::path(MOTE_RELEASES) / GetParam(); }
};
INSTANTIATE_TEST_SUITE_P(, Release, ::testing::Values("0.1", "0.2"));

// A line of calls.jsonl has the arguments, the exit code, and what was printed: `exactly`, or `alike`. One
// that `needs` something, such as nvcc, may also say that this machine cannot do it.
TEST_P(Release, CommandsStillWorkOnItsFiles) {
    if (!can_use(Mode::cpu)) return;
    const Scratch scratch;
    fs::copy(folder(), scratch / "", fs::copy_options::recursive);
    std::ifstream calls(folder() / "calls.jsonl");
    int count = 0;
    for (std::string line; std::getline(calls, line); ++count) {
        const Json call = Json::parse(line);
        SCOPED_TRACE(call.at("mote").dump());
        Words command = mote_command(call.at("mote").get<Words>());
        command.insert(command.begin(), {"env", "-C", scratch / ""});
        const Outcome outcome = Process(command).wait();
        if (call.contains("needs") && outcome.exit_code == 3) continue;
        ASSERT_EQ(outcome.exit_code, call.at("exit")) << outcome.err;
        const Json printed = outcome.out.starts_with('{') ? Json::parse(outcome.out) : Json(outcome.out);
        const bool exactly = call.contains("exactly");
        EXPECT_TRUE(keeps(call.value(exactly ? "exactly" : "alike", Json()), printed, exactly))
            << outcome.out;
    }
    EXPECT_GT(count, 20);
}

TEST_P(Release, ItsLiveKernelStillCompiles) {
    try {
        const live::Binary binary = live::compile("kernel.cu", read_file(folder() / "kernel.cu"), 75);
        EXPECT_EQ(binary.sliders.assignments(), Words{"lift=0.5"});
    } catch (const live::CompileError&) {
        throw;
    } catch (const Error& missing) {
        skip_or_fail("MOTE_REQUIRE_GPU", missing.summary());
    }
}

}  // namespace
}  // namespace mote::test
