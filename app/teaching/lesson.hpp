#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace mote::app {

/// A lesson has a title, and then pages of `key: text` lines with an empty line between them.
/// docs/teaching.md describes the format, and assets/lessons/ has mote's own lessons.
struct Lesson {
    struct Page {
        std::size_t line = 0;  ///< Where it begins in its file.
        bool needs_gpu = false;
        std::vector<std::string> actions;
        std::string text;
        std::string window_text;  ///< These two follow `text`, each in its own place.
        std::string terminal_text;
        std::string question;              ///< Empty on a page that only explains.
        std::vector<std::string> choices;  ///< Empty if the answer is a number.
        std::string measure;
        std::string answer;  ///< The teacher's own answer, on a page that measures nothing.
        double within = 0;   ///< The relative error that a predicted number may have.
        std::string why;

        /// Returns the choice or the number that a student means by what they typed, or throws an InputError.
        [[nodiscard]] std::string answer_meant_by(std::string_view typed) const;
    };

    /// Throws an InputError that gives the line of the first mistake. `name` is the file's.
    static Lesson parse(std::string_view text, std::string_view name);

    std::string title;
    bool needs_gpu = false;
    std::vector<Page> pages;
};

const std::vector<Lesson>& lessons();

}  // namespace mote::app
