#include "teaching/lesson.hpp"

#include <fmt/ranges.h>

#include <array>
#include <cmath>
#include <map>

#include <mote/core/detail/names.hpp>
#include <mote/io/embedded.hpp>

#include "common/quantities.hpp"
#include "teaching/experiments.hpp"

namespace mote::app {
namespace {

using detail::trimmed;

enum class LessonKey : std::uint8_t {
    needs,
    action,
    say,
    window,
    terminal,
    ask,
    choices,
    measure,
    answer,
    within,
    why
};
constexpr std::array lesson_keys{"needs",   "do",      "say",    "window", "terminal", "ask",
                                 "choices", "measure", "answer", "within", "why"};

std::vector<std::string> split(std::string_view text, char separator) {
    std::vector<std::string> parts;
    for (std::size_t at = 0; at <= text.size();) {
        const std::size_t end = std::min(text.find(separator, at), text.size());
        parts.emplace_back(trimmed(text.substr(at, end - at)));
        at = end + 1;
    }
    return parts;
}

bool has_digit(std::string_view text) {
    return text.find_first_of("0123456789") != std::string_view::npos;
}

/// One `key: text`, with the lines that continue it.
struct LessonEntry {
    std::size_t line = 0;
    LessonKey key = LessonKey::say;
    std::string value;
};

std::optional<LessonKey> key_in(std::string_view line) {
    const std::string_view word = trimmed(line.substr(0, line.find(':')));
    const auto* found =
        std::ranges::find_if(lesson_keys, [&](const char* key) { return detail::same_name(key, word); });
    if (found == lesson_keys.end() || line.find(':') == std::string_view::npos) return std::nullopt;
    return static_cast<LessonKey>(found - lesson_keys.begin());
}

/// Reads a lesson, and knows at every moment which line a mistake would be in.
class LessonParser {
public:
    Lesson parse(std::string_view text) {
        std::size_t number = 0;
        for (std::size_t at = 0; at < text.size();) {
            const std::size_t end = std::min(text.find_first_of("\r\n", at), text.size());
            line_ = ++number;
            read_line(text.substr(at, end - at));
            at = end + (text.substr(end, 2) == "\r\n" ? 2 : 1);
        }
        end_page();
        if (lesson_.pages.empty()) fail("a lesson needs a title and at least one page");
        return lesson_;
    }

    [[nodiscard]] std::size_t line() const { return line_; }

private:
    [[noreturn]] static void fail(const std::string& why) { throw InputError("", why); }

    void read_line(std::string_view whole) {
        const std::string_view line = trimmed(whole);
        const std::optional<LessonKey> key = key_in(line);
        if (line.empty()) {
            end_page();
            return;
        }
        const std::size_t indent = whole.find_first_not_of(" \t");
        if (!entries_.empty() && indent > indent_) {
            entries_.back().value.append(entries_.back().value.empty() ? "" : " ").append(line);
            if (key)
                fail(
                    "this line begins with a key, and is also indented to continue the one before. Line it "
                    "up, or break the text elsewhere");
            return;
        }
        if (line.starts_with('#')) return;
        indent_ = indent;
        if (lesson_.title.empty()) {
            if (key)
                fail("the first line must be the lesson's title, and a line that begins with # is a comment");
            lesson_.title = detail::same_name(line.substr(0, 6), "title:") ? trimmed(line.substr(6)) : line;
        } else if (key) {
            entries_.push_back({line_, *key, std::string(trimmed(line.substr(line.find(':') + 1)))});
        } else {
            fail(
                fmt::format("a line must begin with a key and a colon, or be indented to continue the one "
                            "before. The keys are {}",
                            fmt::join(lesson_keys, ", ")));
        }
    }

    void end_page() {
        const std::vector<LessonEntry> entries = std::exchange(entries_, {});
        if (entries.empty()) return;
        Lesson::Page page{.line = entries.front().line};
        lines_.clear();
        for (const LessonEntry& entry : entries) read_entry(page, entry);
        // `needs` by itself, before the first page, is about the whole lesson.
        if (lesson_.pages.empty() && entries.size() == 1 && page.needs_gpu) {
            lesson_.needs_gpu = true;
            return;
        }
        check_question(page);
        check_in_scene(page, entries, true, scene_);
        if (!page.needs_gpu && !lesson_.needs_gpu) check_in_scene(page, entries, false, scene_without_gpu_);
        lesson_.pages.push_back(std::move(page));
    }

    void read_entry(Lesson::Page& page, const LessonEntry& entry) {
        using enum LessonKey;
        const auto& [line, key, value] = entry;
        line_ = line;
        const char* name = lesson_keys.at(static_cast<std::size_t>(key));
        if (value.empty()) fail(fmt::format("nothing follows '{}:'", name));
        if (!lines_.emplace(key, line).second && key != action && key != say)
            fail(fmt::format("this page has '{}' already; an empty line begins the next page", name));
        switch (key) {
            case needs: page.needs_gpu = detail::find_name("need", value, std::array{"gpu"}) == 0; break;
            case action: page.actions.push_back(value); break;
            case say: page.text += (page.text.empty() ? "" : "\n") + value; break;
            case window: page.window_text = value; break;
            case terminal: page.terminal_text = value; break;
            case ask: page.question = value; break;
            case choices: page.choices = choices_in(value); break;
            case measure: page.measure = value; break;
            case answer: page.answer = value; break;
            case within: page.within = tolerance_in(value); break;
            case why: page.why = value; break;
        }
    }

    static std::vector<std::string> choices_in(const std::string& value) {
        std::vector<std::string> choices = split(value, '|');
        if (choices.size() < 2 || choices.size() > 26) fail("give from 2 to 26 choices, with | between them");
        for (const std::string& choice : choices) {
            if (choice.empty()) fail("a choice is empty");
            if (std::ranges::count_if(
                    choices, [&](const auto& other) { return detail::same_name(choice, other); }) > 1)
                fail(fmt::format("the choice '{}' is there twice", choice));
        }
        return choices;
    }

    static double tolerance_in(std::string_view value) {
        const bool is_percent = value.ends_with('%');
        double share = -1;
        if (!detail::parses(trimmed(value.substr(0, value.size() - (is_percent ? 1 : 0))), share)) share = -1;
        share /= is_percent ? 100 : 1;
        const bool is_valid = share >= 0 && share <= 1;
        if (!is_valid) fail("'within' is a share from 0 to 1, such as 0.1 or 10%");
        return share;
    }

    /// Turns to the line of a key, and returns whether the page has that key.
    bool at(LessonKey key) {
        const auto found = lines_.find(key);
        if (found != lines_.end()) line_ = found->second;
        return found != lines_.end();
    }

    void check_question(Lesson::Page& page) {
        using enum LessonKey;
        if (!at(ask)) {
            for (const LessonKey key : {choices, measure, answer, within, why}) {
                if (at(key))
                    fail("this belongs to a question, and its page has no 'ask'; an empty line ends a page");
            }
            if (!at(say) && !at(window) && !at(terminal))
                fail("this page has nothing to read; give it 'say' or 'ask', or join it to the next");
            return;
        }
        if (page.measure.empty() == page.answer.empty())
            fail("a question needs either 'measure' or 'answer', and not both");
        if (!page.choices.empty() && at(within))
            fail("'within' is for a number, and this question has choices");
        // The teacher's answer is read without the question, so that it can have no unit.
        if (at(answer)) page.answer = Lesson::Page{.choices = page.choices}.answer_meant_by(page.answer);
    }

    /// Checks a page's actions and experiment, as a machine with or without a GPU would come to them.
    void check_in_scene(const Lesson::Page& page, const std::vector<LessonEntry>& entries, bool has_gpu,
                        std::string& scene) {
        for (const LessonEntry& entry : entries) {
            line_ = entry.line;
            if (entry.key == LessonKey::action) check_action(entry.value, has_gpu, scene);
        }
        if (at(LessonKey::measure)) check_measure(page, has_gpu, scene);
    }

    Lesson lesson_;
    std::size_t line_ = 1;
    std::size_t indent_ = 0;  // of the last line with a key
    std::vector<LessonEntry> entries_;
    std::map<LessonKey, std::size_t> lines_;
    std::string scene_ = "flow";
    std::string scene_without_gpu_ = "flow";
};

bool has_word(std::string text, std::string_view word) {
    std::ranges::replace_if(text, [](unsigned char letter) { return std::ispunct(letter) != 0; }, ' ');
    return std::ranges::any_of(split(text, ' '),
                               [&](const std::string& each) { return detail::same_name(each, word); });
}

/// Reads a number. It may have a suffix such as k, or a unit after it that the question itself names.
std::string number_meant_by(std::string_view typed, const std::string& question) {
    const std::size_t digits_end = typed.find_last_of("0123456789") + 1;
    const std::string_view rest = trimmed(typed.substr(digits_end));
    const bool has_unit = rest == "." || (rest.size() > 1 && has_word(question, rest));
    const std::string_view number = has_unit ? typed.substr(0, digits_end) : typed;
    if (double value = 0; detail::parses(number, value) && std::isfinite(value))
        return fmt::format("{}", value);
    if (rest.size() == 1 && !has_unit && digits_end > 0)
        return std::to_string(parse_whole("the number", typed, 0, max_particles));
    throw InputError(fmt::format("read '{}' as a number", typed),
                     "write it as 9984 or 0.5, with no commas, spaces or unit");
}

/// Returns the place of the choice that a mark such as "b", "b)" or "2" counts to, if it is one.
std::optional<std::size_t> place_marked_by(std::string_view typed, const std::vector<std::string>& choices) {
    if (typed.size() == 2 && (typed.back() == ')' || typed.back() == '.')) typed.remove_suffix(1);
    if (typed.size() != 1) return std::nullopt;
    const int mark = std::tolower(static_cast<unsigned char>(typed.front()));
    // A digit counts the choices, unless they have digits themselves.
    const bool counts = std::isdigit(mark) != 0 && std::ranges::none_of(choices, has_digit);
    const auto place = static_cast<std::size_t>(mark - (counts ? '1' : 'a'));
    return place < choices.size() ? std::optional(place) : std::nullopt;
}

}  // namespace

std::string Lesson::Page::answer_meant_by(std::string_view typed) const {
    if (choices.empty()) return number_meant_by(typed, question);
    const std::optional<std::size_t> place = place_marked_by(typed, choices);
    if (!place) return choices.at(detail::find_name("choice", typed, choices));
    for (std::size_t other = 0; other < choices.size(); ++other) {
        if (other != *place && detail::same_name(choices[other], typed))
            throw InputError(
                fmt::format("tell which choice '{}' is", typed),
                fmt::format("write '{})' for {}, or '{})' for {}", static_cast<char>('a' + other),
                            choices[other], static_cast<char>('a' + *place), choices[*place]));
    }
    return choices[*place];
}

Lesson Lesson::parse(std::string_view text, std::string_view name) {
    LessonParser parser;
    try {
        return parser.parse(text);
    } catch (const InputError& error) {
        throw InputError(fmt::format("read line {} of the lesson '{}'", parser.line(), name),
                         error.action().empty() ? error.cause() : error.summary());
    }
}

const std::vector<Lesson>& lessons() {
    static const std::vector<Lesson> all = [] {
        std::vector<Lesson> found;
        for (const auto& [path, bytes] : embedded_files()) {
            if (path.starts_with("assets/lessons/")) found.push_back(Lesson::parse(bytes, path));
        }
        return found;
    }();
    return all;
}

}  // namespace mote::app
