#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <utility>

#include <mote/core/detail/names.hpp>
#include <mote/inspect/layout_text.hpp>
#include <mote/io/columns.hpp>
#include <mote/io/formats/big_integers.hpp>
#include <mote/io/formats/printf_text.hpp>
#include <mote/io/formats/readers.hpp>
#include <mote/io/formats/text_cells.hpp>
#include <mote/io/formats/text_structure.hpp>

namespace mote {
namespace {

using text::Number;

/// Parses every row of a text table whose structure is known. Numbers become doubles, and words come after
/// them as categories.
class TextReader {
public:
    TextReader(InputFile& file, text::Structure structure)
        : file_(file),
          structure_(std::move(structure)),
          counts_(structure_.counts),
          coders_(structure_.words.size()) {
        table_.remarks = structure_.remarks;
        table_.is_from_text = true;
        for (std::size_t cell = 0; cell < structure_.numeric.size(); ++cell) {
            if (!structure_.numeric[cell]) continue;
            columns_.push_back(cell);
            std::string name = structure_.names.empty() ? "" : structure_.names[cell];
            if (structure_.is_chemistry && name.empty() && columns_.size() <= 3)
                name = std::string(1, std::string_view("xyz")[columns_.size() - 1]);
            table_.layout.fields.push_back({name, Scalar::f64, table_.layout.stride});
            table_.layout.stride += sizeof(double);
        }
        for (const std::size_t cell : structure_.words) {
            const bool is_named = !structure_.names.empty() && !structure_.names[cell].empty();
            table_.layout.fields.push_back(
                {is_named ? structure_.names[cell] : "label", Scalar::i64, table_.layout.stride});
            table_.layout.stride += sizeof(std::int64_t);
        }
        file_.rewind();
    }

    Table read() {
        while (const std::optional<std::string_view> line = file_.line()) {
            if (file_.line_number() < structure_.first_line) {
                pass_over_line_above_rows(*line);
                continue;
            }
            if (add_plain_row(*line)) continue;
            if (text::is_blank(*line)) {
                note_blank_line(*line);
                continue;
            }
            if (text::is_comment(*line)) {
                if (first_comment_ == 0) first_comment_ = file_.line_number();
                continue;
            }
            if (block_is_full() && text::lone_number(*line)) {
                if (!open_next_block(*line)) break;
                continue;
            }
            const std::string_view record =
                text::whole_record(file_, *line, {&structure_.separator, 1}, respelled_);
            add_empty_rows();
            text::split(record, structure_.separator, cells_);
            add_row(record);
        }
        if (!counts_.empty() && !block_is_full()) {
            const auto& claim = *std::ranges::max_element(counts_, {}, &text::Structure::Count::rows);
            throw Malformed(fmt::format(
                "line {} gives a count of {}, and {} rows follow it; if it is no count, begin it with #",
                claim.line, claim.rows, table_.count - block_start_));
        }
        for (std::size_t i = 0; i < coders_.size(); ++i)
            table_.categories[table_.layout.fields[columns_.size() + i].offset] = coders_[i].categories();
        leave_out_empty_rows();
        add_remarks();
        big_integers_.apply_to(table_);
        return std::move(table_);
    }

private:
    void pass_over_line_above_rows(std::string_view line) {
        // Only blank lines between the header and the first row can be rows.
        if (text::is_blank(line) && structure_.header_line != 0 &&
            file_.line_number() > structure_.header_line)
            note_blank_line(line);
        if (file_.line_number() + 1 == structure_.first_line) leave_out_empty_rows();
    }

    /// Returns whether the current block of rows has as many as a count above it announced.
    [[nodiscard]] bool block_is_full() const {
        return std::ranges::any_of(
            counts_, [&](const auto& count) { return count.rows == table_.count - block_start_; });
    }

    /// Starts a new block of rows at a line that holds its count, or returns false if reading should stop. A
    /// 3D scanner's next scan belongs to the same point cloud, but a molecule's next frame does not.
    bool open_next_block(std::string_view line) {
        if (structure_.is_chemistry) {
            table_.remarks.push_back(
                fmt::format("only the first frame was read; another starts at line {}", file_.line_number()));
            return false;
        }
        const double rows = text::lone_number(line).value_or(-1);
        if (std::isnan(rows) || rows < 0 || rows >= 1e15) refuse("it is neither a row nor a count");
        counts_ = {{static_cast<std::size_t>(rows), file_.line_number()}};
        block_start_ = table_.count;
        return true;
    }

    [[noreturn]] void refuse(const std::string& cause) const {
        throw Malformed(fmt::format("line {}: {}", file_.line_number(), cause));
    }

    void require_width(std::string_view line) {
        const std::size_t width = structure_.numeric.size();
        while (cells_.size() > width && cells_.back().empty()) cells_.pop_back();
        const bool lacks_only_blanks =
            cells_.size() < width && cells_.size() > columns_.back() && structure_.separator != ' ';
        if (cells_.size() != width && !lacks_only_blanks) {
            refuse(fmt::format("'{}' has {} values, and the rows have {}; if it is no row, begin it with #",
                               excerpt(line), cells_.size(), width));
        }
    }

    /// Throws if the cell is not a number. Otherwise records the first line with a missing value or a decimal
    /// comma.
    void note_unusual_number(const Number& number, std::string_view cell, std::size_t column) {
        if (number.form == Number::Form::none) {
            const bool may_be_grouped =
                cell.find_first_not_of("+-0123456789.,' \xC2\xA0") == std::string_view::npos;
            refuse(fmt::format("'{}' in column {} is not a number; {}", excerpt(cell), column,
                               may_be_grouped
                                   ? "write it without thousands separators"
                                   : "a cell holds one number, and a line that is no row begins with #"));
        }
        std::size_t& first = number.form == Number::Form::missing ? first_missing_ : first_comma_;
        if (first == 0) first = file_.line_number();
    }

    std::byte* next_row() {
        const std::size_t used = table_.count * table_.layout.stride;
        if (used + table_.layout.stride > table_.bytes.capacity())
            table_.bytes.reserve(used + (used / 8) + (1 << 20));
        return table_.bytes.data() + used;
    }

    /// Notes a line that has all its cells, and nothing in them. That is how pandas writes a row of NaN. It
    /// becomes one if another row follows, since spreadsheets put such lines at the end.
    void note_blank_line(std::string_view line) {
        text::split(line, structure_.separator, cells_);
        const bool has_marks =
            !detail::trimmed(line).empty() || (structure_.separator == '\t' && line.starts_with('\t'));
        if (!has_marks || cells_.size() != structure_.numeric.size() || !counts_.empty()) return;
        if (empty_rows_++ == 0) empty_rows_line_ = file_.line_number();
    }

    void leave_out_empty_rows() {
        if (std::exchange(empty_rows_, 0) == 0) return;
        table_.remarks.push_back(
            fmt::format("line {} has only empty cells, and was left out since it is not between rows; if it "
                        "is a row, write nan in it",
                        empty_rows_line_));
    }

    void add_empty_rows() {
        if (empty_rows_ > 0 && first_empty_row_ == 0) first_empty_row_ = empty_rows_line_;
        for (; empty_rows_ > 0; --empty_rows_) {
            std::byte* to = next_row();
            const double missing = NAN;
            for (std::size_t column = 0; column < columns_.size(); ++column)
                std::memcpy(to + (column * sizeof missing), &missing, sizeof missing);
            cells_.clear();
            add_words(to);
            ++table_.count;
        }
    }

    void add_words(std::byte* row) {
        for (std::size_t i = 0; i < coders_.size(); ++i) {
            const std::size_t cell = structure_.words[i];
            std::string word(cell < cells_.size() ? cells_[cell] : "");
            for (std::size_t at = 0; (at = word.find("\"\"", at)) != std::string::npos; ++at)
                word.erase(at, 1);
            const std::int64_t code = coders_[i].code(word);
            std::memcpy(row + ((columns_.size() + i) * sizeof code), &code, sizeof code);
        }
    }

    /// Parses a line of bare numbers and appends it as a row. This is the fast path: it returns false for any
    /// other line, and for one with a decimal mark that has not been seen before.
    bool add_plain_row(std::string_view line) {
        if (columns_.size() < 2 || columns_.size() != structure_.numeric.size() || empty_rows_ > 0)
            return false;
        if (first_point_ == 0 && line.find('.') != std::string_view::npos) return false;
        const char separator = structure_.separator;
        if (first_comma_ != 0 && separator != ',') {
            respelled_ = line;
            std::ranges::replace(respelled_, ',', '.');
            line = respelled_;
        }
        const auto is_padding = [separator](char letter) {
            return letter == ' ' || (letter == '\t' && separator != '\t');
        };
        std::byte* to = next_row();
        const char* at = line.begin();
        for (std::size_t left = columns_.size(); left > 0; --left, to += sizeof(double)) {
            while (at != line.end() && is_padding(*at)) ++at;
            double value = 0;
            const auto [end, error] = std::from_chars(at, line.end(), value);
            if (error != std::errc{} || std::abs(value) >= 0x1p53) return false;
            if (left > 1 && (end == line.end() || (*end != separator && (separator != ' ' || *end != '\t'))))
                return false;
            std::memcpy(to, &value, sizeof value);
            at = left > 1 ? end + 1 : end;
        }
        if (!std::all_of(at, line.end(), is_padding)) return false;
        ++table_.count;
        return true;
    }

    void add_row(std::string_view line) {
        if (cells_.size() != structure_.numeric.size()) require_width(line);
        std::byte* to = next_row();
        for (std::size_t column = 0; column < columns_.size(); ++column) {
            const std::string_view cell = cells_[columns_[column]];
            const Number number = text::number_in(cell);
            if (number.form != Number::Form::plain) note_unusual_number(number, cell, column);
            if (first_point_ == 0 && cell.find('.') != std::string_view::npos)
                first_point_ = file_.line_number();
            if (std::abs(number.value) >= 0x1p53)
                big_integers_.note(cell, table_.count, column, file_.line_number());
            std::memcpy(to + (column * sizeof(double)), &number.value, sizeof(double));
        }
        if (first_comma_ != 0 && first_point_ != 0) {
            refuse(
                fmt::format("numbers have commas from line {} and points from line {}; write them without "
                            "thousands separators",
                            first_comma_, first_point_));
        }
        if (columns_.size() < cells_.size()) note_text_cells();
        add_words(to);
        ++table_.count;
    }

    /// Records which non-numeric columns have content, so that the user is told what became of them.
    /// Otherwise a column that was empty at first and has numbers later would vanish unnoticed. Throws if the
    /// row looks like a summary, such as a total.
    void note_text_cells() {
        for (std::size_t cell = 0; cell < cells_.size(); ++cell) {
            if (structure_.numeric[cell] || cells_[cell].empty()) continue;
            if (std::ranges::count(text_cells_, cell) == 0) text_cells_.push_back(cell);
            for (const std::string_view word : {"total", "totals", "sum", "mean", "average"}) {
                if (detail::same_name(cells_[cell], word))
                    refuse("it looks like a summary of the rows; begin it with #");
            }
        }
    }

    void add_remarks() {
        auto& remarks = table_.remarks;
        for (const std::size_t cell : text_cells_) {
            const bool named = !structure_.names.empty() && !structure_.names[cell].empty();
            remarks.push_back(
                fmt::format("{} {}",
                            named ? fmt::format("'{}'", excerpt(structure_.names[cell]))
                                  : fmt::format("cell {} of each line", cell + 1),
                            std::ranges::count(structure_.words, cell) > 0
                                ? "holds words, so it was read as categories, and comes after the numbers"
                                : "is empty at first and has no name, so it was left out and is not counted "
                                  "as a column"));
        }
        if (first_empty_row_ != 0)
            remarks.push_back(fmt::format("lines of empty cells were read as rows of NaN, first at line {}",
                                          first_empty_row_));
        if (first_comment_ != 0)
            remarks.push_back(
                fmt::format("comments among the rows were left out, first at line {}", first_comment_));
        if (first_point_ != 0 && structure_.separator == ';')
            remarks.emplace_back("points in numbers were read as decimal points");
        const auto first_value = [&](std::size_t row) {
            return detail::load_real(table_.layout.fields.front(), table_.row(row));
        };
        if (table_.count > 2 && structure_.names.empty() &&
            first_value(0) == static_cast<double>(table_.count - 1) &&
            first_value(1) != std::floor(first_value(1)))
            remarks.push_back(
                fmt::format("line {} was read as a row, though it begins with the count of the rest; if it "
                            "is none, begin it with #",
                            structure_.first_line));
        if (first_missing_ != 0)
            remarks.push_back(
                fmt::format("missing values were read as NaN, first at line {}", first_missing_));
        if (first_comma_ != 0 && structure_.separator != ';')
            remarks.push_back(
                fmt::format("commas in numbers were read as decimal commas, first at line {}", first_comma_));
    }

    InputFile& file_;
    text::Structure structure_;
    std::vector<text::Structure::Count> counts_;
    std::vector<WordCoder> coders_;  ///< one for each column of words
    BigIntegers big_integers_;
    std::size_t empty_rows_ = 0;  ///< those that wait for a row to follow them
    std::size_t empty_rows_line_ = 0;
    std::size_t block_start_ = 0;
    std::vector<std::size_t> columns_;  ///< the indices of the cells that hold numbers
    std::vector<std::size_t> text_cells_;
    text::Cells cells_;
    std::string respelled_;
    Table table_;
    /// Each of these is the number of the first line on which the thing was seen, or 0 if it has not been.
    std::size_t first_comment_ = 0;
    std::size_t first_missing_ = 0;
    std::size_t first_comma_ = 0;
    std::size_t first_point_ = 0;
    std::size_t first_empty_row_ = 0;
};

/// Turns the columns of a text table into rows. A single column of words gives the new columns their names.
Table transposed_text(const Table& table) {
    const std::size_t width = table.layout.fields.size() - table.categories.size();
    if (table.count == 0 || table.count > max_fields)
        throw Malformed(
            fmt::format("--transpose takes 1 to {} lines, and it has {}", max_fields, table.count));
    Table turned{.remarks = table.remarks, .is_from_text = true};
    const Elements rows = table.elements();
    for (std::size_t row = 0; row < table.count; ++row)
        turned.add_field(rows.word_in(table.layout.fields.back(), table.row(row)).value_or(""), Scalar::f64);
    turned.allocate(width);
    for (std::size_t column = 0; column < width; ++column) {
        const Field& field = table.layout.fields[column];
        if (field.type != Scalar::f64)
            throw Malformed("--transpose would round its whole numbers beyond 2^53");
        for (std::size_t row = 0; row < table.count; ++row)
            std::memcpy(turned.bytes.data() + (((column * table.count) + row) * sizeof(double)),
                        table.row(row) + field.offset, sizeof(double));
    }
    return turned;
}

Table read_cells(InputFile& file, const text::Structure& structure, bool is_transposed) {
    if (structure.numeric.size() > max_fields && !is_transposed)
        throw Malformed(
            fmt::format("it has {} columns, and the limit is {}; if they are points, add --transpose",
                        structure.numeric.size(), max_fields));
    return TextReader(file, structure).read();
}

/// Reads a table of cells, unless that would lose numbers which printf has put among labels and brackets.
Table read_cells_or_printf(InputFile& file, bool is_transposed) {
    const std::optional<PrintedForm> printed = PrintedForm::of(file);
    file.rewind();
    if (!printed) return read_cells(file, text::structure_of(file), is_transposed);
    std::optional<text::Structure> structure;
    try {
        structure = text::structure_of(file);
    } catch (const Malformed&) {  // NOLINT(bugprone-empty-catch): the lines have no bare numbers
    }
    return structure && !printed->is_better_than(*structure) ? read_cells(file, *structure, is_transposed)
                                                             : read_printf_text(file, *printed);
}

Table read_text(InputFile& file, bool is_transposed) {
    Table table = read_cells_or_printf(file, is_transposed);
    if (is_transposed) return transposed_text(table);
    const std::vector<Field>& fields = table.layout.fields;
    if (table.count >= 2 && table.count <= 7 && fields.size() > 16 && fields.front().name.empty())
        table.remarks.emplace_back("if its columns are points, add --transpose");
    return table;
}

}  // namespace

std::shared_ptr<Trajectory> open_text(const DataFile& file, const ReadOptions& options) {
    return one_table(file, "text", [is_transposed = options.is_transposed](InputFile& input) {
        return read_text(input, is_transposed);
    });
}

}  // namespace mote
