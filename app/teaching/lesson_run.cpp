#include "teaching/lesson_run.hpp"

#include <fmt/format.h>

#include <mote/core/detail/names.hpp>

#include "common/json.hpp"

namespace mote::app {
namespace {

bool agree(const Lesson::Page& page, const std::string& prediction, const std::string& answer) {
    double predicted = 0;
    double right = 0;
    if (!page.choices.empty() || !detail::parses(prediction, predicted) || !detail::parses(answer, right))
        return prediction == answer;
    return std::abs(predicted - right) <= page.within * std::abs(right) * (1 + 1e-12);
}

/// Does some of a page's work, and names the page's line if its text turns out to be wrong.
void on_page(const Lesson::Page& page, const std::function<void()>& work) try {
    work();
} catch (const InputError& error) {
    throw InputError(fmt::format("do the page that begins at line {} of the lesson", page.line),
                     error.summary());
}

/// Carries out a page's actions. A page without any keeps the panels of the page before.
void set_up_page(LessonContext& context, const Lesson::Page& page) {
    if (!page.actions.empty()) context.wants_stepper = context.wants_inspector = false;
    on_page(page, [&] {
        for (const std::string& action : page.actions) set_up(context, action);
    });
}

/// Chooses the memory mode for a lesson. It prefers a mode with VBOs, since they are what the lessons are
/// about.
Mode mode_for(const Lesson& lesson, const Machine& machine) {
    const bool needs_cuda = lesson.needs_gpu || std::ranges::any_of(lesson.pages, &Lesson::Page::needs_gpu);
    const Mode best = machine.best_mode(true);
    return best == Mode::interop || needs_cuda ? best : Mode::cpu;
}

}  // namespace

std::string LessonRun::Outcome::sentence() const {
    const std::string verdict = is_right ? "Right. " : fmt::format("You said {}. ", prediction);
    return fmt::format("{}{}: {}{}.", prediction.empty() ? "" : verdict,
                       was_measured ? "Measured here" : "The answer", result.answer,
                       result.evidence.empty() ? "" : fmt::format(" ({})", result.evidence));
}

LessonRun::LessonRun(const Lesson& lesson, const Machine& machine)
    : lesson_(&lesson),
      mode_(mode_for(lesson, machine)),
      outcomes_(std::make_shared<std::map<const Lesson::Page*, Outcome>>()) {
    if (lesson.needs_gpu && !machine.device)
        throw Error(fmt::format("give the lesson '{}'", lesson.title),
                    "it needs an NVIDIA GPU, and " +
                        machine.cuda_problem.value_or(Problem{"there is none", ""}).cause);
    for (const Lesson::Page& page : lesson.pages) {
        if (machine.device || !page.needs_gpu) pages_.push_back(&page);
    }
}

/// Restores the lesson's scene and settings. The student may have changed anything meanwhile, and the
/// question is about the lesson's own set-up.
void LessonRun::restore(LessonContext& context) {
    Viewer& viewer = context.viewer;
    viewer.workspace.set_block_size(default_block_size);
    if (viewer.workspace.source().layout_version() != layout_version_)
        viewer.open(SceneRequest::of_default(1000));  // every mode can hold this scene
    viewer.set_mode(mode_);
    viewer.set_renderer(Renderer::gl);
    for (std::size_t page = 0; page < std::min(turned_, pages_.size()) &&
                               viewer.workspace.source().layout_version() != layout_version_;
         ++page)
        set_up_page(context, *pages_[page]);
    layout_version_ = viewer.workspace.source().layout_version();
}

bool LessonRun::turn_page(LessonContext& context) {
    if (turned_ < pages_.size()) {
        restore(context);
        set_up_page(context, *pages_[turned_]);
        layout_version_ = context.viewer.workspace.source().layout_version();
    }
    return ++turned_ <= pages_.size();
}

void LessonRun::turn_back(LessonContext& context) {
    if (!can_turn_back()) return;
    --turned_;
    layout_version_ = SIZE_MAX;  // no scene has this, so all pages up to here are set up again
    restore(context);
}

void LessonRun::predict(LessonContext& context, std::string_view typed) {
    if (!awaits_answer()) return;
    const Lesson::Page& asked = *page();
    if (typed.ends_with('\r')) typed.remove_suffix(1);
    typed = detail::trimmed(typed);
    Outcome outcome{.prediction = typed.empty() ? "" : asked.answer_meant_by(typed),
                    .was_measured = !asked.measure.empty()};
    restore(context);
    on_page(asked, [&] { outcome.result = measure(context, asked); });
    outcome.is_right = agree(asked, outcome.prediction, outcome.result.answer);
    outcomes_->emplace(&asked, std::move(outcome));
}

const LessonRun::Outcome* LessonRun::outcome() const {
    const auto found = outcomes_->find(page());
    return found == outcomes_->end() ? nullptr : &found->second;
}

std::ptrdiff_t LessonRun::count_predictions() const {
    return std::ranges::count_if(*outcomes_,
                                 [](const auto& entry) { return !entry.second.prediction.empty(); });
}

std::ptrdiff_t LessonRun::count_right() const {
    return std::ranges::count_if(*outcomes_, [](const auto& entry) { return entry.second.is_right; });
}

std::string LessonRun::results_json() const {
    Json questions = Json::array();
    int asked = 0;
    for (const Lesson::Page& each : lesson_->pages) {
        if (each.question.empty()) continue;
        const auto found = outcomes_->find(&each);
        const Outcome outcome = found != outcomes_->end() ? found->second : Outcome{};
        const auto or_null = [](const std::string& text) { return text.empty() ? Json() : Json(text); };
        const bool is_skipped = std::ranges::count(pages_, &each) == 0;
        asked += is_skipped ? 0 : 1;
        questions.push_back({{"question", each.question},
                             {"prediction", or_null(outcome.prediction)},
                             {"answer", or_null(outcome.result.answer)},
                             {"right", outcome.is_right},
                             {"skipped", is_skipped}});
    }
    return json_text({{"lesson", lesson_->title},
                      {"mode", to_string(mode_)},
                      {"asked", asked},
                      {"answered", count_predictions()},
                      {"right", count_right()},
                      {"questions", questions}});
}

std::string LessonRun::place() const {
    return fmt::format("{} of {}", std::min(turned_, pages_.size()), pages_.size());
}

std::string LessonRun::summary() const {
    const std::size_t skipped = lesson_->pages.size() - pages_.size();
    return fmt::format(
        "That is the end: {} of {} predictions were right.{}", count_right(), count_predictions(),
        skipped == 0 ? "" : fmt::format(" For want of a GPU, {} of the pages had to be left out.", skipped));
}

}  // namespace mote::app
