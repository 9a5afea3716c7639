#include "cli/lesson.hpp"

#include <fmt/core.h>

#include <iostream>

#include <mote/core/detail/names.hpp>

#include "cli/launch.hpp"
#include "cli/stepper.hpp"
#include "common/headless.hpp"
#include "common/interrupt.hpp"
#include "common/json.hpp"
#include "common/quantities.hpp"
#include "common/small_text_file.hpp"
#include "common/standard_streams.hpp"
#include "teaching/lesson_run.hpp"
#include "window/window_loop.hpp"

namespace mote::app {
namespace {

/// Asks a page's question in the terminal, reads a prediction, and prints the outcome. Once the input has
/// ended, the answers are shown without predictions.
void ask(LessonRun& lesson_run, LessonContext& context, const Lesson::Page& page, std::FILE* to) {
    fmt::print(to, "{}\n", page.question);
    for (std::size_t i = 0; i < page.choices.size(); ++i)
        fmt::print(to, "  {}) {}\n", static_cast<char>('a' + i), page.choices[i]);
    std::string typed;
    while (true) {
        fmt::print(to, "Your prediction ({}): ", page.choices.empty() ? "a number" : "a letter");
        flush_standard_output();
        if (!std::getline(std::cin, typed)) typed.clear();
        if (typed.ends_with('\r')) typed.pop_back();
        try {
            if (!detail::trimmed(typed).empty()) std::ignore = page.answer_meant_by(detail::trimmed(typed));
            break;
        } catch (const InputError& error) {
            fmt::print(to, "mote {}\n", error.summary());
        }
    }
    lesson_run.predict(context, typed);
    fmt::print(to, "\n{}\n{}{}", lesson_run.outcome()->sentence(), page.why, page.why.empty() ? "" : "\n");
}

void run_in_terminal(LessonRun& lesson_run, Viewer& viewer, std::FILE* to) {
    std::optional<KernelFile> kernel_file;
    FrameStepper stepper(viewer);
    LessonContext context{viewer, stepper, kernel_file};
    fmt::print(to, "{}\n", lesson_run.lesson().title);
    while (lesson_run.turn_page(context)) {
        const Lesson::Page& page = *lesson_run.page();
        fmt::print(to, "\n[{}] ", lesson_run.place());
        for (const std::string& text : {page.text, page.terminal_text}) {
            if (!text.empty()) fmt::print(to, "{}\n", text);
        }
        if (std::exchange(context.wants_stepper, false) && !page.actions.empty()) {
            if (viewer.workspace.machine().interop_problem) {
                print_trace(StepperTrace::built_in(), to);
            } else {
                print_trace(StepperTrace::record(viewer, stepper), to);
            }
        }
        if (!page.question.empty()) ask(lesson_run, context, page, to);
    }
    fmt::print(to, "\n{}\n", lesson_run.summary());
}

void run_in_its_window(const Lesson& chosen, const RunPlan& plan, const RunOptions& options, bool as_json) {
    const std::unique_ptr<WindowHost> window = open_window(plan, options);
    const Machine machine = probe_machine();
    const LessonRun lesson_run(chosen, machine);
    Viewer viewer(machine, SceneRequest::of_default(1000), {lesson_run.mode()});
    viewer.debugger.history().set_budget(plan.history_bytes);
    std::optional<Interrupt> interrupt;
    if (plan.serve) interrupt.emplace();
    window->announce();
    run_window(*window, viewer, {.lesson_run = lesson_run});
    if (as_json) fmt::print("{}", lesson_run.results_json());
    flush_standard_output();
}

void list_lessons(bool as_json) {
    Json list = Json::array();
    for (const Lesson& each : lessons()) {
        list.push_back({{"number", list.size() + 1}, {"title", each.title}, {"needs_gpu", each.needs_gpu}});
        if (!as_json)
            fmt::print("{}. {}{}\n", list.size(), each.title, each.needs_gpu ? " (needs a GPU)" : "");
    }
    if (as_json) print_object({{"lessons", list}});
}

/// Returns one of mote's lessons for a number, and otherwise reads a file.
Lesson lesson_named(const std::string& name) {
    if (double number = 0; detail::parses(name, number) || name.empty())
        return lessons()[parse_whole("a lesson's number", name, 1, lessons().size()) - 1];
    return Lesson::parse(read_small_text_file(name, "the lesson"), name);
}

}  // namespace

void lesson(const LessonOptions& options) {
    if (!options.name && options.run.serve)
        throw InputError("serve a lesson", "put its number before --serve, as in `mote lesson 1 --serve`");
    if (!options.name) {
        list_lessons(options.json);
        return;
    }
    const Lesson chosen = lesson_named(*options.name);
    const RunPlan plan(options.run, {});
    if (options.run.headless) {
        const Headless headless;
        LessonRun lesson_run(chosen, headless.machine());
        Viewer viewer(headless.machine(), SceneRequest::of_default(1000), {lesson_run.mode()});
        // With --json, standard output has the results alone.
        run_in_terminal(lesson_run, viewer, options.json ? stderr : stdout);
        if (options.json) fmt::print("{}", lesson_run.results_json());
        return;
    }
    if (!can_open_window(options.run))
        throw Error(
            "open a window",
            "there is no display; add --serve for the lesson in a browser, or --headless for this terminal");
    run_in_its_window(chosen, plan, options.run, options.json);
    Interrupt::reraise();
}

}  // namespace mote::app
