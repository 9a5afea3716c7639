#include <gmock/gmock.h>

#include "support/commands.hpp"
#include "support/machine.hpp"
#include "teaching/lesson.hpp"

namespace mote::test {
namespace {

using app::Lesson;
using ::testing::HasSubstr;

constexpr const char* clean_lesson = R"(Grids

do: scene flow 1000
say: A block has 256 threads.
ask: How many blocks?
measure: blocks

ask: Which call is slow?
choices: map | register
answer: register
why: So do it once.

ask: How many MB is that?
answer: 16.5
within: 0.1

needs: gpu
do: scene flow 100k
ask: Which is the slowest?
choices: 8 | 256
measure: slowest-block
)";

TEST(LessonFile, ReadsTheSameHoweverItWasTyped) {
    const Lesson lesson = Lesson::parse(
        "\r\n# a comment\r\nTitle: Grids\r\nDO : Scene\tFLOW 1k \r\nSay: A block has\r\n      256 "
        "threads.\r\n"
        "ask:How many blocks?\r\nmeasure: Blocks\r\n \t\r\n\r\nask: Which call is slow?\rchoices: "
        "map|register\ranswer: B)\r\r"
        "ask: How many MB is that?\nanswer: 16.50\nwithin: 10 %",
        "typed");
    const Lesson clean = Lesson::parse(clean_lesson, "clean");
    EXPECT_EQ(lesson.title, "Grids");
    ASSERT_EQ(lesson.pages.size(), 3U);
    for (std::size_t i = 0; i < lesson.pages.size(); ++i) {
        const auto parts = [&](const Lesson& of) {
            const Lesson::Page& page = of.pages[i];
            return std::tuple(page.text, page.question, page.choices, page.answer, page.within,
                              page.actions.size());
        };
        EXPECT_EQ(parts(lesson), parts(clean));
    }
}

TEST(LessonFile, AnIndentedLineIsTextWhateverItBeginsWith) {
    EXPECT_EQ(Lesson::parse("T\n\nsay: Write\n    #include <a.h>", "l").pages.at(0).text,
              "Write #include <a.h>");
}

TEST(LessonFile, EachMistakeIsReportedAtItsLine) {
    struct Mistake {
        const char* text;
        int line;
        const char* words;
    };
    for (const auto& [text, line, words] : std::initializer_list<Mistake>{
             {"", 1, "needs a title"},
             {"# Title\n\nsay: a", 3, "title"},
             {"T\n\nsay: a\nshow: b", 4, "The keys are needs, do"},
             {"T\n\nsay: a\nand more", 4, "indented"},
             {"T\n\nsay: look at the\n  window: it turns", 4, "also indented"},
             {"T\n\nask: q\nchoices: 2 ms | 3 ms | 5 ms\nanswer: 3", 5, "the choices are"},
             {"T\n\nask: A million?\nanswer: 2 million", 4, "number"},
             {"T\n\nneeds: gpu\ndo: scene galaxy 9\nsay: a\n\nask: q\nchoices: y | n\nmeasure: momentum", 9,
              "galaxy"},
             {"T\n\nsay:", 3, "nothing follows"},
             {"T\n\nneeds: cpu\nsay: a", 3, "gpu"},
             {"T\n\ndo: scene flow 1k", 3, "nothing to read"},
             {"T\n\nsay: a\ndo: dance", 4, "scene, fault"},
             {"T\n\ndo: scene milk 1k\nsay: a", 3, "flow"},
             {"T\n\ndo: scene flow many\nsay: a", 3, "count"},
             {"T\n\ndo: scene water 1k\nsay: a\n\ndo: set softening=1\nsay: b", 6, "softening"},
             {"T\n\ndo: kernel a.cu\nsay: a", 3, "needs: gpu"},
             {"T\n\nsay: a\nask: q", 4, "either 'measure' or 'answer'"},
             {"T\n\nask: q\nanswer: 1\nask: r\nanswer: 2", 5, "already"},
             {"T\n\nask: q\nanswer: 1\n\nwhy: w", 6, "no 'ask'"},
             {"T\n\nask: q\nchoices: a, b\nanswer: a", 4, "|"},
             {"T\n\nask: q\nchoices: x | X\nanswer: x", 4, "twice"},
             {"T\n\nask: q\nchoices: x | y\nanswer: z", 5, "the choices are x, y"},
             {"T\n\nask: q\nanswer: 1,5", 4, "no commas"},
             {"T\n\nask: q\nanswer: 1\nwithin: 10", 5, "10%"},
             {"T\n\nask: q\nmeasure: motion", 4, "needs 'choices'"},
             {"T\n\nask: q\nmeasure: blocks\nchoices: 1 | 2", 4, "leave 'choices' out"},
             {"T\n\nask: q\nmeasure: calls-in lunch", 4, "map, kernel"},
             {"T\n\nask: q\nchoices: y | n\nmeasure: momentum", 5, "galaxy"},
             {"T\n\nask: q\nchoices: cpu | pinned\nmeasure: quickest draw", 5, "needs: gpu"}}) {
        const auto parse = [source = text] { Lesson::parse(source, "l.txt"); };
        EXPECT_TRUE(throws<InputError>(parse, "line " + std::to_string(line) + " of the lesson 'l.txt'"))
            << text;
        EXPECT_TRUE(throws<InputError>(parse, words)) << text;
    }
}

TEST(LessonFile, AnAnswerIsTakenAsPeopleTypeItAndNeverGuessed) {
    const Lesson::Page words{.choices = {"they move", "they stand still"}};
    for (const char* typed : {"b", "B)", "2", "2.", "They Stand Still"})
        EXPECT_EQ(words.answer_meant_by(typed), "they stand still");
    const Lesson::Page numbers{.choices = {"2", "128", "256"}};
    EXPECT_EQ(numbers.answer_meant_by("2"), "2");
    EXPECT_REFUSED(numbers.answer_meant_by("3"), InputError, "the choices are");
    const Lesson::Page letters{.choices = {"C", "GLSL", "Python"}};
    EXPECT_REFUSED(letters.answer_meant_by("c"), InputError, "write 'a)' for C, or 'c)' for Python");
    EXPECT_EQ(letters.answer_meant_by("c)"), "Python");
    const Lesson::Page open{.question = "How many bytes?"};
    for (const char* typed : {"128000", "128k", "128000.0", "128000 bytes", "1.28e5"})
        EXPECT_EQ(open.answer_meant_by(typed), "128000");
    for (const char* typed :
         {"9,984", "9 984", "many", "nan", "2 million", "16 GB", "3 or 4", "2 thousand blocks"})
        EXPECT_REFUSED(open.answer_meant_by(typed), InputError, "number") << typed;
}

class TeachersLesson : public MachineTest {};

TEST_F(TeachersLesson, RunsInATerminalAndGivesResultsForMarking) {
    const Scratch scratch;
    Words command{"sh", "-c", R"(printf '4\n1\n17.5\n' | "$@")", "sh"};
    for (const std::string& word :
         mote_command({"lesson", scratch.write("l.txt", clean_lesson), "--headless", "--json"}))
        command.push_back(word);
    const Outcome outcome = Process(command).wait();
    ASSERT_EQ(outcome.exit_code, 0) << outcome.err;
    EXPECT_THAT(outcome.err, HasSubstr("You said map. The answer: register.\nSo do it once."));
    const Json results = Json::parse(outcome.out);
    EXPECT_EQ(results["asked"], machine().device ? 4 : 3);
    EXPECT_EQ(results["answered"], 3);
    EXPECT_EQ(results["right"], 2);
    EXPECT_EQ(results["questions"][1], Json::parse(R"({"question": "Which call is slow?", "prediction": "map",
                                                       "answer": "register", "right": false, "skipped": false})"));
    EXPECT_EQ(results["questions"][3]["skipped"], !machine().device);
}

TEST_F(TeachersLesson, AFilterThatFailsNamesItsPage) {
    const Scratch scratch;
    const Outcome outcome = run_mote(
        {"lesson", scratch.write("l.txt", "T\n\nask: q\nmeasure: rows-where height > 1"), "--headless"});
    EXPECT_EQ(outcome.exit_code, 2);
    EXPECT_THAT(outcome.err, HasSubstr("line 3"));
}

}  // namespace
}  // namespace mote::test
