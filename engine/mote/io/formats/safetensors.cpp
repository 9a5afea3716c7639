// Reads safetensors: the length of a header as 8 bytes, the header as JSON, and then the tensors in C order.
// The header gives each tensor's type, its shape, and the range of bytes that it takes after the header.
#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <mote/io/formats/arrays.hpp>
#include <mote/io/formats/readers.hpp>

namespace mote {
namespace {

/// Returns the layout of a type such as "F32" or "BF16", which are mote's own names in capitals.
std::optional<ParsedLayout> tensor_item(const std::string& type) {
    if (type == "BOOL") return parse_layout("u8");
    if (type == "C64") return parse_layout("real:f32,imag:f32");
    for (const char* known :
         {"I8", "U8", "I16", "U16", "I32", "U32", "I64", "U64", "F16", "BF16", "F32", "F64"}) {
        if (type == known) return parse_layout(type);
    }
    return std::nullopt;
}

std::vector<std::size_t> whole_numbers_in(const nlohmann::json& list, const std::string& tensor) {
    if (!list.is_array() || !std::ranges::all_of(list, &nlohmann::json::is_number_unsigned))
        throw Malformed(
            fmt::format("the shape and offsets of '{}' must be lists of whole numbers", excerpt(tensor)));
    return list.get<std::vector<std::size_t>>();
}

}  // namespace

bool is_safetensors(InputFile& file) {
    const std::string_view head = file.peek(10);
    return head.size() == 10 && head.substr(4, 5) == std::string_view("\0\0\0\0{", 5) &&
           std::string_view("\"} ").find(head[9]) != std::string_view::npos;
}

std::shared_ptr<Trajectory> open_safetensors(const DataFile& file, const ReadOptions& options) try {
    constexpr std::size_t longest_json = 16 << 20;
    InputFile input = file.open(options.progress);
    std::uint64_t length = 0;
    input.read(&length, sizeof length, "its header");
    if (length > longest_json)
        throw Malformed(fmt::format("byte 0: its header claims {} bytes, and the limit is 16 MiB", length));
    std::string text(length, ' ');
    input.read(text.data(), length, "its header");
    const std::size_t start = input.offset();

    std::vector<StoredArray> arrays;
    std::vector<std::string> remarks;
    std::size_t data_bytes = 0;
    const nlohmann::json header = nlohmann::json::parse(text);
    for (const auto& entry : header.items()) {
        const std::string& name = entry.key();
        if (name == "__metadata__") continue;
        const std::string type = entry.value().at("dtype");
        const std::vector<std::size_t> range = whole_numbers_in(entry.value().at("data_offsets"), name);
        const std::optional<ParsedLayout> item = tensor_item(type);
        if (!item) {
            remarks.push_back(fmt::format("the tensor '{}' was left out, since mote cannot read its type, {}",
                                          excerpt(name), excerpt(type)));
            continue;
        }
        const DenseArray array{*item, whole_numbers_in(entry.value().at("shape"), name)};
        if (range.size() != 2 || range[1] < range[0] || range[1] - range[0] != array.size_bytes())
            throw Malformed(fmt::format("the shape of '{}' needs {} bytes, and its offsets say otherwise",
                                        excerpt(name), array.size_bytes()));
        data_bytes = std::max(data_bytes, range[1]);
        arrays.push_back(array.stored_at(name, file, start + range[0]));
    }
    input.require(data_bytes, "its data");
    return array_trajectory(file, "safetensors", std::move(arrays), options, remarks);
} catch (const nlohmann::json::exception& fault) {
    throw Malformed(fmt::format("its header, from byte 8, is malformed: {:.200}", fault.what()));
}

}  // namespace mote
