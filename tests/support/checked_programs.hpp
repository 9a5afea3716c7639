#pragma once

#include <gmock/gmock.h>

#include "support/commands.hpp"
#include "support/machine.hpp"

namespace mote::test {

/// Returns the path of a file of the repository. Away from the machine that built the tests, they must be run
/// in the repository's root.
inline std::filesystem::path source_file(const std::string& name) {
    return std::filesystem::absolute(
        std::filesystem::path(std::filesystem::exists(MOTE_SOURCES) ? MOTE_SOURCES : ".") / name);
}

/// This fixture runs `mote exercise --check`, with the runtime that its parameter names.
class CheckedProgram : public MachineTest, public ::testing::WithParamInterface<std::string> {
protected:
    void SetUp() override {
        if (!std::filesystem::exists(source_file("tests/exercise")))
            GTEST_SKIP() << "the sources are not on this machine";
        if (GetParam() != "simulated") static_cast<void>(can_use(Mode::interop));
    }

    /// Checks a source as that exercise, and returns the report.
    [[nodiscard]] Json check(const std::string& exercise, const std::string& source,
                             const Words& options = {}) const {
        Words arguments{"exercise",  exercise,   "--check", scratch.write("mine.cu", source),
                        "--runtime", GetParam(), "--json"};
        arguments.insert(arguments.end(), options.begin(), options.end());
        const Outcome outcome = run_mote(arguments);
        Json report = Json::parse(outcome.out, nullptr, false);
        if (!report.is_object()) {
            ADD_FAILURE() << outcome.err;
            return {{"passed", false}, {"findings", Json::array()}};
        }
        EXPECT_EQ(outcome.exit_code, report["passed"] ? 0 : 1);
        EXPECT_EQ(report["passed"], report["findings"].empty());
        return report;
    }

    Scratch scratch;
};

}  // namespace mote::test
