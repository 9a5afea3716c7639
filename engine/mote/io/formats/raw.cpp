#include <fmt/core.h>

#include <mote/io/formats/arrays.hpp>
#include <mote/io/formats/readers.hpp>

namespace mote {
namespace {

Table read_raw(InputFile& file, const ReadOptions& options) {
    const ParsedLayout parsed = parse_layout(options.layout.value_or(""));
    const std::size_t stride = parsed.layout.stride;
    Table table{.layout = parsed.layout, .shape = options.shape};
    file.skip(options.offset, "--offset");

    if (options.shape.empty()) {
        if (options.pitch != 0) throw Malformed("--pitch needs --shape");
        if (const std::size_t spare = file.remaining() % stride; spare != 0) {
            throw Malformed(fmt::format(
                "its {} bytes are no whole number of {}-byte elements: {} are left over from byte {}",
                file.remaining(), stride, spare, file.size() - spare));
        }
        table.count = file.remaining() / stride;
    } else {
        table.count = 1;
        for (const std::size_t axis : options.shape) {
            if (__builtin_mul_overflow(table.count, axis, &table.count) || table.count > file.size())
                throw Malformed(fmt::format("--shape has more elements than the file's {} bytes could hold",
                                            file.size()));
        }
    }

    const std::size_t width = options.pitch == 0 ? table.count : options.shape.back();
    const std::size_t rows = width == 0 ? 0 : table.count / width;
    const std::size_t pitch = options.pitch == 0 ? width * stride : options.pitch;
    if (pitch < width * stride)
        throw Malformed(fmt::format("a row takes {} bytes, which is more than --pitch", width * stride));
    // The last row's padding may be missing.
    const bool fits = rows == 0 || (file.remaining() / pitch == rows && file.remaining() % pitch == 0) ||
                      (file.remaining() / pitch == rows - 1 && file.remaining() % pitch == width * stride);
    if (!fits) {
        throw Malformed(fmt::format("--shape needs {} rows of {} bytes from byte {}, and the file has {}",
                                    rows, pitch, file.offset(), file.remaining()));
    }

    table.bytes.reserve(table.count * stride);
    for (std::size_t row = 0; row < rows; ++row) {
        if (row > 0) file.skip(pitch - (width * stride), "a row's padding");
        file.read(table.bytes.data() + (row * width * stride), width * stride, "a row");
    }
    swap_byte_order(table, parsed.big_endian);
    return table;
}

}  // namespace

std::shared_ptr<Trajectory> open_raw(const DataFile& file, const ReadOptions& options) {
    if (!options.time_axis && !options.is_transposed) {
        ReadOptions kept = options;
        kept.progress = {};
        return one_table(file, "raw", [kept](InputFile& input) { return read_raw(input, kept); });
    }
    if (options.shape.empty() || options.pitch != 0)
        throw Malformed("in a raw file, --time-axis and --transpose need --shape, and cannot have --pitch");
    const DenseArray array{parse_layout(options.layout.value_or("")), options.shape};
    InputFile input = file.open(options.progress);
    input.skip(options.offset, "--offset");
    if (array.size_bytes() != input.remaining())
        throw Malformed(fmt::format("--shape needs {} bytes from byte {}, and the file has {}",
                                    array.size_bytes(), options.offset, input.remaining()));
    return array_trajectory(file, "raw", {array.stored_at("", file, options.offset)}, options);
}

}  // namespace mote
