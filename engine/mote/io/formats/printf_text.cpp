#include <fmt/ranges.h>

#include <algorithm>
#include <utility>

#include <mote/core/detail/names.hpp>
#include <mote/io/buffer_names.hpp>
#include <mote/io/columns.hpp>
#include <mote/io/formats/big_integers.hpp>
#include <mote/io/formats/printed_line.hpp>
#include <mote/io/formats/printf_text.hpp>
#include <mote/io/formats/text_cells.hpp>
#include <mote/io/roles.hpp>

namespace mote {
namespace {

using Groups = std::vector<PrintedLine::Group>;

/// Names each number after its group's label. The group `position`, if it is given, becomes x, y and z.
std::vector<std::string> names_of_groups(const Groups& groups, const PrintedLine::Group* position = nullptr) {
    std::vector<std::string> names;
    for (const PrintedLine::Group& group : groups) {
        for (std::size_t i = 0; i < group.size; ++i) {
            if (&group == position && (i < 3 || group.size == 4)) {
                names.emplace_back(1, std::string_view("xyzw")[i]);
            } else {
                names.push_back(group.label.empty() ? "" : component_name(group.label, i, group.size));
            }
        }
    }
    return names;
}

/// Whether a cell of a table is really the start or the end of a list, such as "(1.5" or "0: 1.5".
bool is_torn(std::string_view cell, char separator) {
    const auto count_of = [&](std::string_view signs) {
        return std::ranges::count_if(
            cell, [&](char letter) { return signs.find(letter) != std::string_view::npos; });
    };
    if (count_of("([{<") != count_of(")]}>")) return true;
    const PrintedLine printed(cell);
    return separator != ' ' && cell.find_first_of(":=") != std::string_view::npos &&
           !printed.values.empty() && printed.values.back().text.end() == cell.end();
}

class PrintfReader {
public:
    PrintfReader(InputFile& file, const PrintedForm& form)
        : file_(file), form_(form), first_row_(form.first_row) {
        file_.rewind();
    }

    Table read() {
        while (const std::optional<std::string_view> text = file_.line()) {
            if (file_.line_number() < form_.first_line) take_header(*text);
            if (text::is_comment(*text)) continue;
            const PrintedLine line(*text);
            if (file_.line_number() >= form_.first_line && line.pattern == form_.pattern &&
                line.could_be_a_row()) {
                add_row(line, *text);
            } else {
                leave_out(line, *text);
            }
        }
        if (table_.count == 1 && first_row_.groups().size() > 2 && first_row_.words.empty())
            throw Malformed(fmt::format("line {} has all its lists in one line; print one in each line",
                                        form_.first_line));
        big_integers_.apply_to(table_);
        name_columns();
        // The words are worth a column only if they tell rows apart.
        if (const auto labels = coder_.categories(); labels->names.size() > 1) {
            table_.categories[table_.layout.fields.back().offset] = labels;
            table_.remarks.emplace_back(
                "its lines have different words, which were kept as the categories of 'label'");
        } else {
            table_.layout.fields.pop_back();
        }
        return std::move(table_);
    }

private:
    void take_header(std::string_view line) {
        text::Cells cells;
        text::split_loosely(text::uncommented(line), cells);
        const std::vector<std::string> names(cells.begin(), cells.end());
        if (names.size() == names_of_groups(first_row_.groups()).size() && names_a_position(names))
            header_ = names;
    }

    /// Passes over a title or a closing message. A line with numbers is an error if it may be a damaged row.
    void leave_out(const PrintedLine& line, std::string_view text) {
        const bool has_own_words = !line.words.empty() && !first_row_.words.starts_with(line.words) &&
                                   text.find("...") == std::string_view::npos;
        const std::string fault =
            fmt::format("line {}: '{}' is not printed as the rows are; if it is no row, begin it with #",
                        file_.line_number(), excerpt(text));
        if (line.values.empty() && line.words.empty()) return;
        if (!has_own_words && (table_.count > 0 || line.values.size() >= 2)) throw Malformed(fault);
        // A line among the rows that has as many numbers is a row with other labels.
        if (table_.count > 0 && line.values.size() == first_row_.values.size()) throw Malformed(fault);
        if (table_.count > 0 && !line.values.empty() && pending_fault_.empty()) pending_fault_ = fault;
        if (!std::exchange(has_left_out_a_line_, true))
            table_.remarks.push_back(
                fmt::format("lines that are not rows were left out, first line {}", file_.line_number()));
    }

    void name_columns() {
        const Groups groups = first_row_.groups();
        std::vector<std::string> names = header_.empty() ? names_of_groups(groups) : header_;
        if (std::ranges::any_of(groups, [](const auto& group) {
                return detail::same_name(group.label, "y") && group.size == 2;
            }))
            throw Malformed(
                fmt::format("line {}: its numbers seem to have decimal commas; print them with points",
                            form_.first_line));
        const bool is_one_list = groups.size() == 1 && !names_other_vectors(groups.front().label);
        if (header_.empty() && is_one_list && names.size() > 1) {
            guess_names(names.size());
            return;
        }
        if (!names_a_position(names)) {
            // A vector of whole numbers, such as a block's index, is taken only if there is no other.
            const auto score = [](const PrintedLine::Group& group) {
                return group.size < 2 || names_other_vectors(group.label)
                           ? 0
                           : 1 + static_cast<int>(group.has_decimals);
            };
            if (const auto best = std::ranges::max_element(groups, {}, score);
                best != groups.end() && score(*best) > 0) {
                names = names_of_groups(groups, &*best);
                table_.remarks.push_back(
                    fmt::format("no numbers are labelled as positions are, so columns {} were taken; "
                                "--position chooses others",
                                fmt::join(position_among(names), ",")));
            }
        }
        for (std::size_t i = 0; i < names.size(); ++i) table_.layout.fields[i].name = names[i];
    }

    /// Names the first `count` columns as those of a table without a header are named.
    void guess_names(std::size_t count) {
        std::vector<Field>& fields = table_.layout.fields;
        const std::vector<Field> others(fields.begin() + static_cast<std::ptrdiff_t>(count), fields.end());
        fields.resize(count);
        table_.is_from_text = true;
        assign_roles(table_, {});
        table_.is_from_text = false;
        fields.insert(fields.end(), others.begin(), others.end());
    }

    void add_fields() {
        for (const bool takes_indices : {false, true}) {
            for (const PrintedLine::Value& value : first_row_.values) {
                const char* index_name = value.label == "step" ? "step" : "id";
                if (value.is_index == takes_indices)
                    table_.add_field(takes_indices ? index_name : "", Scalar::f64);
            }
        }
        table_.add_field("label", Scalar::i64);
    }

    void add_row(const PrintedLine& line, std::string_view text) {
        if (!pending_fault_.empty()) throw Malformed(pending_fault_);
        if (text.find('[') != std::string_view::npos && text.find(']') == std::string_view::npos)
            throw Malformed(fmt::format(
                "line {} opens a list that goes on in the next line; write the array with numpy.savetxt",
                file_.line_number()));
        if (table_.count == 0) add_fields();
        const std::size_t used = table_.count * table_.layout.stride;
        if (used + table_.layout.stride > table_.bytes.capacity())
            table_.bytes.reserve(used + (used / 8) + (1 << 20));
        std::byte* row = table_.bytes.data() + used;
        std::size_t column = 0;
        for (const bool takes_indices : {false, true}) {
            for (const PrintedLine::Value& value : line.values) {
                if (value.is_index != takes_indices) continue;
                if (std::abs(value.number) >= 0x1p53)
                    big_integers_.note(value.text, table_.count, column, file_.line_number());
                std::memcpy(row + (sizeof(double) * column++), &value.number, sizeof(double));
            }
        }
        const std::int64_t code = coder_.code(line.words);
        std::memcpy(row + (sizeof(double) * column), &code, sizeof code);
        ++table_.count;
    }

    InputFile& file_;
    const PrintedForm& form_;
    PrintedLine first_row_;
    std::vector<std::string> header_;
    Table table_;
    WordCoder coder_;
    BigIntegers big_integers_;
    bool has_left_out_a_line_ = false;
    std::string pending_fault_;  ///< about a line that is an error only if another row follows it
};

}  // namespace

std::optional<PrintedForm> PrintedForm::of(InputFile& file) {
    constexpr std::size_t lines_to_sample = 200;
    std::map<std::string, std::vector<PrintedForm>> by_pattern;
    std::size_t lines_of_numbers = 0;
    file.rewind();
    while (const std::optional<std::string_view> line = file.line()) {
        if (file.line_number() > lines_to_sample || file.offset() > InputFile::longest_line) break;
        if (text::is_comment(*line)) continue;
        const PrintedLine printed(*line);
        if (printed.values.size() >= 2 || (printed.values.size() == 1 && printed.words.empty()))
            ++lines_of_numbers;
        if (printed.could_be_a_row())
            by_pattern[printed.pattern].push_back({printed.pattern, std::string(*line), file.line_number()});
    }
    const auto most =
        std::ranges::max_element(by_pattern, {}, [](const auto& entry) { return entry.second.size(); });
    if (most == by_pattern.end() || 2 * most->second.size() < lines_of_numbers) return std::nullopt;
    // A first line whose words no other has, where all others have the same, is a title.
    const std::vector<PrintedForm>& rows = most->second;
    const auto words_of = [](const PrintedForm& row) { return PrintedLine(row.first_row).words; };
    const bool has_title = rows.size() > 3 && words_of(rows[0]) != words_of(rows[1]) &&
                           words_of(rows[0]).size() > 2 &&
                           std::ranges::count(rows, words_of(rows[1]), words_of) + 1 == std::ssize(rows);
    return rows[has_title ? 1 : 0];
}

bool PrintedForm::is_better_than(const text::Structure& table) const {
    text::Cells cells;
    text::split(first_row, table.separator, cells);
    for (std::size_t i = 0; i < std::min(cells.size(), table.numeric.size()); ++i) {
        if (table.numeric[i] && text::number_in(cells[i]).form == text::Number::Form::none) return true;
    }
    if (!table.names.empty() && (table.separator != ' ' || names_a_position(table.names))) return false;
    if (std::ranges::any_of(cells, [&](std::string_view cell) { return is_torn(cell, table.separator); }))
        return true;
    const std::vector<std::string> names = names_of_groups(PrintedLine(first_row).groups());
    const auto columns = static_cast<std::size_t>(std::ranges::count(table.numeric, true));
    const std::vector<std::size_t> position = position_among(names);
    const bool is_labelled_otherwise =
        !position.empty() &&
        (position.front() > 0 || !std::ranges::is_sorted(position) || names.size() > columns);
    return is_labelled_otherwise || (columns < 3 && names.size() > columns);
}

Table read_printf_text(InputFile& file, const PrintedForm& form) {
    return PrintfReader(file, form).read();
}

}  // namespace mote
