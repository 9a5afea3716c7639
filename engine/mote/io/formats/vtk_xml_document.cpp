#include <fmt/core.h>

#include <algorithm>

#include <mote/core/detail/host_memory.hpp>
#include <mote/core/detail/names.hpp>
#include <mote/io/formats/vtk.hpp>
#include <mote/io/formats/vtk_xml_document.hpp>

namespace mote {
namespace {

/// A ByteSource over text that something else owns.
class BorrowedText final : public ByteSource {
public:
    explicit BorrowedText(std::string_view text) : text_(text) {}
    std::size_t read_some(std::size_t offset, void* destination, std::size_t count) override {
        return text_.copy(static_cast<char*>(destination), count, std::min(offset, text_.size()));
    }
    std::size_t size() override { return text_.size(); }

private:
    std::string_view text_;
};

/// Splits an array of strings, each of which ends in a zero.
std::vector<std::string> strings_in(ByteSource& bytes) {
    detail::require_host_room(bytes.size(), {});
    std::string all(bytes.size(), ' ');
    bytes.read_fully(0, all.data(), all.size());
    std::vector<std::string> strings;
    for (std::size_t at = 0; at < all.size(); at += strings.back().size() + 1)
        strings.emplace_back(all.c_str() + at);
    return strings;
}

}  // namespace

VtkXmlDocument::VtkXmlDocument(InputFile& file, bool may_be_unfinished) : file_(file) {
    const std::size_t length = read_xml_part();
    const std::string_view text(reinterpret_cast<const char*>(text_.data()), length);
    const bool is_closed =
        text.substr(length - std::min<std::size_t>(length, 4096)).find("</VTKFile") != std::string_view::npos;
    const pugi::xml_parse_result result = document_.load_buffer_inplace(
        text_.data(), length, pugi::parse_minimal | pugi::parse_escapes | pugi::parse_cdata,
        pugi::encoding_utf8);
    is_finished_ = is_closed;
    if (!result && is_closed)
        throw Malformed(
            fmt::format("byte {}: its XML is malformed: {}", result.offset, result.description()));
    if (!is_closed && !may_be_unfinished)
        throw CutShort(fmt::format("it ends at byte {}, before </VTKFile>", file.offset()));
    read_encoding();
}

/// Reads up to the underscore that begins the appended data, or else to the end. Returns the length of the
/// XML.
std::size_t VtkXmlDocument::read_xml_part() {
    constexpr std::string_view tag = "<AppendedData";
    constexpr std::string_view closing_tags = "</AppendedData></VTKFile>";
    std::size_t length = 0;
    std::size_t tag_at = std::string_view::npos;
    for (std::string_view piece = file_.peek(1 << 14); !piece.empty();
         piece = file_.peek(std::min<std::size_t>(length, 1 << 18))) {
        if (const std::size_t needed = length + piece.size() + closing_tags.size(); needed > text_.capacity())
            text_.reserve(needed + (needed / 4));
        std::memcpy(text_.data() + length, piece.data(), piece.size());
        file_.go_to(file_.offset() + piece.size());
        const std::size_t searched = length - std::min(length, tag.size());
        length += piece.size();
        const std::string_view text(reinterpret_cast<const char*>(text_.data()), length);
        if (tag_at == std::string_view::npos) tag_at = text.find(tag, searched);
        if (const std::size_t mark = text.find('_', text.find('>', tag_at)); mark != std::string_view::npos) {
            appended_offset_ = mark + 1;
            std::memcpy(text_.data() + mark, closing_tags.data(), closing_tags.size());
            return mark + closing_tags.size();
        }
    }
    return length;
}

void VtkXmlDocument::read_encoding() {
    const std::string_view compressor = root().attribute("compressor").value();
    if (compressor == "vtkZLibDataCompressor") encoding_.compressor = VtkEncoding::Compressor::zlib;
    if (compressor == "vtkLZ4DataCompressor") encoding_.compressor = VtkEncoding::Compressor::lz4;
    if (!compressor.empty() && encoding_.compressor == VtkEncoding::Compressor::none)
        fail(root(), fmt::format("mote cannot unpack {}; save it with zlib or LZ4", excerpt(compressor)));
    encoding_.is_big_endian = detail::same_name(root().attribute("byte_order").value(), "BigEndian");
    if (std::string_view(root().attribute("header_type").value()).ends_with("64"))
        encoding_.header_number_bytes = 8;
}

pugi::xml_node VtkXmlDocument::dataset() const {
    const char* type = root().attribute("type").value();
    const pugi::xml_node found = root().child(type);
    if (found.empty())
        fail(root(), fmt::format("its type is '{}', and it has no such element", excerpt(type)));
    return found;
}

void VtkXmlDocument::fail(pugi::xml_node element, std::string_view cause) {
    throw Malformed(fmt::format("in the element at byte {}, {}",
                                std::max<std::ptrdiff_t>(element.offset_debug() - 1, 0), cause));
}

std::size_t VtkXmlDocument::number_in(pugi::xml_node element, const char* attribute,
                                      std::optional<std::size_t> usual) {
    const std::string_view text = detail::trimmed(element.attribute(attribute).value());
    if (text.empty() && usual) return *usual;
    std::size_t number = 0;
    if (!detail::parses(text, number) || number >> 48 != 0)
        fail(element, fmt::format("{} is '{}', and must be a whole number", attribute, excerpt(text)));
    return number;
}

void VtkXmlDocument::read_values(pugi::xml_node element, std::optional<std::size_t> rows,
                                 ColumnArray& array) const {
    const std::string_view format = element.attribute("format").value();
    if (detail::same_name(format, "appended")) {
        if (!appended_offset_) throw Malformed("its data is appended, and the file has no AppendedData");
        file_.go_to(*appended_offset_ + number_in(element, "offset"));
        const bool is_raw =
            detail::same_name(root().child("AppendedData").attribute("encoding").value(), "raw");
        read_vtk_binary(file_, !is_raw, encoding_, rows, array);
        return;
    }
    const std::string_view text = element.child_value();
    InputFile inside(std::make_shared<BorrowedText>(text), {});
    if (detail::same_name(format, "binary")) {
        read_vtk_binary(inside, true, encoding_, rows, array);
        return;
    }
    if (!rows) {  // strings are written as the numbers of their bytes
        for (rows = 0; !inside.word().empty();) ++*rows;
        inside.rewind();
    }
    parse_vtk_numbers(inside, *rows, array);
    if (!inside.word().empty())
        throw Malformed(fmt::format("there are more values than {} rows need", *rows));
}

std::optional<ColumnArray> VtkXmlDocument::read_array(pugi::xml_node element, std::string name,
                                                      std::size_t rows) const {
    constexpr std::array<std::string_view, 10> types{"Int8",   "UInt8", "Int16",  "UInt16",  "Int32",
                                                     "UInt32", "Int64", "UInt64", "Float32", "Float64"};
    const std::string_view type = element.attribute("type").value();
    const auto* known = std::ranges::find(types, type);  // they are in the order of Scalar
    const std::size_t width = number_in(element, "NumberOfComponents", 1);
    if ((known == types.end() && type != "String") || width == 0) return std::nullopt;
    try {
        if (known != types.end()) {
            ColumnArray array{std::move(name), static_cast<Scalar>(known - types.begin()), width};
            read_values(element, rows, array);
            return array;
        }
        // In text, a byte above 127 may be written as negative.
        ColumnArray letters{name, Scalar::i8};
        read_values(element, std::nullopt, letters);
        const std::vector<std::string> strings = strings_in(*letters.source);
        if (strings.size() != checked_product(rows, width))
            throw Malformed(fmt::format("there are {} strings for {} rows", strings.size(), rows));
        ColumnArray array = ColumnArray::of_words(std::move(name), strings);
        array.width = width;
        return array;
    } catch (const Malformed& fault) {
        fail(element, fault.what());
    }
}

}  // namespace mote
