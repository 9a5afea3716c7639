#pragma once

// The lines of a text table, cut into cells and read as numbers.

#include <cstdint>
#include <string_view>
#include <vector>

namespace mote::text {

using Cells = std::vector<std::string_view>;

/// A space for `separator` means any run of spaces and tabs. Cells lose their quotes and the spaces around
/// them, and a comment after the last is dropped.
void split(std::string_view line, char separator, Cells& cells);

/// What follows the mark of a line that is a comment; the line itself if it is none.
std::string_view uncommented(std::string_view line);
inline bool is_comment(std::string_view line) {
    return uncommented(line).size() != line.size();
}
/// Nothing but spaces, separators and quotes, as spreadsheets write an empty row.
bool is_blank(std::string_view line);

struct Number {
    enum class Form : std::uint8_t { none, missing, plain, with_comma };

    double value = 0;
    Form form = Form::none;

    [[nodiscard]] bool is_number() const { return form >= Form::plain; }
};

/// An empty cell, NA and the like are missing, with the value NaN.
Number number_in(std::string_view cell);

}  // namespace mote::text
