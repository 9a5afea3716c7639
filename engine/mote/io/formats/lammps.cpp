// Reads the text dumps of LAMMPS, as the `dump` and "Triclinic simulation boxes" pages of its manual describe
// them. A frame is a series of sections that begin with "ITEM:", the last of which names the columns of the
// rows.
#include <fmt/core.h>

#include <algorithm>

#include <mote/core/detail/names.hpp>
#include <mote/io/formats/declared_rows.hpp>
#include <mote/io/formats/readers.hpp>
#include <mote/io/formats/text_trajectory.hpp>

namespace mote {
namespace {

using LammpsWords = std::vector<std::string>;

struct LammpsHeader : FrameHeading {
    std::optional<std::array<double, 12>> cell;
    LammpsWords columns;
};

LammpsWords words_of_line(std::string_view line) {
    text::Cells cells;
    text::split_loosely(line, cells);
    // A spreadsheet pads "ITEM: TIMESTEP" with separators, and does not split it.
    if (cells.size() == 1) text::split(cells.front(), ' ', cells);
    return {cells.begin(), cells.end()};
}

std::string_view required_line(InputFile& file) {
    const std::optional<std::string_view> line = next_filled_line(file);
    if (!line) throw CutShort(fmt::format("it ends at line {}, within a frame's header", file.line_number()));
    return *line;
}

/// Reads a line that has exactly `Count` numbers.
template <class T, std::size_t Count>
std::array<T, Count> read_numbers(InputFile& file, const char* what) {
    const LammpsWords words = words_of_line(required_line(file));
    std::array<T, Count> numbers{};
    for (std::size_t i = 0; i < Count; ++i) {
        if (words.size() != Count || !text::store_number(words[i], detail::scalar_of<T>(),
                                                         reinterpret_cast<std::byte*>(&numbers.at(i))))
            fail_at_line(file, fmt::format("{} must be {} {}number{}", what, Count,
                                           std::is_integral_v<T> ? "whole " : "", Count == 1 ? "" : "s"));
    }
    return numbers;
}

/// Reads the three lines of BOX BOUNDS. The words after that heading say which of three forms they have.
std::array<double, 12> read_box(InputFile& file, const LammpsWords& heading) {
    std::array<double, 12> cell{};
    if (std::ranges::count(heading, "abc") > 0) {  // each line has an edge, and one coordinate of the corner
        for (std::size_t axis = 0; axis < 3; ++axis) {
            const auto line = read_numbers<double, 4>(file, "an edge of the box");
            std::copy_n(line.begin(), 3, &cell.at(3 + (3 * axis)));
            cell.at(axis) = line[3];
        }
        return cell;
    }
    std::array<std::array<double, 3>, 3> lines{};
    for (auto& line : lines) {
        if (std::ranges::count(heading, "xy") > 0) {
            line = read_numbers<double, 3>(file, "the bounds and tilt of the box");
        } else {
            std::ranges::copy(read_numbers<double, 2>(file, "the bounds of the box"), line.begin());
        }
    }
    // The bounds of a tilted box are those of the upright box around it.
    const double xy = lines[0][2];
    const double xz = lines[1][2];
    const double yz = lines[2][2];
    const double x_low = lines[0][0] - std::min({0.0, xy, xz, xy + xz});
    const double x_high = lines[0][1] - std::max({0.0, xy, xz, xy + xz});
    const double y_low = lines[1][0] - std::min(0.0, yz);
    const double y_high = lines[1][1] - std::max(0.0, yz);
    return {x_low, y_low, lines[2][0], x_high - x_low,           0, 0, xy, y_high - y_low,
            0,     xz,    yz,          lines[2][1] - lines[2][0]};
}

std::optional<LammpsHeader> read_lammps_header(InputFile& file) {
    LammpsHeader header;
    bool may_skip = file.offset() == 0;  // a title, or the lines of a section that mote does not know
    std::optional<std::string_view> line = next_filled_line(file);
    if (!line) return std::nullopt;
    for (;; line = required_line(file)) {
        const LammpsWords item = words_of_line(text::lower_case(*line));
        if (item.size() < 2 || item[0] != "item:") {
            if (may_skip) continue;
            fail_at_line(
                file, fmt::format("'{}' stands where an ITEM should; is the count of atoms above it right?",
                                  excerpt(*line)));
        }
        may_skip = false;
        if (item[1] == "atoms" || item[1] == "entries") {
            if (header.count_line == 0) fail_at_line(file, "no NUMBER OF ATOMS comes before the atoms");
            const LammpsWords words = words_of_line(*line);
            header.columns.assign(words.begin() + 2, words.end());
            return header;
        }
        if (item[1] == "timestep") {
            header.step = read_numbers<std::uint64_t, 1>(file, "the timestep")[0];
        } else if (item[1] == "time") {
            header.time = read_numbers<double, 1>(file, "the time")[0];
        } else if (item[1] == "number" && (item.back() == "atoms" || item.back() == "entries")) {
            header.rows = read_numbers<std::uint64_t, 1>(file, "the count")[0];
            header.count_line = file.line_number();
        } else if (item[1] == "box") {
            header.cell = read_box(file, item);
        } else {
            may_skip = true;
        }
    }
}

DeclaredColumn lammps_column(const std::string& name, std::string_view first_value) {
    const std::string lower = text::lower_case(name);
    // A type is a word if the dump uses type labels.
    const bool is_word =
        lower == "element" || lower == "typelabel" ||
        (lower == "type" && !first_value.empty() && !text::number_in(first_value).is_number());
    if (is_word) return DeclaredColumn::of_words(name);
    constexpr std::array<std::string_view, 9> whole{"id", "type", "mol", "proc", "procp1",
                                                    "ix", "iy",   "iz",  "index"};
    const bool is_whole =
        std::ranges::count(whole, lower) > 0 || lower.starts_with("i_") || lower.starts_with("i2_");
    return {name, is_whole ? Scalar::i64 : Scalar::f64};
}

/// Returns the indices of the columns x, y and perhaps z, each with `suffix` after it.
std::vector<std::size_t> coordinate_columns(const std::vector<Field>& fields, const std::string& suffix) {
    std::vector<std::size_t> found;
    for (const char* axis : {"x", "y", "z"}) {
        const auto field = std::ranges::find_if(
            fields, [&](const Field& each) { return detail::same_name(each.name, axis + suffix); });
        if (field == fields.end()) break;
        found.push_back(static_cast<std::size_t>(field - fields.begin()));
    }
    return found.size() >= 2 ? found : std::vector<std::size_t>();
}

/// Fills in the fields x, y and z from the scaled columns with `suffix`, which are shares of the box's edges.
void fill_positions(Table& table, const std::string& suffix, const std::array<double, 12>& cell) {
    const std::vector<Field>& fields = table.layout.fields;
    const std::vector<std::size_t> from = coordinate_columns(fields, suffix);
    const std::vector<std::size_t> to = coordinate_columns(fields, "");
    for (std::size_t row = 0; row < table.count; ++row) {
        for (std::size_t axis = 0; axis < to.size(); ++axis) {
            double sum = cell.at(axis);
            for (std::size_t edge = 0; edge < from.size(); ++edge) {
                // Skipping zeros keeps a NaN in its own coordinate.
                if (const double length = cell.at(3 + (3 * edge) + axis); length != 0)
                    sum += length * detail::load<double>(table.row(row) + fields[from[edge]].offset);
            }
            std::memcpy(table.bytes.data() + (row * table.layout.stride) + fields[to[axis]].offset, &sum,
                        sizeof sum);
        }
    }
}

Table read_lammps_frame(InputFile& file) {
    std::optional<LammpsHeader> header = read_lammps_header(file);
    if (!header) throw Malformed("it has shrunk meanwhile");
    LammpsWords first_row = header->rows > 0 ? peek_cells(file) : LammpsWords();
    if (header->columns.empty()) {  // early versions named no columns
        header->columns = {"id", "type", "xs", "ys", "zs"};
        if (first_row.size() == 8) header->columns.insert(header->columns.end(), {"ix", "iy", "iz"});
    }
    first_row.resize(header->columns.size());
    std::vector<DeclaredColumn> columns;
    std::vector<Field> named;
    for (const std::string& name : header->columns) {
        columns.push_back(lammps_column(name, first_row[columns.size()]));
        named.push_back({name});
    }

    // Positions as they are come first, then unwrapped ones, and then scaled ones.
    constexpr std::array<const char*, 4> suffixes{"", "u", "s", "su"};
    const auto* found = std::ranges::find_if(
        suffixes, [&](const char* each) { return !coordinate_columns(named, each).empty(); });
    const std::string suffix = found == suffixes.end() ? "" : *found;
    const bool is_scaled = suffix.starts_with('s');
    if (is_scaled && !header->cell)
        fail_at_line(file, "its coordinates are scaled, and no BOX BOUNDS come before them");
    std::vector<DeclaredColumn> computed;
    for (std::size_t axis = 0; is_scaled && axis < coordinate_columns(named, suffix).size(); ++axis)
        computed.push_back({std::string(1, std::string_view("xyz")[axis])});

    Table table = read_declared_rows(file, columns, header->rows, computed);
    table.cell = header->cell;
    table.is_own_set = true;
    if (is_scaled && header->cell) fill_positions(table, suffix, *header->cell);
    return table;
}

}  // namespace

bool is_lammps_dump(InputFile& file) {
    const std::string head = '\n' + text::lower_case(file.peek(signature_bytes));
    if (is_binary(head)) return false;
    for (std::size_t at = 0; (at = head.find("item:", at + 1)) != std::string::npos;) {
        const std::string_view rest =
            std::string_view(head).substr(std::min(head.find_first_not_of(" \t,;\"", at + 5), head.size()));
        if (rest.starts_with("timestep") || rest.starts_with("number") || rest.starts_with("units"))
            return true;
    }
    return false;
}

std::shared_ptr<Trajectory> open_lammps_dump(const DataFile& file, const ReadOptions& options) {
    const auto read_heading = [](InputFile& input) -> std::optional<FrameHeading> {
        return read_lammps_header(input);
    };
    return text_trajectory(file, {"lammps", read_heading, read_lammps_frame}, options);
}

}  // namespace mote
