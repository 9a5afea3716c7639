// Reads VTK's legacy format. Keywords introduce arrays, whose numbers follow as text or as big-endian binary.
#include <fmt/core.h>

#include <algorithm>
#include <charconv>

#include <mote/core/detail/names.hpp>
#include <mote/io/formats/readers.hpp>
#include <mote/io/formats/text_cells.hpp>
#include <mote/io/formats/vtk.hpp>

namespace mote {
namespace {

/// Undoes the escapes, such as %20 for a space, with which VTK writes names and strings.
std::string unescaped(std::string_view text) {
    std::string plain;
    for (std::size_t at = 0; at < text.size(); ++at) {
        unsigned char code = 0;
        const bool is_escape =
            text[at] == '%' && at + 2 < text.size() &&
            std::from_chars(&text[at + 1], &text[at + 1] + 2, code, 16).ptr == &text[at + 1] + 2;
        plain += is_escape ? static_cast<char>(code) : text[at];
        at += is_escape ? 2 : 0;
    }
    return plain;
}

class LegacyVtkReader {
public:
    explicit LegacyVtkReader(InputFile& file) : file_(file) {}

    Table read() {
        read_preamble();
        for (std::string keyword = next_keyword(); !keyword.empty() && keyword != "\x1a";
             keyword = next_keyword()) {
            if (!read_geometry(keyword) && !read_attribute(keyword))
                fail(fmt::format("'{}' stands where a keyword should; is the count before it right?",
                                 excerpt(keyword)));
        }
        if (!point_count_)
            throw CutShort(fmt::format("it ends at byte {}, and has no POINTS", file_.offset()));
        Table table = join_columns(*point_count_, arrays_, file_.progress());
        table.remarks.insert(table.remarks.end(), remarks_.begin(), remarks_.end());
        table.time = time_;
        table.is_own_set = true;
        return table;
    }

private:
    enum class Section : std::uint8_t { dataset, points, cells };

    [[noreturn]] void fail(const std::string& cause) const {
        throw Malformed(is_binary_ ? fmt::format("byte {}: {}", file_.offset(), cause)
                                   : fmt::format("line {}: {}", file_.line_number() + 1, cause));
    }

    std::string next_keyword() { return text::lower_case(file_.word()); }
    std::string required_word() {
        std::string word(file_.word());
        if (word.empty()) throw CutShort(fmt::format("it ends at byte {}, within a heading", file_.offset()));
        return word;
    }
    std::size_t next_count() {
        const std::string word = required_word();
        std::size_t count = 0;
        if (!detail::parses(word, count)) fail(fmt::format("'{}' is not a count", excerpt(word)));
        return count;
    }
    /// Consumes the next word, if it is `keyword`.
    bool accept(std::string_view keyword) {
        const std::string_view ahead = file_.peek(keyword.size() + 16);
        const std::size_t start = std::min(ahead.find_first_not_of(" \t\r\n"), ahead.size());
        if (text::lower_case(ahead.substr(start, keyword.size())) != keyword) return false;
        file_.word();
        return true;
    }

    void read_preamble() {
        // The version's line and a title of any words come before the encoding.
        for (bool has_version = false; const std::optional<std::string_view> line = file_.line();) {
            const std::string words = text::lower_case(detail::trimmed(*line));
            is_binary_ = words == "binary";
            if (has_version && (is_binary_ || words == "ascii") && accept("dataset")) {
                const std::string kind = next_keyword();
                if (kind != "polydata" && kind != "unstructured_grid" && kind != "structured_grid")
                    fail(
                        fmt::format("its dataset is {}, which stores no points; resample it in ParaView, or "
                                    "save its arrays with NumPy",
                                    excerpt(kind)));
                return;
            }
            has_version = has_version || words.find("vtk datafile") != std::string::npos;
            if (file_.offset() > 2 * signature_bytes) break;
        }
        throw Malformed(fmt::format("up to line {}, it has no ASCII or BINARY with a DATASET after it",
                                    file_.line_number()));
    }

    [[nodiscard]] Scalar type_called(const std::string& name) const {
        // A vtkIdType is written with 32 bits, and a long with the 64 that it has on Linux.
        constexpr std::array<std::pair<std::string_view, Scalar>, 10> types{
            {{" char signed_char vtktypeint8 ", Scalar::i8},
             {" unsigned_char vtktypeuint8 bit ", Scalar::u8},
             {" short vtktypeint16 ", Scalar::i16},
             {" unsigned_short vtktypeuint16 ", Scalar::u16},
             {" int vtkidtype vtktypeint32 ", Scalar::i32},
             {" unsigned_int vtktypeuint32 ", Scalar::u32},
             {" long long_long vtktypeint64 ", Scalar::i64},
             {" unsigned_long unsigned_long_long vtktypeuint64 ", Scalar::u64},
             {" float vtktypefloat32 ", Scalar::f32},
             {" double vtktypefloat64 ", Scalar::f64}}};
        for (const auto& [names, type] : types) {
            if (names.find(' ' + name + ' ') != std::string_view::npos) return type;
        }
        fail(fmt::format("'{}' is not a type that mote knows", excerpt(name)));
    }

    /// Moves past the end of a heading's line. A byte of data that follows may look like a line end too.
    void end_heading() {
        if (!is_binary_) file_.line();
        for (char letter = 0; is_binary_ && letter != '\n' && !file_.is_at_end();)
            file_.read(&letter, 1, "a heading");
    }

    std::string read_string() {
        if (!is_binary_) {
            const std::optional<std::string_view> line = file_.line();
            if (!line)
                throw CutShort(
                    fmt::format("it ends at line {}, within an array of strings", file_.line_number()));
            return unescaped(*line);
        }
        // The top two bits of the length say whether it has 8, 4, 2 or 1 bytes.
        unsigned char byte = 0;
        file_.read(&byte, 1, "a string");
        std::size_t length = byte & 0x3fU;
        for (unsigned more = (8U >> (byte >> 6U)) - 1; more > 0; --more) {
            file_.read(&byte, 1, "a string");
            length = (length << 8U) | byte;
        }
        if (length > InputFile::longest_line) fail("a string is longer than 1 MiB");
        std::string text(length, ' ');
        file_.read(text.data(), length, "a string");
        return text;
    }

    ColumnArray read_bits(const std::string& name, std::size_t count) {
        file_.require((count + 7) / 8, "an array of bits");
        std::vector<unsigned char> bytes((count + 7) / 8);
        file_.read(bytes.data(), bytes.size(), "an array of bits");
        return ColumnArray::computed(name, count, [&](std::size_t i) {
            return static_cast<std::uint8_t>((bytes[i / 8] >> (7 - (i % 8))) & 1);
        });
    }

    /// Reads the values that follow a heading, which has been read up to its last word.
    ColumnArray read_array(const std::string& name, const std::string& type_name, std::size_t rows,
                           std::size_t width) {
        const std::string type = text::lower_case(type_name);
        const std::size_t values = checked_product(rows, width);
        ColumnArray array;
        if (type == "string" || type == "utf8_string") {
            end_heading();
            std::vector<std::string> words;
            while (words.size() < values) words.push_back(read_string());
            array = ColumnArray::of_words(name, words);
        } else if (!is_binary_) {
            array = {name, type_called(type), width};
            parse_vtk_numbers(file_, rows, array);
            if (values > 0 && file_.is_at_end())
                remarks_.push_back(fmt::format("line {} has no line end, so its last number may be cut short",
                                               file_.line_number() + 1));
        } else if (end_heading(); type == "bit") {
            array = read_bits(name, values);
        } else {
            array = {.name = name, .type = type_called(type), .width = width, .is_big_endian = true};
            array.take_from(file_, rows);
        }
        array.width = width;
        skip_metadata(width);
        return array;
    }

    /// Skips the notes after an array, which end at an empty line. A component without a name has one too.
    void skip_metadata(std::size_t width) {
        if (!accept("metadata")) return;
        file_.line();
        for (std::size_t names_left = 0; const std::optional<std::string_view> line = file_.line();) {
            if (names_left > 0) {
                --names_left;
            } else if (detail::trimmed(*line).empty()) {
                return;
            } else if (line->starts_with("COMPONENT_NAMES")) {
                names_left = width;
            }
        }
    }

    /// Reads colours, which are bytes in a binary file and shares of 1 in text, as bytes.
    ColumnArray read_colours(const std::string& name, std::size_t rows, std::size_t width) {
        if (is_binary_) return read_array(name, "unsigned_char", rows, width);
        ColumnArray shares = read_array(name, "float", rows, width);
        shares.width = 1;
        const Table table = join_columns(rows * width, {shares});
        ColumnArray bytes = ColumnArray::computed(name, table.count, [&](std::size_t i) {
            return static_cast<std::uint8_t>(
                std::lround(255 * std::fmin(std::fmax(detail::load<float>(table.row(i)), 0.0F), 1.0F)));
        });
        bytes.width = width;
        return bytes;
    }

    void skip_cells() {
        const std::size_t first = next_count();
        const std::size_t second = next_count();
        if (!accept("offsets")) {
            read_array("the cells", "int", second, 1);
            return;
        }
        read_array("the cells' offsets", required_word(), first, 1);  // as version 5.1 stores them
        if (!accept("connectivity")) fail("CONNECTIVITY is missing after OFFSETS");
        read_array("the cells", required_word(), second, 1);
    }

    bool read_geometry(const std::string& keyword) {
        if (keyword == "points") {
            if (point_count_) fail("it has POINTS twice");
            const std::size_t count = next_count();
            arrays_.push_back(read_array("", required_word(), count, 3));
            point_count_ = count;
        } else if (std::string_view(" cells vertices lines polygons triangle_strips ")
                       .find(' ' + keyword + ' ') != std::string_view::npos) {
            skip_cells();
        } else if (keyword == "cell_types") {
            read_array("the cells' types", "int", next_count(), 1);
        } else if (keyword == "dimensions" || keyword == "blanking") {
            file_.line();
        } else if (keyword == "point_data" || keyword == "cell_data") {
            section_ = keyword == "point_data" ? Section::points : Section::cells;
            section_rows_ = next_count();
            if (section_ == Section::points && point_count_ != section_rows_)
                fail(fmt::format("POINT_DATA is for {} points, and there are {}", section_rows_,
                                 point_count_.value_or(0)));
        } else {
            return false;
        }
        return true;
    }

    void keep(ColumnArray array, std::size_t rows) {
        if (section_ == Section::points && rows == section_rows_ && array.width > 0) {
            arrays_.push_back(std::move(array));
        } else if (rows == 1 && array.width == 1 && names_vtk_time(array.name) && !array.categories) {
            const Table table = join_columns(1, {array});
            time_ = detail::load_real(table.layout.fields.front(), table.row(0));
        } else if (section_ == Section::points) {
            remarks_.push_back(fmt::format("'{}' was left out, since it has {} rows for {} points",
                                           excerpt(array.name), rows, section_rows_));
        }
    }

    void read_field() {
        required_word();
        for (std::size_t left = next_count(); left > 0; --left) {
            const std::string name = unescaped(required_word());
            if (name == "NULL_ARRAY") continue;
            const std::size_t width = next_count();
            const std::size_t rows = next_count();
            keep(read_array(name, required_word(), rows, width), rows);
        }
    }

    void read_scalars(const std::string& name) {
        const std::string type = required_word();
        // The number of components, and the name of a lookup table on the next line, may be missing.
        const std::string_view ahead = file_.peek(32);
        const std::string_view rest = ahead.substr(0, ahead.find_first_of("\r\n"));
        const std::size_t width =
            rest.find_first_of("0123456789") < rest.find_first_of("lL") ? next_count() : 1;
        if (accept("lookup_table")) required_word();
        keep(read_array(name, type, section_rows_, width), section_rows_);
    }

    bool read_attribute(const std::string& keyword) {
        constexpr std::array<std::pair<std::string_view, std::size_t>, 7> widths{{{"vectors", 3},
                                                                                  {"normals", 3},
                                                                                  {"tensors", 9},
                                                                                  {"tensors6", 6},
                                                                                  {"global_ids", 1},
                                                                                  {"pedigree_ids", 1},
                                                                                  {"edge_flags", 1}}};
        const auto* fixed = std::ranges::find(widths, keyword, [](const auto& entry) { return entry.first; });
        if (keyword == "field") {
            read_field();
        } else if (keyword == "scalars") {
            read_scalars(unescaped(required_word()));
        } else if (keyword == "lookup_table") {
            required_word();
            read_colours("a lookup table", next_count(), 4);
        } else if (fixed != widths.end() || keyword == "color_scalars" || keyword == "texture_coordinates") {
            const std::string name = unescaped(required_word());
            const std::size_t width = fixed != widths.end() ? fixed->second : next_count();
            keep(keyword == "color_scalars" ? read_colours(name, section_rows_, width)
                                            : read_array(name, required_word(), section_rows_, width),
                 section_rows_);
        } else {
            return false;
        }
        return true;
    }

    InputFile& file_;
    bool is_binary_ = false;
    std::optional<std::size_t> point_count_;
    Section section_ = Section::dataset;
    std::size_t section_rows_ = 0;
    std::vector<ColumnArray> arrays_;
    std::optional<double> time_;
    std::vector<std::string> remarks_;
};

}  // namespace

void parse_vtk_numbers(InputFile& text, std::size_t rows, ColumnArray& array) {
    const std::size_t values = checked_product(rows, array.width);
    const std::string what =
        array.name.empty() ? "the array of points" : fmt::format("'{}'", excerpt(array.name));
    if (values > (text.remaining_limit() + 1) / 2)
        throw CutShort(fmt::format("{} has {} values, and after line {} there is no room for them", what,
                                   values, text.line_number() + 1));
    const std::size_t size = detail::size_of(array.type);
    const auto memory = std::make_shared<MemoryBytes>(values * size);
    for (std::size_t i = 0; i < values; ++i) {
        const std::string_view word = text.word();
        std::byte* to = memory->data() + (i * size);
        // VTK writes a negative char as the unsigned byte with the same bits.
        if (text::store_number(word, array.type, to) ||
            (array.type == Scalar::i8 && text::store_number(word, Scalar::u8, to)))
            continue;
        const std::string place =
            fmt::format("line {}, after {} of the {} values of {}", text.line_number() + 1, i, values, what);
        if (word.empty()) throw CutShort("it ends at " + place);
        throw Malformed(fmt::format("{}: '{}' is not a value that it can have", place, excerpt(word)));
    }
    array.source = memory;
}

bool names_vtk_time(std::string_view name) {
    return detail::same_name(name, "time") || detail::same_name(name, "timevalue");
}

Table read_legacy_vtk(InputFile& file) {
    return LegacyVtkReader(file).read();
}

bool is_legacy_vtk(InputFile& file) {
    return text::lower_case(file.peek(512)).find("# vtk datafile") != std::string::npos;
}

std::shared_ptr<Trajectory> open_legacy_vtk(const DataFile& file, const ReadOptions& /*options*/) {
    return one_table(file, "vtk", read_legacy_vtk);
}

}  // namespace mote
