// Reads NumPy's .npz, which is a zip archive with an .npy file for each array, through libzip.
#include <fmt/core.h>
#include <zip.h>

#include <algorithm>

#include <mote/io/formats/npy.hpp>
#include <mote/io/formats/readers.hpp>
#include <mote/io/npy_header.hpp>

namespace mote {
namespace {

using ZipArchive = std::shared_ptr<zip_t>;

ZipArchive open_archive(const std::filesystem::path& path) {
    int code = 0;
    if (zip_t* archive = zip_open(path.c_str(), ZIP_RDONLY, &code)) return {archive, zip_discard};
    constexpr int truncated = 35;  // ZIP_ER_TRUNCATED_ZIP, which older versions of libzip lack
    if (code == truncated || code == ZIP_ER_NOZIP)
        throw CutShort(fmt::format("it is a zip archive that ends at byte {}, before its directory",
                                   FileBytes(path).size()));
    zip_error_t error;
    zip_error_init_with_code(&error, code);
    const std::string cause = zip_error_strerror(&error);
    zip_error_fini(&error);
    throw Malformed("its zip directory cannot be read: " + cause);
}

/// The unpacked bytes of one file in an archive.
class ZipMemberBytes final : public ByteSource {
public:
    ZipMemberBytes(ZipArchive archive, const std::string& name, std::size_t archive_size)
        : archive_(std::move(archive)) {
        if (zip_stat(archive_.get(), name.c_str(), 0, &about_) != 0)
            throw Malformed(zip_strerror(archive_.get()));
        if (about_.comp_size > archive_size ||
            about_.size / (is_compressed() ? max_deflate_ratio : 1) > about_.comp_size)
            throw Malformed(
                fmt::format("the directory gives it {} bytes, which the archive cannot hold", about_.size));
    }

    std::size_t read_some(std::size_t offset, void* destination, std::size_t count) override {
        if (offset >= about_.size) return 0;
        if (!member_ || offset < position_) {
            member_.reset(zip_fopen_index(archive_.get(), about_.index, 0));
            if (!member_) throw Malformed(zip_strerror(archive_.get()));
            position_ = 0;
        }
        if (offset > position_ && !is_compressed()) {
            if (zip_fseek(member_.get(), static_cast<zip_int64_t>(offset), SEEK_SET) != 0) fail();
            position_ = offset;
        }
        for (std::vector<std::byte> discarded(std::min<std::size_t>(offset - position_, 1 << 18));
             position_ < offset;)
            unpack(discarded.data(), std::min(discarded.size(), offset - position_));
        const std::size_t got = unpack(destination, std::min<std::size_t>(count, about_.size - offset));
        // libzip compares the checksum when it is asked for a byte past the end.
        if (std::byte extra{}; position_ == about_.size && zip_fread(member_.get(), &extra, 1) != 0) fail();
        return got;
    }
    std::size_t size() override { return about_.size; }
    [[nodiscard]] bool is_compressed() const override { return about_.comp_method != ZIP_CM_STORE; }

private:
    [[noreturn]] void fail() const {
        throw Malformed(fmt::format("'{}' is damaged near its byte {}: {}", excerpt(about_.name), position_,
                                    zip_file_strerror(member_.get())));
    }
    std::size_t unpack(void* destination, std::size_t count) {
        const zip_int64_t got = zip_fread(member_.get(), destination, count);
        if (got <= 0) fail();
        position_ += static_cast<std::size_t>(got);
        return static_cast<std::size_t>(got);
    }

    ZipArchive archive_;
    zip_stat_t about_{};
    std::unique_ptr<zip_file_t, int (*)(zip_file_t*)> member_{nullptr, zip_fclose};
    std::size_t position_ = 0;
};

InputFile open_member(const std::filesystem::path& path, ZipArchive archive, const std::string& name,
                      const Progress& progress) {
    return {std::make_shared<ZipMemberBytes>(std::move(archive), name, FileBytes(path).size()), progress};
}

/// Returns the names of the .npy files in an archive, or throws Malformed with what the archive is instead.
std::vector<std::string> npy_members(zip_t* archive) {
    std::vector<std::string> names;
    for (zip_int64_t i = 0; i < zip_get_num_entries(archive, 0); ++i) {
        const char* found = zip_get_name(archive, static_cast<zip_uint64_t>(i), 0);
        const std::string name = found != nullptr ? found : "";
        if (name.ends_with("data.pkl"))
            throw Malformed(
                "it is PyTorch's .pt, which mote does not read, since unpickling can run code; save its "
                "tensors with safetensors or numpy.savez");
        if (name.starts_with("xl/") || name == "content.xml")
            throw Malformed("it is a spreadsheet, which mote does not read; save it as CSV");
        if (name.ends_with(".npy") && !name.starts_with("__MACOSX/")) names.push_back(name);
    }
    if (names.empty()) throw Malformed("it is a zip archive with no .npy file in it; unpack it with unzip");
    return names;
}

}  // namespace

bool is_zip(InputFile& file) {
    return file.peek(4) == "PK\3\4" || file.peek(4) == "PK\5\6";
}

std::shared_ptr<Trajectory> open_npz(const DataFile& file, const ReadOptions& options) {
    file.require_uncompressed("a zip archive");
    const ZipArchive archive = open_archive(file.path());
    std::vector<StoredArray> arrays;
    std::vector<std::string> remarks;
    for (const std::string& member : npy_members(archive.get())) {
        const std::string name = member.substr(0, member.size() - 4);
        try {
            InputFile input = open_member(file.path(), archive, member, {});
            if (!is_npy(input)) throw Malformed("it is not an .npy file");
            const DenseArray array = read_npy_description(input, remarks);
            if (array.size_bytes() != input.remaining())
                throw Malformed(fmt::format("its shape needs {} bytes, and it has {}", array.size_bytes(),
                                            input.remaining()));
            arrays.push_back({name, array.shape, array.item.layout,
                              [array, member, path = file.path(), start = input.offset()](
                                  std::optional<ArraySlice> slice, const Progress& progress) {
                                  InputFile data = open_member(path, open_archive(path), member, progress);
                                  data.go_to(start);
                                  return array.read(data, slice);
                              }});
        } catch (const NotNumbers& fault) {
            remarks.push_back(fmt::format("the array '{}' was left out: {}", excerpt(name), fault.what()));
        } catch (const Malformed& fault) {
            throw Malformed(fmt::format("in the array '{}', {}", excerpt(name), fault.what()));
        }
    }
    return array_trajectory(file, "npz", std::move(arrays), options, remarks);
}

}  // namespace mote
