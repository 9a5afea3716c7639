// Reads the Point Cloud Library's PCD, as its page "The PCD file format" describes it. A header of text
// declares the fields. The points follow as text, as packed rows, or as one array after another, compressed
// with LZF.
#include <fmt/core.h>
#include <lzf.h>

#include <algorithm>

#include <mote/core/detail/names.hpp>
#include <mote/inspect/layout_text.hpp>
#include <mote/io/columns.hpp>
#include <mote/io/formats/declared_rows.hpp>
#include <mote/io/formats/readers.hpp>

namespace mote {
namespace {

struct PcdHeader {
    std::vector<ColumnArray> arrays;  ///< one for each of FIELDS, without its data
    std::size_t points = 0;
    std::size_t height = 1;  ///< it is more than 1 if the points are the pixels of a depth camera
    std::string encoding;
};

bool is_padding(const ColumnArray& array) {
    return array.name == "_";
}
bool is_packed_colour(const ColumnArray& array) {
    return (detail::same_name(array.name, "rgb") || detail::same_name(array.name, "rgba")) &&
           array.width == 1 && detail::size_of(array.type) == 4;
}

/// The lines of a header, as the words after each keyword.
class PcdLines {
public:
    explicit PcdLines(InputFile& file) {
        text::Cells cells;
        while (!lines_.contains("data")) {
            const std::optional<std::string_view> line = next_filled_line(file);
            if (!line) throw CutShort(fmt::format("it ends at line {}, before DATA", file.line_number()));
            if (file.offset() > InputFile::longest_line)
                fail_at_line(file, "its header is longer than 1 MiB");
            text::split_loosely(*line, cells);
            if (!cells.empty())
                lines_[text::lower_case(cells[0])] = {file.line_number(), {cells.begin() + 1, cells.end()}};
        }
    }

    /// Returns the `count` words after a keyword, or `usual` for each if the header lacks it.
    [[nodiscard]] std::vector<std::string> words(const std::string& key, std::size_t count,
                                                 const std::string& usual) const {
        const auto found = lines_.find(key);
        if (found == lines_.end()) return std::vector(count, usual);
        if (found->second.second.size() != count)
            fail(key, fmt::format("it has {} values, and needs {}", found->second.second.size(), count));
        return found->second.second;
    }
    [[nodiscard]] std::size_t number(const std::string& key, const std::string& word) const {
        std::size_t value = 0;
        if (!detail::parses(word, value)) fail(key, fmt::format("'{}' is not a whole number", excerpt(word)));
        return value;
    }
    [[nodiscard]] std::vector<std::string> field_names() const {
        for (const char* key : {"fields", "columns"}) {
            if (lines_.contains(key)) return lines_.at(key).second;
        }
        return {};
    }
    [[noreturn]] void fail(const std::string& key, const std::string& cause) const {
        throw Malformed(
            fmt::format("line {}: {}", lines_.at(lines_.contains(key) ? key : "data").first, cause));
    }

private:
    std::map<std::string, std::pair<std::size_t, std::vector<std::string>>> lines_;
};

PcdHeader read_pcd_header(InputFile& file) {
    const PcdLines lines(file);
    const std::vector<std::string> names = lines.field_names();
    if (names.empty()) lines.fail("fields", "its header declares no FIELDS");
    const auto sizes = lines.words("size", names.size(), "4");
    const auto types = lines.words("type", names.size(), "F");
    const auto counts = lines.words("count", names.size(), "1");
    PcdHeader header{.encoding = text::lower_case(lines.words("data", 1, "")[0])};
    std::size_t values = 0;
    for (std::size_t i = 0; i < names.size(); ++i) {
        const std::string type =
            text::lower_case(types[i]) + std::to_string(8 * lines.number("size", sizes[i]));
        constexpr std::array<std::string_view, 10> known{"i8",  "u8",  "i16", "u16", "i32",
                                                         "u32", "i64", "u64", "f32", "f64"};
        const auto* found = std::ranges::find(known, type);  // they are in the order of Scalar
        if (found == known.end())
            lines.fail("type", fmt::format("there is no type '{}' of {} bytes", excerpt(types[i]), sizes[i]));
        ColumnArray array{names[i], static_cast<Scalar>(found - known.begin()),
                          lines.number("count", counts[i])};
        values += std::min(array.width, 3 * max_fields);
        if (values > 2 * max_fields)
            lines.fail("count", fmt::format("a row has more than {} fields", max_fields));
        if (is_packed_colour(array)) array.type = Scalar::u32;  // as floats, many colours would be NaN
        if (array.width > 0) header.arrays.push_back(array);
    }
    if (std::ranges::all_of(header.arrays, is_padding)) lines.fail("fields", "its header declares no FIELDS");

    const std::string points = lines.words("points", 1, "")[0];
    const std::size_t width = lines.number("width", lines.words("width", 1, points)[0]);
    header.height = lines.number("height", lines.words("height", 1, "1")[0]);
    header.points = checked_product(width, header.height);
    if (!points.empty() && lines.number("points", points) != header.points)
        lines.fail("points",
                   fmt::format("POINTS is {}, and WIDTH times HEIGHT is {}", points, header.points));
    return header;
}

Table read_pcd_text(InputFile& file, const PcdHeader& header) {
    std::vector<DeclaredColumn> columns;
    // PCL leaves padding out of text, and other programs write it.
    std::size_t values = 0;
    for (const ColumnArray& array : header.arrays) values += array.width;
    const bool has_padding = peek_cells(file).size() == values;
    for (const ColumnArray& array : header.arrays) {
        using Kind = DeclaredColumn::Kind;
        const Kind kind = is_packed_colour(array) ? Kind::colour : Kind::number;
        for (std::size_t i = 0; i < array.width && (has_padding || !is_padding(array)); ++i)
            columns.push_back({component_name(array.name, i, array.width), array.type,
                               is_padding(array) ? Kind::skipped : kind});
    }
    Table table = read_declared_rows(file, columns, header.points);
    if (!file.line_was_ended())
        table.remarks.push_back(
            fmt::format("line {} has no line end, so its last number may be cut short", file.line_number()));
    if (next_filled_line(file))
        fail_at_line(file,
                     fmt::format("it is more than the {} rows that the header promises", header.points));
    return table;
}

Table read_pcd_rows(InputFile& file, const PcdHeader& header) {
    Table table;
    for (const ColumnArray& array : header.arrays) {
        if (is_padding(array)) table.layout.stride += array.row_bytes();
        for (std::size_t i = 0; i < array.width && !is_padding(array); ++i)
            table.add_field(component_name(array.name, i, array.width), array.type);
    }
    const std::string what = fmt::format("its header promises {} points, and their data", header.points);
    const std::size_t bytes = checked_product(header.points, table.layout.stride);
    file.require(bytes, what);
    table.allocate(header.points);
    file.read(table.bytes.data(), bytes, what);
    return table;
}

Table read_pcd_compressed(InputFile& file, PcdHeader header) {
    constexpr std::size_t max_lzf_ratio = 88;  // three bytes can stand for 264
    std::erase_if(header.arrays, is_padding);
    std::size_t bytes = 0;
    for (ColumnArray& array : header.arrays) {
        array.offset = bytes;
        bytes += checked_product(header.points, array.row_bytes());
    }
    if (header.points == 0) return join_columns(0, header.arrays);
    std::array<std::uint32_t, 2> sizes{};
    file.read(sizes.data(), sizeof sizes, "the sizes of its data");
    const auto [packed_size, size] = sizes;
    if (size != bytes || size / max_lzf_ratio > packed_size)
        throw Malformed(fmt::format("byte {}: its {} points need {} bytes, and its data gives {} in {}",
                                    file.offset() - sizeof sizes, header.points, bytes, size, packed_size));
    file.require(packed_size, "its data");
    const MemoryBytes packed(packed_size);
    file.read(packed.data(), packed_size, "its data");
    const auto unpacked = std::make_shared<MemoryBytes>(size);
    if (packed_size == 0 || lzf_decompress(packed.data(), packed_size, unpacked->data(), size) != size)
        throw Malformed(
            fmt::format("its compressed data, from byte {}, is damaged", file.offset() - packed_size));
    for (ColumnArray& array : header.arrays) array.source = unpacked;
    return join_columns(header.points, header.arrays);
}

/// Replaces a packed colour with a field for each of its bytes.
void unpack_colour(const ColumnArray& array, Table& table) {
    std::vector<Field>& fields = table.layout.fields;
    const auto packed = std::ranges::find(fields, array.name, &Field::name);
    if (packed == fields.end()) return;
    const std::size_t offset = packed->offset;
    std::vector<Field> channels{
        {"blue", Scalar::u8, offset}, {"green", Scalar::u8, offset + 1}, {"red", Scalar::u8, offset + 2}};
    if (array.name.size() == 4) channels.push_back({"alpha", Scalar::u8, offset + 3});
    fields.insert(fields.erase(packed), channels.begin(), channels.end());
}

Table read_pcd(InputFile& file) {
    const PcdHeader header = read_pcd_header(file);
    Table table;
    if (header.encoding == "ascii") {
        table = read_pcd_text(file, header);
    } else if (header.encoding == "binary") {
        table = read_pcd_rows(file, header);
    } else if (header.encoding == "binary_compressed") {
        table = read_pcd_compressed(file, header);
    } else {
        fail_at_line(file, "DATA must be ascii, binary or binary_compressed");
    }
    for (const ColumnArray& array : header.arrays) {
        if (is_packed_colour(array)) unpack_colour(array, table);
    }
    if (header.height > 1 && table.count > 0) table.shape = {header.height, table.count / header.height};
    table.is_own_set = true;
    return table;
}

}  // namespace

bool is_pcd(InputFile& file) {
    std::string head = '\n' + text::lower_case(file.peek(signature_bytes));
    std::ranges::replace(head, '\r', '\n');
    const auto has_line = [&](const char* start) { return head.find(start) != std::string::npos; };
    return head.find("# .pcd") < 5 || ((has_line("\nfields") || has_line("\ncolumns")) &&
                                       has_line("\ndata") && (has_line("\npoints") || has_line("\nwidth")));
}

std::shared_ptr<Trajectory> open_pcd(const DataFile& file, const ReadOptions& /*options*/) {
    return one_table(file, "pcd", read_pcd);
}

}  // namespace mote
