#include <fmt/core.h>
#include <lz4.h>
#include <zlib.h>

#include <algorithm>
#include <atomic>
#include <numeric>

#include <mote/core/detail/parallel_for.hpp>
#include <mote/io/formats/vtk_binary_data.hpp>
#include <mote/io/gzip.hpp>

namespace mote {
namespace {

/// Gives the bytes of an array, whether they are raw or in base64. VTK ends one run of base64 with its
/// padding and begins the next without a gap, which a decoder of whole texts would refuse.
class ArrayBytes {
public:
    ArrayBytes(InputFile& file, bool is_base64, std::string what)
        : file_(file), is_base64_(is_base64), what_(std::move(what)) {}

    /// Reads `count` bytes into new memory, after checking that the file can hold them.
    std::shared_ptr<MemoryBytes> take(std::size_t count) {
        file_.require(count, what_);
        auto memory = std::make_shared<MemoryBytes>(count);
        if (is_base64_) {
            decode(memory->data(), memory->data() + count);
        } else {
            file_.read(memory->data(), count, what_);
        }
        return memory;
    }

    /// Passes over `count` bytes, and returns where they can be read. Raw bytes stay in the file until then.
    ColumnArray locate(std::string name, std::size_t count) {
        ColumnArray bytes{std::move(name), Scalar::u8};
        if (is_base64_) {
            bytes.source = take(count);
        } else {
            bytes.take_from(file_, count);
        }
        return bytes;
    }

    std::vector<std::size_t> take_numbers(std::size_t count, const VtkEncoding& encoding) {
        const std::size_t size = encoding.header_number_bytes;
        const std::shared_ptr<MemoryBytes> bytes = take(checked_product(count, size));
        std::vector<std::size_t> numbers(count);
        for (std::size_t i = 0; i < count; ++i) {
            std::byte* number = bytes->data() + (i * size);
            if (encoding.is_big_endian) std::reverse(number, number + size);
            std::memcpy(&numbers[i], number, size);
            if (numbers[i] >> 48 != 0) fail("has an impossible size in its header");
        }
        return numbers;
    }

    [[nodiscard]] const std::string& what() const { return what_; }
    [[noreturn]] void fail(const std::string& cause) const {
        throw Malformed(fmt::format("{} {}", what_, cause));
    }

private:
    static constexpr std::uint8_t padding = 64, space = 65, other = 255;
    static constexpr std::array<std::uint8_t, 256> digit_values() {
        constexpr std::string_view digits =
            "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/=";
        std::array<std::uint8_t, 256> values{};
        values.fill(other);
        for (std::size_t i = 0; i < digits.size(); ++i)
            values.at(static_cast<std::size_t>(digits[i])) = static_cast<std::uint8_t>(i);
        for (const char letter : std::string_view(" \t\r\n"))
            values.at(static_cast<std::size_t>(letter)) = space;
        return values;
    }

    void decode(std::byte* to, const std::byte* end) {
        static constexpr std::array<std::uint8_t, 256> values = digit_values();
        const auto value_of = [](char letter) -> unsigned {
            return values[static_cast<unsigned char>(letter)];
        };
        while (to != end) {
            const std::string_view text =
                file_.peek(std::min<std::size_t>(static_cast<std::size_t>(end - to) + 4, 1 << 16));
            if (text.empty()) throw CutShort(what_ + " ends before its header says");
            const char* at = text.begin();
            for (; bit_count_ == 0 && text.end() - at >= 4 && end - to >= 3;
                 at += 4, to += 3) {  // the usual case
                const std::array<unsigned, 4> four{value_of(at[0]), value_of(at[1]), value_of(at[2]),
                                                   value_of(at[3])};
                if ((four[0] | four[1] | four[2] | four[3]) >= padding) break;
                to[0] = static_cast<std::byte>((four[0] << 2) | (four[1] >> 4));
                to[1] = static_cast<std::byte>((four[1] << 4) | (four[2] >> 2));
                to[2] = static_cast<std::byte>((four[2] << 6) | four[3]);
            }
            if (at != text.end() && to != end) add_digit(value_of(*at++), to);
            file_.go_to(file_.offset() + static_cast<std::size_t>(at - text.begin()));
        }
    }

    void add_digit(unsigned value, std::byte*& to) {
        if (value == other) fail("has a character that is not base64, or ends before its header says");
        if (value == padding) bit_count_ = 0;
        if (value >= padding) return;
        bits_ = (bits_ << 6) | value;
        bit_count_ += 6;
        if (bit_count_ < 8) return;
        bit_count_ -= 8;
        *to++ = static_cast<std::byte>(bits_ >> bit_count_);
    }

    InputFile& file_;
    bool is_base64_;
    std::string what_;
    unsigned bits_ = 0;
    unsigned bit_count_ = 0;  ///< how many of the lowest `bits_` belong to the next byte
};

bool unpack_block(VtkEncoding::Compressor compressor, const std::byte* from, std::size_t packed,
                  std::byte* to, std::size_t size) {
    if (compressor == VtkEncoding::Compressor::lz4)
        return packed <= LZ4_MAX_INPUT_SIZE && size <= LZ4_MAX_INPUT_SIZE &&
               LZ4_decompress_safe(reinterpret_cast<const char*>(from), reinterpret_cast<char*>(to),
                                   static_cast<int>(packed),
                                   static_cast<int>(size)) == static_cast<int>(size);
    uLongf made = size;
    return uncompress(reinterpret_cast<Bytef*>(to), &made, reinterpret_cast<const Bytef*>(from), packed) ==
               Z_OK &&
           made == size;
}

/// The bytes of a compressed array. They are unpacked a few blocks at a time as they are read, so that the
/// array is never in memory beside the table that it fills.
class PackedBlocks final : public ByteSource {
public:
    struct Sizes {
        std::size_t whole;
        std::size_t block;
        std::vector<std::size_t> starts;  ///< of each compressed block, and then the end of the last
    };
    PackedBlocks(VtkEncoding::Compressor compressor, ColumnArray packed, Sizes sizes, std::string what)
        : compressor_(compressor),
          packed_(std::move(packed)),
          sizes_(std::move(sizes)),
          what_(std::move(what)) {}

    std::size_t read_some(std::size_t offset, void* destination, std::size_t count) override {
        if (offset >= sizes_.whole) return 0;
        if (offset < start_ || offset >= end_)
            unpack_from(std::min(offset / sizes_.block, sizes_.starts.size() - 2));
        count = std::min(count, end_ - offset);
        std::memcpy(destination, unpacked_.data() + (offset - start_), count);
        return count;
    }
    std::size_t size() override { return sizes_.whole; }

private:
    void unpack_from(std::size_t first) {
        const std::vector<std::size_t>& starts = sizes_.starts;
        const std::size_t last =
            std::min(first + 1 + ((std::size_t{2} << 20) / sizes_.block), starts.size() - 1);
        const auto start_of = [&](std::size_t block) {
            return block + 1 == starts.size() ? sizes_.whole : block * sizes_.block;
        };
        const std::size_t bytes = starts[last] - starts[first];
        window_.reserve(bytes);
        unpacked_.reserve(start_of(last) - start_of(first));
        if (packed_.source->read_fully(packed_.offset + starts[first], window_.data(), bytes) < bytes)
            throw CutShort(what_ + " ends before its header says");
        std::atomic<bool> is_damaged = false;
        detail::parallel_for(last - first, 4, [&](std::size_t begin, std::size_t end) {
            for (std::size_t i = first + begin; i < first + end; ++i) {
                if (!unpack_block(
                        compressor_, window_.data() + (starts[i] - starts[first]), starts[i + 1] - starts[i],
                        unpacked_.data() + (start_of(i) - start_of(first)), start_of(i + 1) - start_of(i)))
                    is_damaged = true;
            }
        });
        if (is_damaged) throw Malformed(what_ + " has damaged compressed data");
        start_ = start_of(first);
        end_ = start_of(last);
    }

    VtkEncoding::Compressor compressor_;
    ColumnArray packed_;
    Sizes sizes_;
    std::string what_;
    GrowingBytes window_;
    GrowingBytes unpacked_;
    std::size_t start_ = 0;  // of the bytes that `unpacked_` holds
    std::size_t end_ = 0;
};

/// Reads a compressed array. Its header has the number of blocks, their size, the size of the last one if
/// that is smaller, and then each block's compressed size.
template <class CheckSize>
std::shared_ptr<ByteSource> read_blocks(ArrayBytes& bytes, const std::string& name,
                                        const VtkEncoding& encoding, const CheckSize& check_size) {
    const std::vector<std::size_t> header = bytes.take_numbers(3, encoding);
    const std::size_t blocks = header[0];
    const std::size_t block_size = header[1];
    const std::size_t last_size = header[2] == 0 ? block_size : header[2];
    const std::size_t size = blocks == 0 ? 0 : checked_product(blocks - 1, block_size) + last_size;
    check_size(size);
    std::vector<std::size_t> starts = bytes.take_numbers(blocks, encoding);
    starts.insert(starts.begin(), 0);
    std::partial_sum(starts.begin(), starts.end(), starts.begin());
    if (!std::ranges::is_sorted(starts) || (block_size == 0 && size > 0) ||
        size / max_deflate_ratio > starts.back())
        bytes.fail(fmt::format("claims {} bytes, which its compressed data cannot hold", size));

    ColumnArray packed = bytes.locate(name, starts.back());
    return std::make_shared<PackedBlocks>(encoding.compressor, std::move(packed),
                                          PackedBlocks::Sizes{size, block_size, std::move(starts)},
                                          bytes.what());
}

}  // namespace

void read_vtk_binary(InputFile& file, bool is_base64, const VtkEncoding& encoding,
                     std::optional<std::size_t> rows, ColumnArray& array) {
    ArrayBytes bytes(file, is_base64,
                     array.name.empty() ? "the array of points" : fmt::format("'{}'", excerpt(array.name)));
    const auto check_size = [&](std::size_t size) {
        if (rows && size != checked_product(*rows, array.row_bytes()))
            bytes.fail(fmt::format("has {} bytes, and {} rows of it need {}", size, *rows,
                                   *rows * array.row_bytes()));
    };
    array.is_big_endian = encoding.is_big_endian;
    if (encoding.compressor != VtkEncoding::Compressor::none) {
        array.source = read_blocks(bytes, array.name, encoding, check_size);
        return;
    }
    const std::size_t size = bytes.take_numbers(1, encoding).front();
    check_size(size);
    if (rows && !is_base64) {
        array.take_from(file, *rows);
    } else {
        array.source = bytes.take(size);
    }
}

}  // namespace mote
