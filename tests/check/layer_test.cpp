#include <sstream>

#include "support/checked_programs.hpp"
#include "support/pictures.hpp"
#include "watch/subject_command.hpp"

namespace mote::test {
namespace {

class CheckingLayer : public CheckedProgram {};
INSTANTIATE_TEST_SUITE_P(, CheckingLayer, ::testing::Values("simulated", "gpu"),
                         [](const auto& test) { return test.param; });

TEST_P(CheckingLayer, ReportsEachBrokenRuleOnceAtItsLine) {
    const std::string source = read_file(source_file("tests/check/mistakes.cu"));
    std::vector<std::string> marked;
    std::istringstream lines(source);
    int number = 0;
    for (std::string line; ++number, std::getline(lines, line);) {
        if (const std::size_t at = line.find("// breaks "); at != std::string::npos)
            marked.push_back(std::to_string(number) + ' ' + line.substr(at + 10));
    }
    ASSERT_GT(marked.size(), 12U);

    const Json report = check("any", source);
    std::vector<std::string> reported;
    for (const Json& finding : report["findings"]) {
        if (finding["rule"] != "opengl-error")  // a driver may object to these calls too
            reported.push_back(finding["line"].dump() + ' ' + finding["rule"].get<std::string>());
    }
    EXPECT_THAT(reported, ::testing::UnorderedElementsAreArray(marked)) << report.dump(1);
}

TEST_P(CheckingLayer, IsSilentOnRightUses) {
    const Json report = check("any", read_file(source_file("tests/check/right_uses.cu")));
    EXPECT_EQ(report["findings"], Json::array());
    EXPECT_EQ(report["runtime"], GetParam());
}

TEST_P(CheckingLayer, IsSilentOnTheTutorialWhichDrawsItsPictures) {
    std::vector<std::string> stages{"1_copy_through_host", "2_map_one_vbo", "3_tear_down",
                                    "4_two_buffers",       "5_streams",     "6_texture"};
    if (GetParam() == "gpu" && can_use(Mode::external)) stages.emplace_back("7_external_memory");
    std::vector<Image> pictures;
    for (const std::string& stage : stages) {
        const Json report = check("any", read_file(source_file("app/examples/" + stage + ".cu")),
                                  {"--screenshot", scratch / "last.png", "--time-limit", "300"});
        ASSERT_EQ(report["findings"], Json::array()) << stage;
        pictures.push_back(decode_png(read_file(scratch / "last.png")));
        EXPECT_GT(lit_pixels(pictures.back()), 50'000U) << stage;
    }
    // The ways of getting the points to OpenGL differ, and the pictures do not.
    EXPECT_EQ(pictures[0].rgb, pictures[1].rgb);
    EXPECT_EQ(pictures[3].rgb, pictures[4].rgb);
    EXPECT_EQ(pictures.back().rgb == pictures[0].rgb, pictures.size() == 7);
}

class LinkedCheckingLayer : public GpuTest {};

TEST_F(LinkedCheckingLayer, SeesCallsThroughGlewAndPrintsTheRuleAndTheRemedy) {
    const Outcome outcome = Process({program("with_glew", MOTE_WITH_GLEW)}).wait();
    EXPECT_EQ(outcome.exit_code, 1);
    EXPECT_THAT(outcome.err,
                ::testing::ContainsRegex(
                    "mote-check: glNamedBufferSubData uses buffer [0-9]+, which is still mapped"));
    EXPECT_THAT(outcome.err, ::testing::HasSubstr("remedy: Call cudaGraphicsUnmapResources"));
}

}  // namespace
}  // namespace mote::test
