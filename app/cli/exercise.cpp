#include "cli/exercise.hpp"

#include <fmt/core.h>

#include <array>

#include <mote/core/detail/names.hpp>

#include "common/headless.hpp"
#include "common/interrupt.hpp"
#include "common/json.hpp"
#include "common/quantities.hpp"
#include "common/small_text_file.hpp"
#include "common/standard_streams.hpp"
#include "exercise/catalogue.hpp"
#include "exercise/check.hpp"

namespace mote::app {
namespace {

const Exercise& exercise_numbered(std::string_view text) {
    return exercises()[parse_whole("an exercise's number", text, 1, exercises().size()) - 1];
}

void list_exercises(bool as_json) {
    Json list = Json::array();
    for (const Exercise& each : exercises()) {
        list.push_back({{"number", each.number}, {"title", each.title}});
        if (!as_json) fmt::print("{}. {}\n", each.number, each.title);
    }
    if (as_json) {
        print_object({{"exercises", list}});
        return;
    }
    fmt::print(
        "\n`mote exercise N` writes a starter into this folder, and `mote exercise --check FILE` checks "
        "it.\n");
}

void write_exercise(const Exercise& chosen, bool as_json) {
    std::vector<WrittenFile> files{write_if_absent(chosen.file_name(), chosen.starter)};
    for (const WrittenFile& file : write_supplied_files(".")) files.push_back(file);
    if (as_json) {
        Json report{{"exercise", chosen.number}, {"file", chosen.file_name()}, {"written", Json::array()}};
        for (const WrittenFile& file : files) {
            if (file.is_new) report["written"].push_back(file.name);
        }
        print_object(report);
        return;
    }
    if (!files.front().is_new) fmt::print("{} is here already, and was left as it is.\n", chosen.file_name());
    for (const WrittenFile& file : files) {
        if (file.is_new) fmt::print("Wrote {}.\n", file.name);
    }
    fmt::print("The task is at the top of {0}. Check your work with: mote exercise --check {0}\n",
               chosen.file_name());
}

/// Returns the exercise that a source is checked as, or null for `any`.
const Exercise* exercise_to_check(const ExerciseOptions& options, const std::string& source) {
    if (options.number && detail::same_name(*options.number, "any")) return nullptr;
    const std::optional<std::string> number = options.number ? options.number : exercise_named_in(source);
    if (!number)
        throw InputError("tell which exercise this is",
                         "it has no comment such as `// mote exercise 3`. Give the number before --check, or "
                         "`any` for a program of your own");
    return &exercise_numbered(*number);
}

struct ChosenRuntime {
    Runtime runtime = Runtime::simulated;
    std::string card;
};

ChosenRuntime choose_runtime(const std::string& name) {
    enum Choice : std::uint8_t { automatic, simulated, gpu };
    constexpr std::array names{"auto", "simulated", "gpu"};
    const std::size_t choice = detail::find_name("runtime", name, names);
    if (choice == simulated) return {};
    const Headless headless;
    const Machine& machine = headless.machine();
    if (machine.device && !machine.interop_problem)
        return {choice == gpu ? Runtime::gpu : Runtime::both, machine.device->name};
    if (choice == gpu)
        throw Error("check on the GPU", machine.interop_problem.value_or(Problem{"there is none", ""}).cause);
    return {};
}

void print_check_as_json(const Exercise* chosen, const CheckResult& result) {
    Json findings = Json::array();
    for (const auto& [rule, line, message] : result.findings)
        findings.push_back({{"rule", rule}, {"line", line}, {"message", message}});
    const char* runtime = result.ran_on_gpu ? "gpu" : "simulated";
    print_object({{"exercise", chosen != nullptr ? Json(chosen->number) : Json()},
                  {"passed", findings.empty()},
                  {"runtime", result.has_run ? Json(runtime) : Json()},
                  {"findings", findings},
                  {"output", result.output}});
}

void print_check_as_text(const std::string& file, const Exercise* chosen, const CheckResult& result,
                         const std::string& card) {
    if (chosen != nullptr) fmt::print("Exercise {}: {}\n", chosen->number, chosen->title);
    if (result.has_run)
        fmt::print("It ran {}.\n", result.ran_on_gpu
                                       ? "on the " + card
                                       : "on a simulated CUDA runtime, with its kernels on the CPU");
    if (const std::optional<Image>& last = result.picture;
        last && chosen == nullptr && std::equal(last->rgb.begin() + 3, last->rgb.end(), last->rgb.begin()))
        fmt::print("Its last frame is all of one colour.\n");
    if (!result.output.empty())
        fmt::print("\nIt printed:\n{}{}", result.output, result.output.ends_with('\n') ? "" : "\n");
    fmt::print("\n");
    for (const auto& [rule, line, message] : result.findings)
        fmt::print("{}{}: {} [{}]\n", file, line > 0 ? fmt::format(":{}", line) : "", message, rule);
    if (!result.findings.empty()) {
        fmt::print("\nNot passed yet.{}\n",
                   result.findings.size() > 1
                       ? " Start with the first finding, since it may cause the others."
                       : "");
    } else {
        fmt::print("Passed: it broke no rule{}.\n", chosen != nullptr ? ", and every frame was right" : "");
    }
}

bool check_exercise(const ExerciseOptions& options, const std::string& file) {
    CheckRequest request{read_small_text_file(file, "the program")};
    const Exercise* chosen = exercise_to_check(options, request.source);
    if (chosen != nullptr) {
        request.expected = chosen->expected;
        request.may_use_drawing = chosen->may_use_drawing();
    }
    request.seconds =
        static_cast<unsigned>(parse_whole("the time limit", options.time_limit.value_or("30"), 1, 3600));
    const auto [runtime, card] = choose_runtime(options.runtime.value_or("auto"));
    request.runtime = runtime;
    CheckResult result;
    try {
        const Interrupt
            interrupt;  // so that Ctrl+C ends the student's program too, and the folder is removed
        result = check_program(request);
    } catch (const Error&) {
        Interrupt::reraise();
        throw;
    }
    // The check's own copy is called exercise.cu.
    for (CheckResult::Finding& finding : result.findings) {
        if (const std::size_t at = finding.message.find("exercise.cu:"); at != std::string::npos)
            finding.message.replace(at, std::size("exercise.cu:") - 1, "line ");
    }
    options.json ? print_check_as_json(chosen, result) : print_check_as_text(file, chosen, result, card);
    if (options.screenshot && result.picture) write_png(*options.screenshot, *result.picture);
    if (options.screenshot && !result.picture)
        print_message("mote: the program showed no frame, so there is no screenshot.\n");
    return result.findings.empty();
}

}  // namespace

bool exercise_command(const ExerciseOptions& options) {
    if (options.check) return check_exercise(options, *options.check);
    if (options.number) {
        write_exercise(exercise_numbered(*options.number), options.json);
    } else {
        list_exercises(options.json);
    }
    return true;
}

}  // namespace mote::app
