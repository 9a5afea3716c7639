#include <fmt/ranges.h>

#include <algorithm>

#include <mote/core/detail/host_memory.hpp>
#include <mote/io/formats/npy.hpp>
#include <mote/io/formats/readers.hpp>
#include <mote/io/manifest.hpp>
#include <mote/io/npy_header.hpp>

namespace mote {
namespace {

std::string shape_of(const DenseArray& array) {
    return fmt::format("its shape ({})", fmt::join(array.shape, ", "));
}

/// Gives 16-bit fields the type bf16 where the manifest of a recording in the same folder says so.
void apply_manifest(const std::filesystem::path& path, Layout& item) try {
    const std::filesystem::path folder = path.parent_path() / ".";
    if (std::ranges::count(item.fields, Scalar::u16, &Field::type) == 0 || !Manifest::is_in(folder)) return;
    for (const auto& [number, step] : Manifest::read(folder).steps) {
        const auto listed = std::ranges::find(step.files, path.filename().string(), &Manifest::File::name);
        for (std::size_t i = 0;
             listed != step.files.end() && i < std::min(item.fields.size(), listed->types.size()); ++i) {
            if (listed->types[i] == Scalar::bf16 && item.fields[i].type == Scalar::u16)
                item.fields[i].type = Scalar::bf16;
        }
    }
} catch (const InputError&) {  // NOLINT(bugprone-empty-catch): other programs write a manifest.json too
}

/// A file to which numpy.save has appended one array after another. Each array is a frame.
class AppendedArrays final : public Trajectory {
public:
    AppendedArrays(const DataFile& file, const ReadOptions& options)
        : Trajectory(file, "npy"), is_transposed_(options.is_transposed) {
        index_.may_grow = index_.is_of_arrays = true;
        InputFile input = file.open(options.progress);
        try {
            while (!input.is_at_end()) {
                const std::size_t start = input.offset();
                if (!npy_magic.starts_with(input.peek(npy_magic.size())))
                    throw Malformed(
                        fmt::format("byte {}: what follows its last array is not another", start));
                std::vector<std::string> remarks;
                const DenseArray array = read_npy_description(input, remarks);
                input.skip(array.size_bytes(), shape_of(array));
                add_frame({.end = input.offset()});
            }
        } catch (const CutShort& fault) {
            index_.remarks.push_back(
                fmt::format("its last frame is cut short, and was left out: {}", fault.what()));
        }
        if (options.time_axis)
            index_.remarks.emplace_back("--time-axis was not used, since each of its arrays is a frame");
    }

private:
    [[nodiscard]] Table read_frame(std::size_t frame, std::size_t /*buffer*/,
                                   const ReadOptions& options) const override {
        InputFile input = file_.open(options.progress);
        input.go_to(frame == 0 ? 0 : index_.frames[frame - 1].end);
        std::vector<std::string> remarks;
        const DenseArray array = read_npy_description(input, remarks);
        Table table = array.read(input, {});
        table.remarks = remarks;
        ReadOptions own = options;
        own.is_transposed = is_transposed_;
        return shaped(std::move(table), array.shape, own);
    }

    bool is_transposed_;
};

}  // namespace

DenseArray read_npy_description(InputFile& file, std::vector<std::string>& remarks) {
    const NpyHeader header = read_npy_header(file);
    DenseArray array{header.item, header.shape, header.fortran_order};
    if (header.item.layout.fields.empty()) {
        if (!header.may_be_bf16)
            throw NotNumbers("it holds no numbers, only text or raw bytes; for words, save a CSV file");
        const bool has_vectors =
            header.shape.size() == 2 && header.shape[1] >= 2 && header.shape[1] <= 4 && !header.fortran_order;
        std::vector<std::size_t> stored = header.shape;
        if (header.fortran_order) std::ranges::reverse(stored);
        const std::string grid = stored.size() > 1 ? fmt::format(" --shape {}", fmt::join(stored, "x")) : "";
        throw NotNumbers(
            fmt::format("its type is V2, which is how ml_dtypes saves bf16; to read an .npy file as bf16, "
                        "add --layout bf16{} --offset {}{}",
                        has_vectors ? fmt::format("x{}", header.shape[1]) : grid, file.offset(),
                        header.fortran_order && stored.size() > 1 ? " --transpose" : ""));
    }
    file.require(array.size_bytes(), shape_of(array));
    if (!header.left_out.empty())
        remarks.push_back(fmt::format("fields that are not numbers were left out: {}",
                                      excerpt(fmt::to_string(fmt::join(header.left_out, ", ")))));
    return array;
}

bool is_npy(InputFile& file) {
    return file.peek(npy_magic.size()) == npy_magic;
}

std::shared_ptr<Trajectory> open_npy(const DataFile& file, const ReadOptions& options) {
    InputFile input = file.open(options.progress);
    std::vector<std::string> remarks;
    DenseArray array = read_npy_description(input, remarks);
    const std::size_t start = input.offset();
    // Refuse what cannot fit before unpacking it.
    if (file.is_gzip() && !options.time_axis) detail::require_host_room(array.size_bytes(), {});
    input.skip(array.size_bytes(), shape_of(array));
    if (const std::string_view next = input.peek(npy_magic.size()); !next.empty()) {
        if (npy_magic.starts_with(next)) return std::make_shared<AppendedArrays>(file, options);
        throw Malformed(fmt::format("{} needs {} bytes of data from byte {}, and the file has {}",
                                    shape_of(array), array.size_bytes(), start, input.size() - start));
    }
    if (!options.is_listed_in_manifest) apply_manifest(file.path(), array.item.layout);
    return array_trajectory(file, "npy", {array.stored_at("", file, start)}, options, remarks);
}

}  // namespace mote
