#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <set>
#include <stdexcept>
#include <string_view>

#include <mote/io/npy_header.hpp>

namespace mote {
namespace {

constexpr std::string_view magic = "\x93NUMPY";
constexpr std::size_t longest_header = std::size_t{1} << 20;

/// Reads the Python dictionary that an .npy header is.
class DictionaryParser {
public:
    DictionaryParser(std::string_view text, std::size_t file_offset)
        : rest_(text), end_offset_(file_offset + text.size()) {}

    NpyHeader parse() {
        NpyHeader header;
        std::set<std::string> keys;
        expect("{");
        while (!accept("}")) {
            const std::string key = quoted();
            expect(":");
            if (key == "descr") {
                if (accept("[")) return {};  // named fields
                header.type = quoted();
            } else if (key == "fortran_order") {
                header.fortran_order = accept("True");
                if (!header.fortran_order) expect("False");
            } else if (key == "shape") {
                header.shape = tuple();
            } else {
                fail("'descr', 'fortran_order' or 'shape'");
            }
            keys.insert(key);
            accept(",");
        }
        if (keys.size() != 3)
            throw std::invalid_argument("its header lacks 'descr', 'fortran_order' or 'shape'");
        return header;
    }

private:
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
        const std::size_t end = rest_.find(quote);
        if (end == std::string_view::npos) fail("a closing quote");
        std::string text(rest_.substr(0, end));
        rest_.remove_prefix(end + 1);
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
            accept("L");  // Python 2 wrote its long integers so
            if (!accept(",") && !rest_.starts_with(')')) fail("',' or ')'");
        }
        return numbers;
    }

    [[noreturn]] void fail(std::string_view expected) const {
        throw std::invalid_argument(fmt::format("its header is malformed at byte {}: expected {}",
                                                end_offset_ - rest_.size(), expected));
    }

    std::string_view rest_;
    std::size_t end_offset_;
};

std::string read_bytes(std::istream& file, std::size_t count) {
    std::string bytes(count, '\0');
    file.read(bytes.data(), static_cast<std::streamsize>(count));
    bytes.resize(static_cast<std::size_t>(file.gcount()));
    return bytes;
}

std::string read_header_bytes(std::istream& file, std::size_t count) {
    std::string bytes = read_bytes(file, count);
    if (bytes.size() != count) throw std::invalid_argument("it ends inside its header");
    return bytes;
}

}  // namespace

NpyHeader read_npy_header(std::istream& file) {
    if (const std::string start = read_bytes(file, magic.size()); start != magic) {
        throw std::invalid_argument(
            start.starts_with("PK")
                ? "it is a zip archive, such as an .npz; save the one array with numpy.save"
                : "it is not an .npy file; write one with numpy.save");
    }
    const int version = static_cast<unsigned char>(read_header_bytes(file, 2)[0]);
    if (version < 1 || version > 3)
        throw std::invalid_argument(fmt::format("its format version is {}, and only 1 to 3 exist", version));

    const std::string little_endian = read_header_bytes(file, version == 1 ? 2 : 4);
    std::size_t length = 0;
    for (std::size_t i = 0; i < little_endian.size(); ++i) {
        length |= std::size_t{static_cast<unsigned char>(little_endian[i])} << (8 * i);
    }
    if (length > longest_header)
        throw std::invalid_argument(
            fmt::format("its header claims {} bytes, and the limit is 1 MiB", length));
    const auto offset = static_cast<std::size_t>(file.tellg());
    return DictionaryParser(read_header_bytes(file, length), offset).parse();
}

}  // namespace mote
