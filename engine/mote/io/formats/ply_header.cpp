#include <fmt/core.h>

#include <array>

#include <mote/core/detail/names.hpp>
#include <mote/core/detail/number.hpp>
#include <mote/inspect/layout_text.hpp>
#include <mote/io/formats/ply_header.hpp>
#include <mote/io/formats/readers.hpp>

namespace mote {
namespace {

using detail::same_name;
using Words = std::vector<std::string_view>;

struct TypeName {
    const char* name;
    const char* sized_name;
    Scalar type;
};
/// The two names of each PLY type. The 64-bit integers are not standard, so they are read but never written.
constexpr std::array<TypeName, 10> type_names{{{"char", "int8", Scalar::i8},
                                               {"uchar", "uint8", Scalar::u8},
                                               {"short", "int16", Scalar::i16},
                                               {"ushort", "uint16", Scalar::u16},
                                               {"int", "int32", Scalar::i32},
                                               {"uint", "uint32", Scalar::u32},
                                               {"float", "float32", Scalar::f32},
                                               {"double", "float64", Scalar::f64},
                                               {nullptr, "int64", Scalar::i64},
                                               {nullptr, "uint64", Scalar::u64}}};

Scalar type_named(std::string_view word) {
    for (const auto& [name, sized_name, type] : type_names) {
        if ((name != nullptr && same_name(word, name)) || same_name(word, sized_name)) return type;
    }
    throw Malformed(fmt::format("'{}' is not a PLY type", excerpt(word)));
}

PlyHeader::Format format_in(const Words& words) {
    constexpr std::array names{"ascii", "binary_little_endian", "binary_big_endian"};
    for (std::size_t i = 0; i < names.size() && words.size() > 1; ++i) {
        if (same_name(words[1], names.at(i))) return static_cast<PlyHeader::Format>(i);
    }
    throw Malformed("the format must be ascii, binary_little_endian or binary_big_endian");
}

PlyElement element_in(const Words& words) {
    std::size_t count = 0;
    if (words.size() == 3 && detail::parses(words[2], count)) return {excerpt(words[1]), count, {}};
    throw Malformed("an element takes a name and a count");
}

PlyProperty property_in(const Words& words) {
    if (words.size() == 3 && !same_name(words[1], "list"))
        return {std::string(words[2]), type_named(words[1]), {}};
    if (words.size() != 5 || !same_name(words[1], "list"))
        throw Malformed("a property takes a type and a name");
    const Scalar length_type = type_named(words[2]);
    if (detail::is_real(length_type)) throw Malformed("a list's length must be an integer");
    return {std::string(words[4]), type_named(words[3]), length_type};
}

/// Adds what one header line declares to `header`. Returns false if the line is `end_header`.
bool parse_header_line(const Words& words, PlyHeader& header) {
    if (words.empty() || same_name(words[0], "comment") || same_name(words[0], "obj_info")) return true;
    if (same_name(words[0], "end_header")) return false;
    if (same_name(words[0], "format")) {
        header.format = format_in(words);
    } else if (same_name(words[0], "element")) {
        header.elements.push_back(element_in(words));
    } else if (!same_name(words[0], "property")) {
        throw Malformed(
            fmt::format("'{}' does not belong in a header; is end_header missing?", excerpt(words[0])));
    } else if (header.elements.empty() || header.elements.back().properties.size() == max_fields) {
        throw Malformed(
            fmt::format("a property needs an element before it, which has at most {}", max_fields));
    } else {
        header.elements.back().properties.push_back(property_in(words));
    }
    return true;
}

}  // namespace

void split_words(std::string_view line, Words& words) {
    words.clear();
    const auto is_gap = [](char letter) { return letter == ' ' || letter == '\t'; };
    for (const char* at = line.begin(); (at = std::find_if_not(at, line.end(), is_gap)) != line.end();) {
        const char* end = std::find_if(at, line.end(), is_gap);
        words.emplace_back(at, end);
        at = end;
    }
}

const char* ply_type_name(Scalar type) {
    const auto* found = std::ranges::find(type_names, type, &TypeName::type);
    return found == type_names.end() ? nullptr : found->name;
}

bool is_ply(InputFile& file) {
    const std::string_view head = file.peek(signature_bytes);
    std::string text = '\n' + std::string(head.substr(head.starts_with("\xEF\xBB\xBF") ? 3 : 0));
    std::erase_if(text, [](char letter) { return letter == ' ' || letter == '\t'; });
    for (char& letter : text)
        letter = letter == '\r' ? '\n' : static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
    return text.find("\nformat", text.find("\nply\n")) != std::string::npos;
}

PlyHeader read_ply_header(InputFile& file) {
    PlyHeader header;
    Words words;
    bool begun = false;
    bool lines_end_in_one_byte = false;
    while (file.offset() < InputFile::longest_line) {
        const std::size_t start = file.offset();
        const std::optional<std::string_view> line = file.line();
        if (!line) throw Malformed(fmt::format("it ends at line {}, before end_header", file.line_number()));
        split_words(*line, words);
        const std::size_t ending = file.offset() - start - line->size();
        if (!begun) {
            begun = words.size() == 1 && same_name(words[0], "ply");
            header.lines_before += begun || words.empty() ? 0 : 1;
            continue;
        }
        try {
            if (parse_header_line(words, header)) {
                lines_end_in_one_byte = ending == 1;
                continue;
            }
        } catch (const Malformed& fault) {
            throw Malformed(fmt::format("line {}: {}", file.line_number(), fault.what()));
        }
        // If earlier lines ended in one byte, this CRLF is a lone CR followed by binary data that happens to
        // start with an LF. Step back, so that the data keeps that byte.
        if (lines_end_in_one_byte && ending == 2 && header.format != PlyHeader::Format::ascii)
            file.go_to(file.offset() - 1);
        return header;
    }
    throw Malformed("its header is longer than 1 MiB");
}

}  // namespace mote
