#pragma once

// Splits the lines of a text table into cells, and parses the cells as numbers.

#include <cstdint>
#include <string_view>
#include <vector>

#include <mote/core/layout.hpp>
#include <mote/io/input_file.hpp>

namespace mote::text {

using Cells = std::vector<std::string_view>;

/// Splits `line` into `cells`, removing their quotes and the spaces around them. A space as `separator` means
/// any run of spaces and tabs, and then a `#` comment after the last cell is dropped.
void split(std::string_view line, char separator, Cells& cells);

/// Splits a line of a format that has spaces between its cells, but may have passed through a spreadsheet.
void split_loosely(std::string_view line, Cells& cells);

/// Returns `line`, which was just read from `file`. If it ends within a quoted cell, the lines up to the end
/// of that cell are read and joined to it in `storage`. A quoted cell follows one of `separators`.
std::string_view whole_record(InputFile& file, std::string_view line, std::string_view separators,
                              std::string& storage);

std::string lower_case(std::string_view text);

/// Returns the text of a comment line after its marker (#, %, ! or //). Any other line is returned unchanged.
std::string_view uncommented(std::string_view line);
inline bool is_comment(std::string_view line) {
    return uncommented(line).size() != line.size();
}
/// Returns whether the line has only spaces, separators and quotes, which is how spreadsheets write an empty
/// row.
bool is_blank(std::string_view line);

/// The result of parsing a cell: its value, and how it was written. `Form::none` means that it is not a
/// number.
struct Number {
    enum class Form : std::uint8_t { none, missing, plain, with_comma };

    double value = 0;
    Form form = Form::none;

    [[nodiscard]] bool is_number() const { return form >= Form::plain; }
};

/// Parses a cell as a number. An empty cell, NA and the like count as missing, and have the value NaN.
Number number_in(std::string_view cell);

/// Parses `word` as a number of `type`, and stores it at `to`. Returns false if it is no such number.
bool store_number(std::string_view word, Scalar type, std::byte* to);

}  // namespace mote::text
