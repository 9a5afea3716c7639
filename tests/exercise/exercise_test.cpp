#include "support/checked_programs.hpp"
#include "support/pictures.hpp"

namespace mote::test {
namespace {

using ::testing::HasSubstr;

std::string solution(int exercise) {
    return read_file(source_file("tests/exercise/solutions/" + std::to_string(exercise) + ".cu"));
}

/// Replaces the first `right` in a source by `wrong`.
std::string edited(std::string source, const std::string& right, const std::string& wrong) {
    const std::size_t at = source.find(right);
    EXPECT_NE(at, std::string::npos) << right;
    return at == std::string::npos ? source : source.replace(at, right.size(), wrong);
}

class Solutions : public CheckedProgram {};
INSTANTIATE_TEST_SUITE_P(, Solutions, ::testing::Values("simulated", "gpu"),
                         [](const auto& test) { return test.param; });

TEST_P(Solutions, AllPass) {
    for (int exercise = 1; exercise <= 7; ++exercise) {
        const Json report =
            check(std::to_string(exercise), solution(exercise), {"--screenshot", scratch / "last.png"});
        EXPECT_EQ(report["findings"], Json::array()) << exercise;
        EXPECT_EQ(report["runtime"], GetParam());
        EXPECT_GT(lit_pixels(decode_png(read_file(scratch / "last.png"))), 10'000U) << exercise;
    }
}

class Exercises : public CheckedProgram {
protected:
    struct WrongAnswer {
        std::string right;
        std::string wrong;
        std::string rule;
        std::string words;
    };

    /// Expects that the starter fails, and that each change to the solution gets its finding first.
    void expect_caught(int exercise, const std::string& starters_rule,
                       const std::vector<WrongAnswer>& answers) const {
        Process writer(mote_command({"exercise", std::to_string(exercise)}));
        ASSERT_EQ(writer.wait().exit_code, 0);
        const std::string starter =
            read_file(writer.folder() / ("exercise-" + std::to_string(exercise) + ".cu"));
        EXPECT_EQ(check(std::to_string(exercise), starter)["findings"][0]["rule"], starters_rule);
        for (const auto& [right, wrong, rule, words] : answers) {
            Json first =
                check(std::to_string(exercise), edited(solution(exercise), right, wrong))["findings"][0];
            EXPECT_EQ(first["rule"], rule) << wrong << first;
            EXPECT_THAT(first["message"].dump(), HasSubstr(words)) << wrong;
            EXPECT_THAT(first["message"].dump(), ::testing::Not(HasSubstr("Call cuda")))
                << "that gives it away";
        }
    }
};
INSTANTIATE_TEST_SUITE_P(, Exercises, ::testing::Values("simulated"),
                         [](const auto& test) { return test.param; });

constexpr const char* unmap_line = "CHECK(cudaGraphicsUnmapResources(1, &resource));";
constexpr const char* unregister_line = "CHECK(cudaGraphicsUnregisterResource(resource));";

TEST_P(Exercises, MappingAVbo) {
    expect_caught(
        1, "crash",
        {{unmap_line, "", "used-while-mapped", "still mapped from line"},
         {unregister_line + std::string("\n    glDeleteBuffers(1, &vbo);"), "", "leak", "never unregistered"},
         {"CHECK(cudaGraphicsMapResources(1, &resource));", "", "not-mapped", "not mapped"},
         {"(point_count + 255) / 256", "point_count / 256", "wrong-result", "The first is point 49920"},
         {"place<<<(point_count + 255) / 256, 256>>>(points, point_count, frame);",
          "std::vector<float4> host; for (int i = 0; i < point_count; ++i) host.push_back(place_of(i, "
          "point_count, frame));"
          "cudaMemcpy(points, host.data(), size, cudaMemcpyHostToDevice);",
          "not-shared", "ever wrote"},
         {"place<<<", "points[0].x = 1; place<<<", "crash", "The host reads or writes"},
         {"place<<<(point_count + 255) / 256, 256>>>(points, point_count, frame);\n        " +
              std::string(unmap_line),
          std::string(unmap_line) +
              "std::vector<float4> host;"
              "for (int i = 0; i < point_count; ++i) host.push_back(place_of(i, point_count, frame));"
              "glBufferSubData(GL_ARRAY_BUFFER, 0, point_count * 16, host.data());",
          "not-shared", "ever wrote"}});
}

TEST_P(Exercises, ThreeBugs) {
    expect_caught(
        2, "stale-pointer",
        {{"float4* points = nullptr;\n        size_t size = 0;\n        CHECK(cudaGraphicsMapResources(1, "
          "&resource));\n",
          "static float4* points; size_t size; CHECK(cudaGraphicsMapResources(1, &resource)); if (frame == "
          "0)",
          "stale-pointer", "from before the map"},
         {unregister_line, "glfwTerminate();" + std::string(unregister_line), "tear-down-order", "context"},
         {unregister_line, "glDeleteBuffers(1, &vbo);" + std::string(unregister_line),
          "deleted-while-registered", "outlive"}});
}

TEST_P(Exercises, Resizing) {
    expect_caught(3, "resized-while-registered",
                  {{"if (width * height / 5 != count && width * height >= 5)", "", "registered-every-frame",
                    "anew for every map"},
                   {"glBufferData(GL_ARRAY_BUFFER, GLsizeiptr(count * sizeof(float4)), nullptr, "
                    "GL_DYNAMIC_DRAW);\n            CHECK(",
                    "glBufferData(GL_ARRAY_BUFFER, count, nullptr, GL_DYNAMIC_DRAW); CHECK(", "crash",
                    "outside its buffer"},
                   {"width * height / 5 != count", "false", "wrong-result", "should draw 25000"}});
}

TEST_P(Exercises, TwoBuffers) {
    expect_caught(4, "wrong-result",
                  {{"read = 1 - read;", "", "wrong-result", "one step earlier"},
                   {"draw_points(vbo[read]", "draw_points(vbo[1 - read]", "wrong-result", "one step earlier"},
                   {"start.data()", "nullptr", "wrong-result", "in the wrong place"},
                   {"(before, after, point_count)", "(after, after, point_count)", "wrong-result",
                    "in the wrong place"},
                   {"UnmapResources(2,", "UnmapResources(1,", "used-while-mapped", "buffer 2"}});
}

TEST_P(Exercises, Streams) {
    expect_caught(
        5, "unordered-stream",
        {{"CHECK(cudaStreamWaitEvent(inner, event));", "cudaStreamQuery(outer);", "unordered-stream",
          "the unmap at line"},
         {"CHECK(cudaStreamWaitEvent(outer, event));", "", "unordered-stream", "does not wait for the map"},
         {"cudaStreamWaitEvent(inner, event)", "cudaStreamWaitEvent(outer, event)", "unordered-stream",
          "the unmap at line"},
         {"UnmapResources(1, &resource, inner)", "UnmapResources(1, &resource)", "unordered-stream",
          "the unmap at line"}});
}

TEST_P(Exercises, Texture) {
    expect_caught(6, "wrong-result",
                  {{"cudaGraphicsRegisterFlagsSurfaceLoadStore", "0", "cuda-error", "does not allow"},
                   {"dim3(blocks, blocks)", "blocks", "wrong-result", "y = 16"},
                   {"dim3(16, 16)", "dim3(64, 64)", "cuda-error", "4096 threads"},
                   {"CHECK(cudaDeviceSynchronize());", "", "cuda-error", "may still be running"},
                   {"CHECK(cudaDestroySurfaceObject(surface));", "", "leak", "never destroyed"},
                   {unmap_line, "", "used-while-mapped", "texture 1"}});
}

TEST_P(Exercises, FromAnEmptyFile) {
    expect_caught(
        7, "build",
        {{"glfwMakeContextCurrent(window);", "", "no-context", "no current OpenGL context"},
         {"glVertexPointer(4,", "glVertexPointer(2,", "wrong-result", "in the wrong place"},
         {"glClear(GL_COLOR_BUFFER_BIT);", "glClear(GL_POINTS + 1);", "opengl-error", "GL_INVALID_VALUE"},
         {"glClear(GL_COLOR_BUFFER_BIT);", "glColor3f(0, 0, 0);", "wrong-result", "do not appear"},
         {"glClear(GL_COLOR_BUFFER_BIT);", "", "wrong-result", "held before"},
         {"glfwPollEvents();", "", "does-not-end", "cannot be closed"},
         {"glfwSwapBuffers(window);", "", "wrong-result", "glfwSwapBuffers"},
         {"vbo[side], 0)", "vbo[side], cudaGraphicsRegisterFlagsWriteDiscard)", "wrong-result", "discard"},
         {"vbo[side], 0)", "vbo[side], cudaGraphicsRegisterFlagsReadOnly)", "cuda-error", "read-only"},
         {"#define GL_GLEXT_PROTOTYPES", "", "build", "GL_GLEXT_PROTOTYPES"},
         {"#define GL_GLEXT_PROTOTYPES", "#include \"drawing.h\"", "build", "yours to write"},
         {"glfwWindowShouldClose(window) == GLFW_FALSE", "true", "does-not-end", "asked to close"},
         {"glfwPollEvents();", "std::exit(4);", "exit-code", "code 4"}});
}

TEST_P(Exercises, ABuildErrorAndAnUnsimulatedCallAreNamedWithTheirLines) {
    const Json typo = check("1", "int main() {\n    return missing;\n}\n")["findings"][0];
    EXPECT_EQ(typo["line"], 2);
    EXPECT_THAT(typo["message"].dump(), HasSubstr("missing"));
    const Json managed =
        check("any", "int main() {\n    void* p;\n    cudaMallocManaged(&p, 4);\n}\n")["findings"][0];
    EXPECT_EQ(managed["rule"], "not-simulated");
    EXPECT_THAT(managed["message"].dump(), HasSubstr("cudaMallocManaged"));
}

TEST_P(Exercises, AProgramThatPrintsForEverIsStoppedWithItsChildren) {
    const std::string source =
        "#include <unistd.h>\n#include <cstdio>\nint main() {\n"
        "    if (const int child = fork()) std::printf(\"%d\\n\", child);\n else for (;;) pause();\n"
        "    for (;;) std::puts(\"again\");\n}\n";
    const Json report = check("1", source, {"--time-limit", "1"});
    EXPECT_EQ(report["findings"].at(0)["rule"], "time-limit");
    EXPECT_LE(report["output"].get<std::string>().size(), 2000U);
    // The child has gone, or is a zombie that nobody has reaped yet.
    const std::string child = std::to_string(std::stoi(report["output"].get<std::string>()));
    const std::string state = Process({"cat", "/proc/" + child + "/stat"}).wait().out;
    EXPECT_TRUE(state.empty() || state.find(") Z") != std::string::npos) << state;
}

TEST_P(Exercises, AFileIsCheckedHoweverItWasSavedAndNamed) {
    std::string source = "\xEF\xBB\xBF";
    for (const char letter : edited(solution(1), unregister_line, ""))
        source += letter == '\n' ? "\r\n" : std::string(1, letter);
    const std::string path = scratch.write("my $(exit) `work` {}.CU", source);
    std::ignore = scratch.write("kernels.cuh", "#error the check must use its own copy");
    const Outcome outcome = run_mote({"exercise", "--check", path, "--runtime", "simulated"});
    EXPECT_EQ(outcome.exit_code, 1) << outcome.err;
    EXPECT_THAT(outcome.out, HasSubstr("on a simulated CUDA runtime"));
    EXPECT_THAT(outcome.out, HasSubstr(path + ":13: This registers buffer 1"));
}

TEST_P(Exercises, TheMachinesFaultIsNotTheStudents) {
    Words command{"env", "NVCC_APPEND_FLAGS=-include absent.h"};
    for (const std::string& word : mote_command({"exercise", "--check", scratch.write("a.cu", solution(1))}))
        command.push_back(word);
    const Outcome outcome = Process(command).wait();
    EXPECT_EQ(outcome.exit_code, 3);
    EXPECT_THAT(outcome.err, HasSubstr("even the supplied files"));
}

TEST(ExerciseCommand, ListsAndWritesStartersAndKeepsAStudentsWork) {
    EXPECT_EQ(json_of({"exercise"})["exercises"].size(), 7U);
    const Scratch scratch;
    const std::filesystem::path work = scratch.write("exercise-3.cu", "my work");
    Words command{"env", "-C", work.parent_path()};
    for (const std::string& word : mote_command({"exercise", "3"})) command.push_back(word);
    EXPECT_THAT(Process(command).wait().out, HasSubstr("left as it is"));
    EXPECT_EQ(read_file(work), "my work");
    EXPECT_THAT(read_file(scratch / "kernels.cuh"), HasSubstr("__global__"));

    EXPECT_THAT(run_mote({"exercise", "--check", work}).err, HasSubstr("which exercise"));
    for (const Words& bad : {Words{"exercise", "8"},
                             {"exercise", "any"},
                             {"exercise", "1", "--check", scratch / "absent.cu"},
                             {"exercise", "1", "--check", work, "--runtime", "cloud"},
                             {"exercise", "1", "--time-limit", "3"}})
        EXPECT_EQ(run_mote(bad).exit_code, 2) << bad.back();
}

}  // namespace
}  // namespace mote::test
