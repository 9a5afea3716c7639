#include "cli/lesson.hpp"

#include <fmt/core.h>

#include <iostream>

#include "cli/launch.hpp"
#include "common/headless.hpp"
#include "common/interrupt.hpp"
#include "common/quantities.hpp"
#include "common/standard_streams.hpp"
#include "teaching/lesson_run.hpp"
#include "window/window_loop.hpp"

namespace mote::app {
namespace {

/// Asks a page's question in the terminal, reads a prediction, and prints the outcome. Once the input has
/// ended, the answers are shown without predictions.
void ask(LessonRun& lesson_run, LessonContext& context, const Lesson::Page& page) {
    fmt::print("{}\n", page.question);
    for (std::size_t i = 0; i < page.choices.size(); ++i)
        fmt::print("  {}) {}\n", static_cast<char>('a' + i), page.choices[i]);
    while (!lesson_run.outcome()) {
        fmt::print("Your prediction: ");
        flush_standard_output();
        std::string typed;
        if (!std::getline(std::cin, typed)) typed.clear();
        try {
            lesson_run.predict(context, typed);
        } catch (const InputError& error) {
            if (typed.empty()) throw;
            fmt::print("mote {}\n", error.summary());
        }
    }
    fmt::print("\n{}\n{}\n", lesson_run.outcome().value_or(LessonRun::Outcome{}).sentence(), page.why);
}

void run_in_terminal(LessonRun& lesson_run, Viewer& viewer) {
    std::optional<KernelFile> kernel_file;
    FrameStepper stepper(viewer);
    LessonContext context{viewer, stepper, kernel_file};
    fmt::print(
        "{}\nAnswer with a letter or a number. The stepper and the inspector are in the window alone.\n",
        lesson_run.lesson().title);
    while (lesson_run.turn_page(context)) {
        const Lesson::Page& page = *lesson_run.page();
        fmt::print("\n[{}] {}{}", lesson_run.place(), page.text, page.text.empty() ? "" : "\n");
        if (!page.question.empty()) ask(lesson_run, context, page);
    }
    fmt::print("\n{}\n", lesson_run.summary());
}

void run_in_its_window(const Lesson& chosen, const RunPlan& plan, const RunOptions& options) {
    const std::unique_ptr<WindowHost> window = open_window(plan, options);
    const Machine machine = probe_machine();
    const LessonRun lesson_run(chosen, machine);
    Viewer viewer(machine, SceneRequest::of_default(1000), {lesson_run.mode()});
    viewer.debugger.history().set_budget(plan.history_bytes);
    std::optional<Interrupt> interrupt;
    if (plan.serve) interrupt.emplace();
    window->announce();
    run_window(*window, viewer, {.lesson_run = lesson_run});
}

}  // namespace

void lesson(const LessonOptions& options) {
    const std::vector<Lesson>& all = lessons();
    if (!options.number && options.run.serve)
        throw InputError("serve a lesson", "put its number before --serve, as in `mote lesson 1 --serve`");
    if (!options.number) {
        for (std::size_t i = 0; i < all.size(); ++i)
            fmt::print("{}. {}{}\n", i + 1, all[i].title, all[i].needs_gpu ? " (needs a GPU)" : "");
        return;
    }
    const Lesson& chosen = all[parse_whole("a lesson's number", *options.number, 1, all.size()) - 1];
    const RunPlan plan(options.run, {});
    if (options.run.headless) {
        const Headless headless;
        LessonRun lesson_run(chosen, headless.machine());
        Viewer viewer(headless.machine(), SceneRequest::of_default(1000), {lesson_run.mode()});
        run_in_terminal(lesson_run, viewer);
        return;
    }
    if (!can_open_window(options.run))
        throw Error(
            "open a window",
            "there is no display; add --serve for the lesson in a browser, or --headless for this terminal");
    run_in_its_window(chosen, plan, options.run);
    Interrupt::pass_on();
}

}  // namespace mote::app
