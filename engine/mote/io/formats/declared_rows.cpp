#include <fmt/core.h>

#include <algorithm>
#include <charconv>

#include <mote/core/detail/names.hpp>
#include <mote/io/columns.hpp>
#include <mote/io/formats/declared_rows.hpp>

namespace mote {
namespace {

using ColumnKind = DeclaredColumn::Kind;

/// Parses one column of each row into its field.
struct ColumnParser {
    const DeclaredColumn* column = nullptr;
    std::size_t offset = 0;
    WordCoder words;

    /// Parses the cell that begins at `at`, and returns its end, or null if it is not written plainly.
    const char* parse_quickly(const char* at, const char* end, std::byte* row) {
        if (column->kind == ColumnKind::number && column->type == Scalar::f64)
            return parse_as<double>(at, end, row);
        if (column->kind == ColumnKind::number && column->type == Scalar::i64)
            return parse_as<std::int64_t>(at, end, row);
        const char* stop = std::find_if(at, end, [](char letter) { return letter == ' ' || letter == '\t'; });
        const std::string_view cell(at, stop);
        const bool is_plain = !cell.empty() && std::ranges::none_of(cell, [](char letter) {
            return letter == '"' || letter == ',' || letter == ';' || letter == '|';
        });
        return is_plain && parse(cell, row) ? stop : nullptr;
    }

    bool parse(std::string_view cell, std::byte* row) {
        std::byte* to = row + offset;
        switch (column->kind) {
            case ColumnKind::number: return text::store_number(cell, column->type, to);
            case ColumnKind::word: {
                const std::int64_t code = words.code(cell);
                std::memcpy(to, &code, sizeof code);
                return true;
            }
            case ColumnKind::logical: {
                const std::string word = text::lower_case(cell);
                const bool is_true = word == "t" || word == "true" || word == "1";
                *to = static_cast<std::byte>(is_true);
                return is_true || word == "f" || word == "false" || word == "0";
            }
            case ColumnKind::colour: {
                const bool is_whole = cell.find_first_not_of("-0123456789") == std::string_view::npos;
                if (!is_whole) return text::store_number(cell, Scalar::f32, to);
                return text::store_number(cell, cell.starts_with('-') ? Scalar::i32 : Scalar::u32, to);
            }
            default: return true;
        }
    }

private:
    template <class T>
    const char* parse_as(const char* at, const char* end, std::byte* row) const {
        T value{};
        const auto [stop, error] = std::from_chars(at, end, value);
        std::memcpy(row + offset, &value, sizeof value);
        return error == std::errc{} && (stop == end || *stop == ' ' || *stop == '\t') ? stop : nullptr;
    }
};

/// Parses a line as programs write it. This is the fast path: it returns false for any other line.
bool parse_plain_row(std::string_view line, std::vector<ColumnParser>& parsers, std::byte* row) {
    const char* at = line.begin();
    const auto skip_gap = [&] {
        while (at != line.end() && (*at == ' ' || *at == '\t')) ++at;
    };
    for (ColumnParser& parser : parsers) {
        skip_gap();
        at = parser.parse_quickly(at, line.end(), row);
        if (at == nullptr) return false;
    }
    skip_gap();
    return at == line.end();
}

void parse_any_row(const InputFile& file, std::string_view line, std::vector<ColumnParser>& parsers,
                   std::byte* row) {
    text::Cells cells;
    text::split(line, ' ', cells);
    if (cells.size() != parsers.size() || cells.front().ends_with(',') || cells.front().ends_with(';'))
        text::split_loosely(line, cells);
    if (cells.size() != parsers.size())
        fail_at_line(file, fmt::format("'{}' has {} values, and the rows have {}", excerpt(line),
                                       cells.size(), parsers.size()));
    for (std::size_t i = 0; i < cells.size(); ++i) {
        if (!parsers[i].parse(cells[i], row))
            fail_at_line(
                file,
                fmt::format(
                    "'{}' is not a value that column {}{} can have", excerpt(cells[i]), i,
                    parsers[i].column->name.empty() ? "" : ", " + excerpt(parsers[i].column->name) + ","));
    }
}

}  // namespace

void fail_at_line(const InputFile& file, std::string_view cause) {
    throw Malformed(fmt::format("line {}: {}", file.line_number(), cause));
}

std::optional<std::string_view> next_filled_line(InputFile& file) {
    while (const std::optional<std::string_view> line = file.line()) {
        const bool begins_as_a_row =
            !line->empty() && line->front() >= '0' && line->front() <= 'z' && line->front() != ';';
        if (begins_as_a_row || (!text::is_blank(*line) && !text::is_comment(*line))) return line;
    }
    return std::nullopt;
}

std::vector<std::string> peek_cells(InputFile& file) {
    const InputFile::Place start = file.place();
    text::Cells cells;
    text::split_loosely(next_filled_line(file).value_or(""), cells);
    std::vector<std::string> copies(cells.begin(), cells.end());
    file.go_to(start);
    return copies;
}

Table read_declared_rows(InputFile& file, const std::vector<DeclaredColumn>& columns, std::size_t rows,
                         const std::vector<DeclaredColumn>& extra) {
    Table table;
    std::vector<ColumnParser> parsers(columns.size());
    const auto add_fields = [&](bool of_words) {
        for (std::size_t i = 0; i < columns.size(); ++i) {
            parsers[i].column = &columns[i];
            if (columns[i].kind != ColumnKind::skipped && (columns[i].kind == ColumnKind::word) == of_words)
                parsers[i].offset = table.add_field(columns[i].name, columns[i].type);
        }
    };
    add_fields(false);
    for (const DeclaredColumn& column : extra) table.add_field(column.name, column.type);
    add_fields(true);
    if (table.layout.fields.empty()) fail_at_line(file, "the header declares no columns");
    // A value takes at least one character, and a space or a line end after it.
    if (const std::size_t room = (file.remaining_limit() + 1) / (2 * columns.size()); rows > room)
        throw CutShort(fmt::format("its header promises {} rows, and after line {} it has room for {}", rows,
                                   file.line_number(), room));

    table.allocate(rows);
    for (std::size_t row = 0; row < rows; ++row) {
        const std::optional<std::string_view> line = next_filled_line(file);
        if (!line)
            throw CutShort(fmt::format("its header promises {} rows, and it ends at line {}, after {}", rows,
                                       file.line_number(), row));
        std::byte* to = table.bytes.data() + (row * table.layout.stride);
        if (!parse_plain_row(*line, parsers, to)) parse_any_row(file, *line, parsers, to);
    }
    for (const ColumnParser& parser : parsers) {
        if (parser.column->kind == ColumnKind::word)
            table.categories[parser.offset] = parser.words.categories();
    }
    return table;
}

}  // namespace mote
