// Reads XYZ, in which a frame is a count of atoms, a line of comment, and a row for each atom. In extended
// XYZ, which the libAtoms project specifies, the comment has KEY=VALUE pairs that declare the columns and the
// cell.
#include <fmt/format.h>

#include <algorithm>

#include <mote/core/detail/names.hpp>
#include <mote/inspect/layout_text.hpp>
#include <mote/io/columns.hpp>
#include <mote/io/formats/declared_rows.hpp>
#include <mote/io/formats/readers.hpp>
#include <mote/io/formats/text_structure.hpp>
#include <mote/io/formats/text_trajectory.hpp>
#include <mote/io/roles.hpp>

namespace mote {
namespace {

struct XyzHeader : FrameHeading {
    std::string comment;
    std::size_t comment_line = 0;
};

bool is_a_number(std::string_view cell) {
    return text::number_in(cell).is_number();
}
bool is_all_digits(std::string_view cell) {
    return !cell.empty() && cell.find_first_not_of("0123456789") == std::string_view::npos;
}

/// Returns the value after KEY= or KEY: in a comment, in any letter case, without its quotes or brackets.
std::optional<std::string> value_in(const std::string& comment, std::string_view key) {
    std::string lower = text::lower_case(comment);
    // What stands in another key's quotes is no key.
    for (std::size_t at = 0; (at = lower.find("=\"", at)) != std::string::npos;) {
        for (at += 2; at < lower.size() && (lower[at] != '"' || comment[at - 1] == '\\'); ++at)
            lower[at] = '_';
    }
    for (std::size_t at = 0; (at = lower.find(key, at)) != std::string::npos; ++at) {
        const std::size_t sign = lower.find_first_not_of(' ', at + key.size());
        const bool begins_a_word =
            at == 0 || std::string_view(" \t,;\"#").find(lower[at - 1]) != std::string_view::npos;
        if (!begins_a_word || sign == std::string::npos || (lower[sign] != '=' && lower[sign] != ':'))
            continue;
        const std::string rest =
            comment.substr(std::min(lower.find_first_not_of(' ', sign + 1), lower.size()));
        if (rest.starts_with("[[")) return rest.substr(0, rest.find("]]"));
        const std::size_t opening = std::string_view("\"'{[").find(rest.empty() ? ' ' : rest.front());
        if (opening == std::string_view::npos) return rest.substr(0, rest.find_first_of(" \t,;\""));
        const std::size_t first = std::min(rest.find_first_not_of(rest.front()), rest.size());
        return rest.substr(first, rest.find(std::string_view("\"'}]")[opening], first) - first);
    }
    return std::nullopt;
}

std::vector<double> numbers_at(const std::string& comment, std::string_view key) {
    std::string value = value_in(comment, key).value_or("");
    std::ranges::replace_if(
        value, [](char letter) { return letter == ',' || letter == ';' || letter == '[' || letter == ']'; },
        ' ');
    text::Cells cells;
    text::split(value, ' ', cells);
    std::vector<double> numbers;
    for (const std::string_view cell : cells) {
        if (!is_a_number(cell)) return {};
        numbers.push_back(text::number_in(cell).value);
    }
    return numbers;
}

/// Whether the cells are an atom's type and at least three coordinates.
template <class Cells>
bool is_atom_row(const Cells& cells) {
    return cells.size() >= 4 && std::all_of(cells.begin() + 1, cells.begin() + 4, is_a_number);
}

std::optional<std::size_t> count_on(std::string_view line) {
    const double number = text::lone_number(line).value_or(-1);
    const bool is_count = number >= 0 && number < 1e15 && line.find_first_of(".eE") == std::string_view::npos;
    return is_count ? std::optional(static_cast<std::size_t>(number)) : std::nullopt;
}

/// Reads the comment, which may be blank. If every line is followed by an empty one, it is the line after
/// that.
void read_comment(InputFile& file, XyzHeader& header) {
    const std::optional<std::string_view> line = file.line();
    if (!line || (!file.line_was_ended() && header.rows > 0))
        throw CutShort(fmt::format("line {} gives a count of {}, and no rows follow it", header.count_line,
                                   header.rows));
    header.comment = *line;
    if (text::is_blank(header.comment) && header.rows > 0) {
        const InputFile::Place after_blank = file.place();
        const std::string next(next_filled_line(file).value_or(""));
        text::Cells cells;
        text::split_loosely(next, cells);
        // A comment that begins with a Lattice has numbers where a row has its coordinates.
        const bool is_row = (is_atom_row(cells) && cells.front().find('=') == std::string_view::npos) ||
                            std::ranges::all_of(cells, is_a_number);
        if (is_row || !file.line_was_ended()) {
            file.go_to(after_blank);
        } else {
            header.comment = next;
        }
    }
    header.comment_line = file.line_number();
}

std::optional<XyzHeader> read_xyz_header(InputFile& file) {
    constexpr std::size_t most_title_lines = 20;
    const bool is_first = file.offset() == 0;
    std::optional<std::string_view> line = next_filled_line(file);
    while (is_first && line && !text::lone_number(*line) && file.line_number() <= most_title_lines)
        line = next_filled_line(file);
    while (line && !is_first && line->starts_with("VEC")) line = next_filled_line(file);
    if (!line) return std::nullopt;
    const std::string found(*line);
    const std::optional<std::size_t> count = count_on(found);
    if (!count && !is_first && detail::same_name(detail::trimmed(found), "end") && !next_filled_line(file))
        return std::nullopt;
    if (!count)
        fail_at_line(
            file,
            fmt::format("'{}' stands where a frame's count of atoms should; is the count before it right?",
                        excerpt(found)));
    XyzHeader header{{*count, file.line_number()}};
    read_comment(file, header);
    for (const char* key : {"i", "step", "timestep"}) {  // CP2K writes "i = 5", and LAMMPS "Timestep: 5"
        if (std::uint64_t step = 0; detail::parses(value_in(header.comment, key).value_or(""), step))
            header.step = step;
    }
    if (const std::vector<double> time = numbers_at(header.comment, "time"); time.size() == 1)
        header.time = time[0];
    return header;
}

DeclaredColumn property_column(const std::string& name, char type) {
    if (type == 's') return DeclaredColumn::of_words(name);
    if (type == 'l') return {name, Scalar::u8, DeclaredColumn::Kind::logical};
    return {name, type == 'r' ? Scalar::f64 : Scalar::i64};
}

/// Parses a value of Properties, such as "species:S:1:pos:R:3".
std::vector<DeclaredColumn> declared_properties(const std::string& properties, std::size_t line) {
    text::Cells parts;
    text::split(properties, ':', parts);
    std::vector<DeclaredColumn> columns;
    for (std::size_t at = 0; at < parts.size(); at += 3) {
        std::size_t width = 0;
        const std::string type = at + 2 < parts.size() ? text::lower_case(parts[at + 1]) : "";
        if (type.size() != 1 || type.find_first_of("rils") != 0 || !detail::parses(parts[at + 2], width) ||
            width == 0 || width > max_fields - std::min(max_fields, columns.size()))
            throw Malformed(fmt::format(
                "line {}: in Properties, '{}' must be followed by R, I, L or S, and by a count of columns",
                line, excerpt(parts[at])));
        const bool is_position = detail::same_name(parts[at], "pos") && width <= 3;
        for (std::size_t i = 0; i < width; ++i) {
            const std::string name = component_name(std::string(is_position ? "" : parts[at]), i, width);
            columns.push_back(property_column(name, type.front()));
        }
    }
    return columns;
}

/// Works out the columns of plain XYZ from its first row. The comment names them if it has a name for each.
std::vector<DeclaredColumn> plain_columns(const std::string& comment, const std::vector<std::string>& row) {
    text::Cells cells;
    text::split_loosely(text::uncommented(comment), cells);
    std::vector<std::string> names(cells.begin(), cells.end());
    const bool is_named = names.size() == row.size() && names_a_position(names);
    if (!is_named) {
        names = {"x", "y", "z"};
        if (row.size() != 3 || !is_a_number(row.front()))
            names.insert(names.begin(), is_a_number(row.front()) ? "type" : "species");
        names.resize(std::max(names.size(), row.size()));
    }
    std::vector<DeclaredColumn> columns;
    for (std::size_t i = 0; i < names.size(); ++i) {
        const bool is_word = i < row.size() && !is_a_number(row[i]) && (is_named || i == 0 || i > 3);
        const bool is_type = !is_named && names[i] == "type";
        columns.push_back(is_word ? DeclaredColumn::of_words(names[i])
                                  : DeclaredColumn{names[i], is_type ? Scalar::i64 : Scalar::f64});
    }
    return columns;
}

Table read_xyz_frame(InputFile& file) {
    const std::optional<XyzHeader> header = read_xyz_header(file);
    if (!header) throw Malformed("it has shrunk meanwhile");
    const std::optional<std::string> properties = value_in(header->comment, "properties");
    std::vector<std::string> first_row = header->rows > 0 ? peek_cells(file) : std::vector<std::string>();
    if (first_row.empty()) first_row = {"1", "0", "0", "0"};
    Table table = read_declared_rows(file,
                                     properties ? declared_properties(*properties, header->comment_line)
                                                : plain_columns(header->comment, first_row),
                                     header->rows);
    table.is_own_set = true;

    // ASE may write the cell's edges after the atoms, as the rows VEC1, VEC2 and VEC3.
    for (std::size_t edge = 0; edge < 3 && text::lower_case(file.peek(4)) == fmt::format("vec{}", edge + 1);
         ++edge) {
        const std::vector<std::string> cells = peek_cells(file);
        if (!next_filled_line(file) || !is_atom_row(cells))
            fail_at_line(file, "an edge of the cell must be three numbers");
        std::array<double, 12>& cell = table.cell ? *table.cell : table.cell.emplace();
        for (std::size_t axis = 0; axis < 3; ++axis)
            cell.at(3 + (3 * edge) + axis) = text::number_in(cells[axis + 1]).value;
    }
    if (const std::vector<double> edges = numbers_at(header->comment, "lattice"); edges.size() == 9) {
        std::array<double, 12>& cell = table.cell.emplace();
        std::ranges::copy(edges, cell.begin() + 3);
        if (const std::vector<double> origin = numbers_at(header->comment, "origin"); origin.size() == 3)
            std::ranges::copy(origin, cell.begin());
    } else if (value_in(header->comment, "lattice")) {
        table.remarks.push_back(fmt::format("the Lattice at line {} is not nine numbers, and was left out",
                                            header->comment_line));
    }
    return table;
}

/// Whether the next rows each begin with a whole number, and look like atoms that have that as their type.
bool has_numbered_types(InputFile& file, std::size_t rows) {
    std::vector<std::string> cells = peek_cells(file);
    bool has_decimals = false;
    for (std::size_t row = 0; row < std::min<std::size_t>(rows, 100) && !cells.empty(); ++row) {
        if (!is_all_digits(cells[0])) return false;
        has_decimals = has_decimals || !std::ranges::all_of(cells, [](const std::string& cell) {
                           return cell.find_first_of(".,") == std::string::npos;
                       });
        next_filled_line(file);
        cells = peek_cells(file);
    }
    return has_decimals || cells.size() == 1;  // another frame's count follows
}

}  // namespace

bool is_xyz(InputFile& file) try {
    if (is_binary(file.peek(signature_bytes))) return false;
    // Whatever stands above the count must be a title, and no row of some other table.
    std::vector<std::string> cells;
    while ((cells = peek_cells(file)).size() > 1 || (cells.size() == 1 && !is_a_number(cells[0]))) {
        if (std::ranges::all_of(cells, is_a_number) || is_atom_row(cells) || file.line_number() > 20)
            return false;
        next_filled_line(file);
    }
    file.rewind();
    const std::optional<XyzHeader> header = read_xyz_header(file);
    if (!header) return false;
    if (value_in(header->comment, "properties") ||
        header->comment.find("Atoms. Timestep") != std::string::npos)
        return true;
    cells = peek_cells(file);
    if (header->rows == 0 || cells.size() < 3) return false;
    if (!is_a_number(cells[0])) return is_atom_row(cells);

    // Rows of numbers alone may be a scanner's or an N-body code's, which have a count but no comment.
    text::Cells comment;
    text::split_loosely(header->comment, comment);
    const bool is_comment_a_row = !comment.empty() && std::ranges::all_of(comment, is_a_number);
    if (is_comment_a_row && comment.size() == cells.size()) return false;
    if (cells.size() == 3) return !comment.empty() && !is_comment_a_row;
    if (cells.size() != 4 && (cells.size() != 7 || is_comment_a_row)) return false;
    return has_numbered_types(file, header->rows);
} catch (const Malformed&) {
    return false;
}

std::shared_ptr<Trajectory> open_xyz(const DataFile& file, const ReadOptions& options) {
    const auto read_heading = [](InputFile& input) -> std::optional<FrameHeading> {
        return read_xyz_header(input);
    };
    return text_trajectory(file, {"xyz", read_heading, read_xyz_frame}, options);
}

}  // namespace mote
