#include <fmt/ranges.h>
#include <iconv.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <set>

#include <mote/core/detail/fields.hpp>
#include <mote/io/npy_header.hpp>

namespace mote {
namespace {

constexpr std::size_t longest_header = std::size_t{1} << 20;
constexpr std::size_t largest_item = std::size_t{1} << 24;

/// NumPy's type codes, indexed by Scalar. NumPy has no bf16, so that is stored as "u2".
constexpr std::array<std::string_view, 12> type_codes{"i1", "u1", "i2", "u2", "i4", "u4",
                                                      "i8", "u8", "f4", "f8", "f2", "u2"};

std::string joined(const std::string& outer, const std::string& inner) {
    return outer.empty() || inner.empty() ? outer + inner : outer + '.' + inner;
}

std::string utf8_of_latin1(std::string text) {
    std::string converted(2 * text.size(), ' ');
    char* from = text.data();
    char* to = converted.data();
    std::size_t from_left = text.size();
    std::size_t to_left = converted.size();
    iconv_t converter = iconv_open("UTF-8", "ISO-8859-1");
    iconv(converter, &from, &from_left, &to, &to_left);
    iconv_close(converter);
    converted.resize(converted.size() - to_left);
    return converted;
}

/// A recursive-descent parser for the Python dictionary literal in an .npy header.
class DictionaryParser {
public:
    DictionaryParser(std::string_view text, std::size_t file_offset)
        : rest_(text), end_offset_(file_offset + text.size()) {}

    NpyHeader parse() {
        std::set<std::string> keys;
        expect("{");
        while (!accept("}")) {
            const std::string key = quoted();
            if (!keys.insert(key).second) fail("no key twice");
            expect(":");
            if (key == "descr") {
                skip_space();
                header_.may_be_bf16 = rest_.size() > 4 && rest_.substr(2, 3) == "V2'";
                header_.item = type(0);
            } else if (key == "fortran_order") {
                header_.fortran_order = accept("True");
                if (!header_.fortran_order) expect("False");
            } else if (key == "shape") {
                header_.shape = tuple();
            } else {
                fail("'descr', 'fortran_order' or 'shape'");
            }
            accept(",");
        }
        if (keys.size() != 3) throw Malformed("its header lacks 'descr', 'fortran_order' or 'shape'");
        return header_;
    }

private:
    /// Converts a type code such as "<f4" to a layout. Strings and raw bytes become padding with no fields.
    static ParsedLayout plain_type(const std::string& text) {
        const std::string_view code = std::string_view(text).substr(text.find_first_of("<>=|") == 0 ? 1 : 0);
        ParsedLayout item;
        const auto add = [&](const char* name, Scalar type) {
            item.layout.fields.push_back({name, type, item.layout.stride});
            item.layout.stride += detail::size_of(type);
        };
        if (const auto* known = std::ranges::find(type_codes, code); known != type_codes.end()) {
            add("", static_cast<Scalar>(known - type_codes.begin()));
        } else if (code == "b1") {
            add("", Scalar::u8);
        } else if (code.starts_with("M8") || code.starts_with("m8")) {
            add("", Scalar::i64);
        } else if (code == "c8" || code == "c16") {
            for (const char* part : {"real", "imag"}) add(part, code == "c8" ? Scalar::f32 : Scalar::f64);
        } else if (code.find_first_of("SUV") == 0 &&
                   std::from_chars(code.begin() + 1, code.end(), item.layout.stride).ptr == code.end() &&
                   item.layout.stride < largest_item) {
            if (code.front() == 'U') item.layout.stride *= 4;
        } else if (code == "O") {
            throw NotNumbers(
                "it holds pickled objects, which mote never loads; convert them with .astype('float64')");
        } else {
            throw NotNumbers(
                fmt::format("it holds '{}' values; convert them with .astype('float64')", excerpt(text)));
        }
        if (text.starts_with('>')) item.big_endian = item.layout.fields;
        return item;
    }

    /// Appends the fields of `part` to `whole`, with `name` as a prefix of their names.
    static void append(ParsedLayout& whole, const std::string& name, const ParsedLayout& part) {
        const auto moved = [&](const Field& field) {
            return Field{joined(name, field.name), field.type, whole.layout.stride + field.offset};
        };
        for (const Field& field : part.layout.fields) whole.layout.fields.push_back(moved(field));
        for (const Field& field : part.big_endian) whole.big_endian.push_back(moved(field));
        whole.layout.stride += part.layout.stride;
        if (whole.layout.fields.size() > max_fields || whole.layout.stride > largest_item)
            throw Malformed(fmt::format("an element has more than {} fields or 16 MiB", max_fields));
    }

    /// Parses one member of a structured type, ('name', type) or ('name', type, shape), and appends it to
    /// `whole`. The name may also be a pair, ('title', 'name').
    void member(ParsedLayout& whole, int depth) {
        expect("(");
        const bool titled = accept("(");
        if (titled) quoted(), expect(",");
        const std::string name = quoted();
        if (titled) expect(")");
        expect(",");
        const ParsedLayout part = type(depth + 1);
        if (part.layout.fields.empty() && !name.empty()) header_.left_out.push_back(name);
        if (accept(",") && (skip_space(), rest_.starts_with('('))) {
            std::size_t repeats = 1;
            for (const std::size_t axis : tuple())
                repeats = std::min(repeats * std::min(axis, largest_item), largest_item);
            if (part.layout.fields.empty()) append(whole, name, {{{}, repeats * part.layout.stride}, {}});
            for (std::size_t i = 0; i < repeats && !part.layout.fields.empty(); ++i)
                append(whole, joined(name, std::to_string(i)), part);
        } else {
            append(whole, name, part);
        }
        expect(")");
    }

    /// Parses a type, which is either a quoted type code or a list of members.
    ParsedLayout type(int depth) {
        if (!accept("[")) return plain_type(quoted());
        if (depth > 16) fail("less nesting");
        ParsedLayout whole;
        while (!accept("]")) {
            member(whole, depth);
            accept(",");
        }
        return whole;
    }

    void skip_space() { rest_.remove_prefix(std::min(rest_.find_first_not_of(" \t\r\n"), rest_.size())); }

    bool accept(std::string_view token) {
        skip_space();
        if (!rest_.starts_with(token)) return false;
        rest_.remove_prefix(token.size());
        return true;
    }

    void expect(std::string_view token) {
        if (!accept(token)) fail(fmt::format("'{}'", token));
    }

    std::string quoted() {
        const char quote = accept("\"") ? '"' : (expect("'"), '\'');
        std::string text;
        for (; !rest_.starts_with(quote); rest_.remove_prefix(1)) {
            if (rest_.starts_with('\\')) rest_.remove_prefix(1);
            if (rest_.empty()) fail("a closing quote");
            text += rest_.front();
        }
        rest_.remove_prefix(1);
        return text;
    }

    std::vector<std::size_t> tuple() {
        std::vector<std::size_t> numbers;
        expect("(");
        while (!accept(")")) {
            std::size_t number = 0;
            const auto [end, error] = std::from_chars(rest_.begin(), rest_.end(), number);
            if (error != std::errc{}) fail("a dimension");
            rest_ = {end, rest_.end()};
            numbers.push_back(number);
            accept("L");  // Python 2 wrote this suffix after long integers
            if (!accept(",") && !rest_.starts_with(')')) fail("',' or ')'");
        }
        return numbers;
    }

    [[noreturn]] void fail(std::string_view expected) const {
        throw Malformed(fmt::format("its header is malformed at byte {}: expected {}",
                                    end_offset_ - rest_.size(), expected));
    }

    NpyHeader header_;
    std::string_view rest_;
    std::size_t end_offset_;
};

std::string code_of(Scalar type) {
    return fmt::format("'{}{}'", detail::size_of(type) == 1 ? '|' : '<',
                       type_codes.at(static_cast<std::size_t>(type)));
}

/// Returns the header's 'descr' value for a layout. Padding is written as unnamed members of raw bytes.
std::string description_of(const Layout& layout) {
    const Field& first = layout.fields.front();
    if (layout.stride == detail::size_of(first.type) && first.name.empty()) return code_of(first.type);
    std::string text = "[";
    std::size_t end = 0;
    const auto pad_to = [&](std::size_t offset) {
        if (offset > end) text += fmt::format("('', '|V{}'), ", offset - end);
    };
    for (const Field& field : layout.fields) {
        pad_to(field.offset);
        text += "('";
        for (const char letter : field.name.empty() ? "value" : field.name) {
            if (letter == '\'' || letter == '\\') text += '\\';
            text += letter >= 0 && letter < ' ' ? ' ' : letter;
        }
        text += fmt::format("', {}), ", code_of(field.type));
        end = field.offset + detail::size_of(field.type);
    }
    pad_to(layout.stride);
    return text + "]";
}

}  // namespace

NpyHeader read_npy_header(InputFile& file) {
    file.skip(npy_magic.size(), "its header");
    std::array<unsigned char, 2> version{};
    file.read(version.data(), version.size(), "its header");
    if (version[0] < 1 || version[0] > 3)
        throw Malformed(fmt::format("byte 6: its format version is {}, and only 1 to 3 exist", version[0]));
    std::size_t length = 0;
    file.read(&length, version[0] == 1 ? 2 : 4, "its header");
    if (length > longest_header)
        throw Malformed(fmt::format("byte 8: its header claims {} bytes, and the limit is 1 MiB", length));
    file.require(length, "its header");
    const std::size_t offset = file.offset();
    std::string text(length, ' ');
    file.read(text.data(), length, "its header");
    // Before version 3, which brought UTF-8, a header was Latin-1.
    return DictionaryParser(version[0] < 3 ? utf8_of_latin1(text) : text, offset).parse();
}

std::string npy_header(const Layout& layout, const std::vector<std::size_t>& shape) {
    std::string text = fmt::format("{{'descr': {}, 'fortran_order': False, 'shape': ({},), }}",
                                   description_of(layout), fmt::join(shape, ", "));
    // Write version 1 if possible. A long header, or one with names in UTF-8, needs version 3.
    const bool plain =
        text.size() < 65'000 && std::ranges::all_of(text, [](char letter) { return (letter & 0x80) == 0; });
    const std::size_t length_bytes = plain ? 2 : 4;
    // Pad with spaces, so that the data starts at a multiple of 64 bytes.
    text.append(63 - ((npy_magic.size() + 2 + length_bytes + text.size()) % 64), ' ') += '\n';
    std::string start = std::string(npy_magic) + (plain ? '\1' : '\3') + '\0';
    for (std::size_t byte = 0; byte < length_bytes; ++byte)
        start += static_cast<char>(text.size() >> (8 * byte));
    return start + text;
}

}  // namespace mote
