// Reads the vertices of a PLY file, ASCII or binary, into a Table. ply_header.hpp describes the format.
#include <fmt/core.h>

#include <utility>

#include <mote/core/detail/fields.hpp>
#include <mote/core/detail/names.hpp>
#include <mote/io/formats/ply_header.hpp>
#include <mote/io/formats/readers.hpp>
#include <mote/io/formats/text_cells.hpp>

namespace mote {
namespace {

using Encoding = PlyHeader::Format;

/// Returns the packed layout of an element's properties, leaving out those that are lists.
Layout layout_of_scalars(const PlyElement& element) {
    Layout layout;
    for (const PlyProperty& property : element.properties) {
        if (property.length_type) continue;
        layout.fields.push_back({property.name, property.type, layout.stride});
        layout.stride += detail::size_of(property.type);
    }
    return layout;
}

/// Throws if the header claims more rows than the file could hold, before any memory is allocated for them.
void require_plausible(const PlyHeader& header, const InputFile& file) {
    const bool is_text = header.format == Encoding::ascii;
    std::size_t available = file.remaining_limit() + (is_text ? 1 : 0);
    for (const PlyElement& element : header.elements) {
        std::size_t min_row_bytes = 0;
        for (const PlyProperty& property : element.properties)
            min_row_bytes += is_text ? 2 : detail::size_of(property.length_type.value_or(property.type));
        if (min_row_bytes != 0 && element.count > available / min_row_bytes) {
            throw Malformed(fmt::format(
                "its header claims {} of the element '{}', at least {} bytes each, and the data "
                "from byte {} has room for {}",
                element.count, element.name, min_row_bytes, file.offset(), available / min_row_bytes));
        }
        available -= element.count * min_row_bytes;
    }
}

/// Reads all the rows of a binary element, and stores the properties that are not lists at `to`. If `to` is
/// null, the rows are skipped.
void read_binary(InputFile& file, const PlyElement& element, bool big_endian, std::byte* to) {
    const std::string what = fmt::format("the element '{}'", element.name);
    const auto take = [&](std::size_t bytes) {
        if (to == nullptr) {
            file.skip(bytes, what);
        } else {
            file.read(to, bytes, what);
            to += bytes;
        }
    };
    if (std::ranges::none_of(element.properties,
                             [](const PlyProperty& property) { return property.length_type.has_value(); })) {
        take(element.count * layout_of_scalars(element).stride);
        return;
    }
    for (std::size_t row = 0; row < element.count; ++row) {
        for (const PlyProperty& property : element.properties) {
            if (!property.length_type) {
                take(detail::size_of(property.type));
                continue;
            }
            std::array<std::byte, 8> bytes{};
            const std::size_t size = detail::size_of(*property.length_type);
            file.read(bytes.data(), size, what);
            if (big_endian) std::reverse(bytes.data(), bytes.data() + size);
            const detail::Word length = detail::load_word(*property.length_type, bytes.data());
            if (length > file.source()->size_limit())
                throw Malformed(fmt::format("byte {}: a list in {} has an impossible length",
                                            file.offset() - size, what));
            file.skip(length * detail::size_of(property.type), what);
        }
    }
}

/// Splits the next line that is not blank into `words`. Returns false at the end of the file.
bool next_words(InputFile& file, std::vector<std::string_view>& words) {
    while (const std::optional<std::string_view> line = file.line()) {
        split_words(*line, words);
        if (!words.empty()) return true;
    }
    return false;
}

/// Parses a row, and stores its values at `to` unless that is null. Returns how many words it used.
std::size_t read_text_row(const std::vector<std::string_view>& words, const PlyElement& element,
                          std::byte*& to) {
    std::size_t at = 0;
    detail::Word discarded = 0;
    const auto take = [&](const PlyProperty& property, Scalar type, void* destination) {
        if (at == words.size()) throw Malformed(fmt::format("it ends before '{}'", excerpt(property.name)));
        if (!text::store_number(words[at++], type, static_cast<std::byte*>(destination)))
            throw Malformed(fmt::format("'{}' is not a value that '{}' can have", excerpt(words[at - 1]),
                                        excerpt(property.name)));
    };
    for (const PlyProperty& property : element.properties) {
        if (property.length_type) {
            std::uint32_t length = 0;
            take(property, Scalar::u32, &length);
            for (; length > 0; --length) take(property, property.type, &discarded);
        } else if (to == nullptr) {
            take(property, property.type, &discarded);
        } else {
            take(property, property.type, to);
            to += detail::size_of(property.type);
        }
    }
    return at;
}

void read_ascii(InputFile& file, const PlyElement& element, std::byte* to,
                std::vector<std::string>& remarks) {
    std::vector<std::string_view> words;
    bool has_long_rows = false;
    for (std::size_t row = 0; row < element.count && !element.properties.empty(); ++row) {
        if (!next_words(file, words))
            throw Malformed(fmt::format("it ends at line {}, after {} of {} of the element '{}'",
                                        file.line_number(), row, element.count, element.name));
        try {
            const std::size_t used = read_text_row(words, element, to);
            if (used == words.size()) continue;
            // MeshLab writes more for a face than it declares. That does no harm to the vertices.
            if (to != nullptr)
                throw Malformed(
                    fmt::format("it has {} values, and the header declares {}", words.size(), used));
            if (!std::exchange(has_long_rows, true))
                remarks.push_back(
                    fmt::format("the element '{}' has more values than its header declares, first at line {}",
                                excerpt(element.name), file.line_number()));
        } catch (const Malformed& fault) {
            throw Malformed(fmt::format("line {}, in the element '{}': {}", file.line_number(), element.name,
                                        fault.what()));
        }
    }
}

/// Throws if data follows the last element. A final line ending, or Ctrl-Z in a text file, is allowed.
void require_end(InputFile& file, Encoding format) {
    if (format == Encoding::ascii) {
        if (std::vector<std::string_view> words; next_words(file, words) && words.front() != "\x1a")
            throw Malformed(fmt::format("line {} is more than its header declares", file.line_number()));
    } else if (file.remaining() > 2 || file.peek(2).find_first_not_of("\r\n") != std::string_view::npos) {
        throw Malformed(fmt::format("{} bytes from byte {} are more than its header declares",
                                    file.remaining(), file.offset()));
    }
}

Table read_ply(InputFile& file) {
    const PlyHeader header = read_ply_header(file);
    const auto vertices = std::ranges::find_if(header.elements, [](const PlyElement& element) {
        return detail::same_name(element.name, "vertex") || detail::same_name(element.name, "vertices");
    });
    if (vertices == header.elements.end()) throw Malformed("its header declares no element 'vertex'");
    Table table{.layout = layout_of_scalars(*vertices), .count = vertices->count};
    if (table.layout.fields.empty()) throw Malformed("its header gives the vertices no numbers");
    require_plausible(header, file);

    table.bytes.reserve(table.count * table.layout.stride);
    for (const PlyElement& element : header.elements) {
        std::byte* to = &element == &*vertices ? table.bytes.data() : nullptr;
        if (header.format == Encoding::ascii) {
            read_ascii(file, element, to, table.remarks);
        } else {
            read_binary(file, element, header.format == Encoding::big_endian, to);
        }
    }
    require_end(file, header.format);
    if (header.format == Encoding::big_endian) swap_byte_order(table, table.layout.fields);
    if (header.lines_before > 0) table.remarks.emplace_back("the lines above 'ply' were left out");
    return table;
}

}  // namespace

std::shared_ptr<Trajectory> open_ply(const DataFile& file, const ReadOptions& /*options*/) {
    return one_table(file, "ply", read_ply);
}

}  // namespace mote
