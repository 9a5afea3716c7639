#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <span>

#include <mote/inspect/layout_text.hpp>
#include <mote/io/formats/printed_line.hpp>
#include <mote/io/formats/text_cells.hpp>
#include <mote/io/formats/text_structure.hpp>
#include <mote/io/roles.hpp>

namespace mote::text {
namespace {

/// The separators to try. If two fit a file equally well, the earlier one is chosen.
constexpr std::string_view separators = "\t;,| ";
constexpr std::size_t max_lines = 300;

struct Line {
    std::string text;
    std::size_t number;

    [[nodiscard]] Cells cells(char separator) const {
        Cells all;
        split(uncommented(text), separator, all);
        return all;
    }
};

std::size_t count_numbers(const Cells& cells) {
    return static_cast<std::size_t>(
        std::ranges::count_if(cells, [](std::string_view cell) { return number_in(cell).is_number(); }));
}

std::size_t count_filled(const Cells& cells) {
    return cells.size() - static_cast<std::size_t>(std::ranges::count(cells, ""));
}

bool could_be_a_row(const Line& line) {
    return std::ranges::any_of(separators, [&](char separator) {
        const Cells cells = line.cells(separator);
        return count_numbers(cells) >= 2 && 3 * count_numbers(cells) >= 2 * count_filled(cells);
    });
}

/// Reads the lines from which the structure is detected. It stops at a count that starts another frame, whose
/// rows may look different. Of the comments, it keeps only the last few above the rows, since one of them may
/// be the header.
std::vector<Line> read_first_lines(InputFile& file) {
    std::vector<Line> lines;
    bool counted = false;
    std::size_t rows = 0;
    std::size_t consecutive_comments = 0;
    for (std::size_t bytes = 0; lines.size() < max_lines && bytes < 4 * InputFile::longest_line;) {
        std::optional<std::string_view> text = file.line();
        if (!text) break;
        const std::size_t number = file.line_number();
        std::string record;
        if (!is_comment(*text)) text = whole_record(file, *text, separators, record);
        if (is_blank(uncommented(*text)) || (is_comment(*text) && rows > 0)) continue;
        consecutive_comments = is_comment(*text) ? consecutive_comments + 1 : 0;
        if (consecutive_comments > 4) lines.erase(lines.end() - 4);
        if (lone_number(*text) && counted && rows > 0) break;
        counted = counted || (rows == 0 && lone_number(*text));
        const Line& line = lines.emplace_back(Line{std::string(*text), number});
        if (consecutive_comments > 0) continue;
        bytes += line.text.size();
        rows += could_be_a_row(line) ? 1 : 0;
    }
    return lines;
}

/// A candidate separator and number of cells in a row, with a score for how well they fit the file.
struct Dialect {
    char separator = ' ';
    std::size_t width = 0;
    long score = 0;
};

/// Chooses the separator and the row width under which the most cells are numbers. A cell that starts like a
/// number but contains another separator lowers the score.
Dialect dialect_of(const std::vector<Line>& lines) {
    Dialect best;
    for (const char separator : separators) {
        std::map<std::size_t, long> scores;
        for (const Line& line : lines) {
            const Cells cells = line.cells(separator);
            if (is_comment(line.text) || count_numbers(cells) == 0) continue;
            long& score = scores[cells.size()];
            for (const std::string_view cell : cells) {
                const bool is_garbled = cell.find_first_of("-.0123456789") == 0 &&
                                        cell.find_first_of(separators) != std::string_view::npos;
                score += number_in(cell).is_number() ? 2 : -static_cast<long>(is_garbled);
            }
        }
        for (const auto& [width, score] : scores) {
            if (score > best.score) best = {separator, width, score};
        }
    }
    return best;
}

/// Decides which columns are numeric, by a vote among their cells. It also sets `is_empty` for each column
/// whose cells are all empty.
std::vector<bool> numeric_columns(const std::vector<Line>& lines, const Dialect& dialect,
                                  std::vector<bool>& is_empty) {
    std::vector<long> votes(dialect.width);
    std::vector<bool> any(dialect.width);
    for (const Line& line : lines) {
        const Cells cells = line.cells(dialect.separator);
        if (is_comment(line.text) || cells.size() != dialect.width || count_numbers(cells) == 0) continue;
        for (std::size_t column = 0; column < cells.size(); ++column) {
            const Number number = number_in(cells[column]);
            // A malformed number, such as "1.234,5" or "(1.0", still votes for a numeric column. It should be
            // reported as an error, and not be left out as a column of text.
            const bool has_only_digits =
                cells[column].find_first_of("0123456789") != std::string_view::npos &&
                cells[column].find_first_not_of("0123456789.,' \xC2\xA0") == std::string_view::npos;
            const std::size_t inner = cells[column].find_first_not_of("[({");
            const bool is_wrapped =
                inner != std::string_view::npos &&
                number_in(cells[column].substr(inner, cells[column].find_last_not_of("])};,") + 1 - inner))
                    .is_number();
            votes[column] += number.is_number() || has_only_digits || is_wrapped
                                 ? 1
                                 : -static_cast<long>(number.form == Number::Form::none);
            any[column] = any[column] || !cells[column].empty();
        }
    }
    std::vector<bool> numeric(dialect.width);
    for (std::size_t column = 0; column < numeric.size(); ++column)
        numeric[column] = any[column] && votes[column] >= 0;
    any.flip();
    is_empty = any;
    return numeric;
}

/// Detects the Structure of a text table from its first lines: the separator, the numeric columns, the first
/// row, and the header, counts and titles above that row.
class StructureDetector {
public:
    StructureDetector(std::vector<Line> lines, const Dialect& dialect)
        : lines_(std::move(lines)), dialect_(dialect) {
        structure_.separator = dialect_.separator;
        structure_.numeric = numeric_columns(lines_, dialect_, is_empty_);
    }

    Structure detect() {
        auto first_row = std::ranges::find_if(lines_, [&](const Line& line) { return is_row(line); });
        if (first_row == lines_.end())
            throw Malformed(fmt::format("there is no row of numbers up to line {}", lines_.back().number));
        if (const Cells cells = first_row->cells(dialect_.separator);
            cells.size() > 1 && counts_from_zero(cells) && !follows_a_header(first_row)) {
            // pandas numbers the columns that have no names. As data, they would be written as the rest are.
            const bool is_header = have_decimals({first_row + 1, lines_.end()});
            if (is_header || cells.size() > 2)
                structure_.remarks.push_back(fmt::format(
                    "line {} {}", first_row->number,
                    is_header ? "only numbers the columns, as pandas does, and was left out"
                              : "was read as a row; if it only numbers the columns, begin it with #"));
            if (is_header) first_row = lines_.erase(first_row);
        }
        structure_.first_line = first_row->number;
        lines_.erase(first_row, lines_.end());

        for (const Line& line : lines_) {
            const double number = lone_number(line.text).value_or(0);
            if (number >= 1 && number < 1e15 && number == std::floor(number) &&
                line.text.find('.') == std::string::npos)
                structure_.counts.push_back({static_cast<std::size_t>(number), line.number});
        }
        structure_.is_chemistry =
            !structure_.counts.empty() && !structure_.numeric.front() && dialect_.width >= 4;
        structure_.header_line = choose_header();
        note_titles(structure_.header_line);
        // A named column that is empty so far may have numbers further down.
        for (std::size_t column = 0; column < structure_.names.size(); ++column) {
            if (is_empty_[column] && !structure_.names[column].empty()) structure_.numeric[column] = true;
        }
        for (std::size_t column = 0; column < dialect_.width; ++column) {
            if (!structure_.numeric[column] && !is_empty_[column]) structure_.words.push_back(column);
        }
        return structure_;
    }

private:
    /// Returns whether the line is a row of data. A malformed row counts too, so that the reader refuses it
    /// and it is not skipped as a title.
    [[nodiscard]] bool is_row(const Line& line) const {
        const Cells cells = line.cells(dialect_.separator);
        if (is_comment(line.text) || is_pandas_header(cells) || is_molecule_title(line)) return false;
        std::size_t valid = 0;
        std::size_t empty = 0;
        for (std::size_t column = 0; column < std::min(cells.size(), dialect_.width); ++column) {
            if (structure_.numeric[column] && number_in(cells[column]).form != Number::Form::none)
                ++(cells[column].empty() ? empty : valid);
        }
        const auto wanted = static_cast<std::size_t>(std::ranges::count(structure_.numeric, true));
        const bool only_numbers = count_numbers(cells) == count_filled(cells);
        // A number alone is a count, unless it is the index of a row of NaN below a header.
        if (lone_number(line.text) && wanted > 1)
            return cells.size() == dialect_.width && is_below_a_header(line);
        if (cells.size() == dialect_.width)
            return valid > 0 && (only_numbers || valid + empty == wanted || 2 * valid > wanted);
        return only_numbers && valid >= 2 && structure_.numeric.front();
    }

    [[nodiscard]] bool is_below_a_header(const Line& line) const {
        if (&line == lines_.data()) return false;
        const Cells above = (&line - 1)->cells(dialect_.separator);
        return is_pandas_header(above) ||
               (above.size() == dialect_.width && count_numbers(above) == 0 && names_every_column(above));
    }

    /// Returns whether the line follows the atom count of a chemistry XYZ file. That line may hold any text.
    [[nodiscard]] bool is_molecule_title(const Line& line) const {
        if (structure_.numeric.front() || dialect_.width < 4 || &line == lines_.data()) return false;
        const Line& above = *(&line - 1);
        return above.number + 1 == line.number && lone_number(above.text).has_value();
    }

    static bool counts_from_zero(std::span<const std::string_view> cells) {
        for (std::size_t column = 0; column < cells.size(); ++column) {
            if (cells[column] != std::to_string(column)) return false;
        }
        return true;
    }

    /// Recognises ",0,1,2", the header that pandas writes for an unnamed index and unnamed columns.
    static bool is_pandas_header(const Cells& cells) {
        return cells.size() > 2 && cells.front().empty() && counts_from_zero(std::span(cells).subspan(1));
    }

    /// Returns whether a count, or a line with a name for each column, stands just above this row.
    [[nodiscard]] bool follows_a_header(std::vector<Line>::const_iterator row) const {
        if (row == lines_.begin()) return false;
        const Line& above = *(row - 1);
        const Cells cells = above.cells(dialect_.separator);
        return lone_number(above.text) || (cells.size() == dialect_.width && names_every_column(cells));
    }

    /// Returns whether there are rows, and most of their columns are always written with decimals.
    [[nodiscard]] bool have_decimals(std::span<const Line> rows) const {
        std::vector<bool> always(dialect_.width, !rows.empty());
        for (const Line& row : rows) {
            const Cells cells = row.cells(dialect_.separator);
            for (std::size_t column = 0; column < std::min(cells.size(), always.size()); ++column) {
                if (!cells[column].empty() &&
                    cells[column].find_first_not_of("-0123456789") == std::string_view::npos)
                    always[column] = false;
            }
        }
        return 2 * static_cast<std::size_t>(std::ranges::count(always, true)) > always.size();
    }

    /// Returns whether the cells could be a header: most are not numbers, and every numeric column has a
    /// name. The first column may be unnamed, as an index often is.
    [[nodiscard]] bool names_every_column(const Cells& cells) const {
        for (std::size_t column = cells.size() > 2 ? 1 : 0; column < cells.size(); ++column) {
            if (structure_.numeric[column] && cells[column].empty()) return false;
        }
        return 2 * count_numbers(cells) < cells.size();
    }

    /// Returns the column names in `line`, or `nullopt` if it cannot be a header. It tries every separator,
    /// because a header may use a different one from the rows.
    [[nodiscard]] std::optional<std::vector<std::string>> names_in(const Line& line) const {
        for (const char separator : dialect_.separator + std::string(separators)) {
            Cells cells = line.cells(separator);
            while (!cells.empty() && cells.back().empty()) cells.pop_back();
            if (separator == ' ') {  // drop the label and the units in "Columns: x (m) y (m)"
                std::erase_if(cells, [](std::string_view cell) {
                    return cell.find_first_of("([") == 0 || cell.ends_with(':');
                });
            }
            // R writes no name for the first column, which holds the rows' labels.
            if (cells.size() + 1 == dialect_.width && line.text.starts_with('"') && separator == ' ')
                cells.insert(cells.begin(), "");
            if (cells.size() > dialect_.width) {
                if (&line == &lines_.back() && !structure_.is_chemistry && !is_comment(line.text) &&
                    names_a_position({cells.begin(), cells.end()})) {
                    throw Malformed(fmt::format("line {} names {} columns, and the rows have {}", line.number,
                                                cells.size(), dialect_.width));
                }
                continue;
            }
            cells.resize(dialect_.width);
            if (names_every_column(cells)) return std::vector<std::string>(cells.begin(), cells.end());
        }
        return std::nullopt;
    }

    /// Chooses the header, stores its names, and returns its line number, or 0 if there is none. The header
    /// is the last line that names every column. An earlier line that names positions is preferred to one
    /// that does not, which may be a line of units.
    std::size_t choose_header() {
        std::size_t taken = 0;
        for (const Line& line : lines_) {
            if (const Cells cells = line.cells(dialect_.separator);
                cells.size() == dialect_.width && is_pandas_header(cells)) {
                structure_.names.assign(cells.size(), "");
                structure_.names.front() = "id";
                taken = line.number;
                continue;
            }
            const auto names = names_in(line);
            if (!names) continue;
            const bool may_be_prose = structure_.is_chemistry || &line != &lines_.back();
            if (!names_a_position(*names) && (may_be_prose || names_a_position(structure_.names))) continue;
            structure_.names = *names;
            taken = line.number;
        }
        return taken;
    }

    /// Adds a remark that lists the lines above the rows which were skipped as titles.
    void note_titles(std::size_t header_line) {
        std::vector<std::size_t> titles;
        for (const Line& line : lines_) {
            const bool is_count =
                std::ranges::count(structure_.counts, line.number, &Structure::Count::line) > 0;
            if (!is_comment(line.text) && !is_count && line.number != header_line)
                titles.push_back(line.number);
        }
        if (titles.empty()) return;
        structure_.remarks.push_back(fmt::format(
            "above the rows, line{} {} left out as a title", titles.size() > 1 ? "s" : "",
            excerpt(fmt::to_string(fmt::join(titles, ", "))) + (titles.size() > 1 ? " were" : " was")));
    }

    std::vector<Line> lines_;
    Dialect dialect_;
    std::vector<bool> is_empty_;  ///< for each column, whether it is empty in all the sampled rows
    Structure structure_;
};

/// Returns the structure of a table that has a header and no rows, if the lines are that.
std::optional<Structure> header_alone(const std::vector<Line>& lines) {
    if (lines.empty() || lines.size() > 5) return std::nullopt;
    const Line& last = lines.back();
    if (!PrintedLine(last.text).values.empty() && last.text.find(' ') != std::string::npos)
        return std::nullopt;
    for (const char separator : separators) {
        const Cells cells = last.cells(separator);
        const std::vector<std::string> names(cells.begin(), cells.end());
        // Prose has commas too, but with spaces after them, and it has more words than names of coordinates.
        const bool is_terse =
            lines.size() == 1 && !is_comment(last.text) &&
            last.text.find_first_of("=([{") == std::string::npos &&
            (last.text.find(' ') == std::string::npos || last.text.find('"') != std::string::npos);
        const std::size_t coordinates = position_among(names).size();
        if ((coordinates > 0 && (separator != ' ' || coordinates == 3 || names.size() == 2)) ||
            (is_terse && (cells.size() > 1 || separator == separators.back())))
            return Structure{
                .separator = separator,
                .numeric = std::vector(names.size(), true),
                .names = names,
                .first_line = last.number + 1,
                .remarks = {fmt::format("it has a header at line {}, and no rows", last.number)}};
    }
    return std::nullopt;
}

}  // namespace

std::optional<double> lone_number(std::string_view line) {
    constexpr std::string_view padding = " \t,;|\"";
    const std::size_t first = line.find_first_not_of(" \t\"");
    if (first == std::string_view::npos || is_blank(line)) return std::nullopt;
    const Number number = number_in(line.substr(first, line.find_last_not_of(padding) - first + 1));
    return number.form == Number::Form::plain ? std::optional(number.value) : std::nullopt;
}

Structure structure_of(InputFile& file) {
    std::vector<Line> lines = read_first_lines(file);
    const Dialect dialect = dialect_of(lines);
    if (dialect.width > 0) return StructureDetector(std::move(lines), dialect).detect();
    if (const std::optional<Structure> empty = file.is_at_end() ? header_alone(lines) : std::nullopt)
        return *empty;
    throw Malformed(fmt::format("there is no row of numbers up to line {}", file.line_number()));
}

}  // namespace mote::text
