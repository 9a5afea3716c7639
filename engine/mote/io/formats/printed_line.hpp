#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace mote {

/// The numbers of a line that printf wrote, such as "particle 3: pos=(1.5, 2, 3) m=0.1", with what stands
/// around them. It refers to the line's text.
struct PrintedLine {
    struct Value {
        std::string_view text;
        double number = 0;
        std::string_view label;     ///< the last word since the number before
        bool begins_group = false;  ///< true if a word or a bracket has come since the number before
        bool is_index = false;      ///< true for the 3 of "3:", "#3" or "p[3]"
    };
    /// Numbers that follow one another with no word or bracket between them. Indices are in no group.
    struct Group {
        std::string label;
        std::size_t size = 0;
        bool has_decimals = false;
    };

    explicit PrintedLine(std::string_view line);

    [[nodiscard]] bool could_be_a_row() const { return is_decorated && values.size() >= 2; }
    [[nodiscard]] std::vector<Group> groups() const;

    std::vector<Value> values;
    std::string pattern;  ///< the order of its numbers, its indices, and its labels that have an equals sign
    std::string words;    ///< all of its words, with spaces between them
    bool is_decorated = false;  ///< true if it has a bracket, a colon or an equals sign
};

}  // namespace mote
