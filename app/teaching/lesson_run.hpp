#pragma once

#include <map>

#include "teaching/experiments.hpp"

namespace mote::app {

/// Tracks a student's progress through one lesson, in the window or in a terminal.
class LessonRun {
public:
    struct Outcome {
        std::string prediction;  ///< Empty if the student made no prediction.
        Result result;
        bool is_right = false;
        bool was_measured = true;

        [[nodiscard]] std::string sentence() const;
    };

    /// Starts before the first page. Throws if the whole lesson needs a GPU and there is none.
    LessonRun(const Lesson& lesson, const Machine& machine);

    /// Moves to the next page, and sets up its scene. Returns false if there is no next page.
    bool turn_page(LessonContext& context);
    /// Moves to the page before. An answer that was given there stands.
    void turn_back(LessonContext& context);
    [[nodiscard]] bool can_turn_back() const { return turned_ > 1; }
    /// Takes the student's prediction (a choice, its letter or a number), and runs the page's experiment. Any
    /// other text throws an InputError, and nothing is measured.
    void predict(LessonContext& context, std::string_view typed);

    /// Returns the memory mode that the lesson's scenes start in.
    [[nodiscard]] Mode mode() const { return mode_; }
    [[nodiscard]] bool awaits_answer() const {
        return page() != nullptr && !page()->question.empty() && outcome() == nullptr;
    }
    [[nodiscard]] bool awaits_number() const { return awaits_answer() && page()->choices.empty(); }
    [[nodiscard]] const Lesson& lesson() const { return *lesson_; }
    /// Returns the current page, or null before the first and after the last.
    [[nodiscard]] const Lesson::Page* page() const {
        return turned_ == 0 || turned_ > pages_.size() ? nullptr : pages_[turned_ - 1];
    }
    [[nodiscard]] std::string place() const;
    /// Returns how the current page's question was answered, or null.
    [[nodiscard]] const Outcome* outcome() const;
    [[nodiscard]] std::string summary() const;
    /// Returns the student's results so far, as JSON for marking.
    [[nodiscard]] std::string results_json() const;

private:
    void restore(LessonContext& context);
    [[nodiscard]] std::ptrdiff_t count_predictions() const;
    [[nodiscard]] std::ptrdiff_t count_right() const;

    const Lesson* lesson_;
    std::vector<const Lesson::Page*> pages_;  // only the pages that this machine can run
    Mode mode_;
    std::size_t layout_version_ = 0;
    std::size_t turned_ = 0;
    // Copies of a run share these, so that whoever started it has the results after the window has closed.
    std::shared_ptr<std::map<const Lesson::Page*, Outcome>> outcomes_;
};

}  // namespace mote::app
