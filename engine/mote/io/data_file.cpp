#include <fmt/core.h>

#include <mote/core/detail/names.hpp>
#include <mote/io/data_file.hpp>

namespace mote {
namespace {

/// Splits a file's name into what `stem_of` and `extension_of` return.
std::pair<std::string, std::string> split_name(const std::filesystem::path& path) {
    const std::filesystem::path name =
        detail::same_name(path.extension().string(), ".gz") ? path.stem() : path.filename();
    std::string extension = name.extension();
    const bool is_number = extension.find_first_not_of(".0123456789") == std::string::npos;
    if (is_number) return {name, ""};
    for (char& letter : extension)
        letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
    return {name.stem(), extension.substr(1)};
}

}  // namespace

DataFile::DataFile(std::filesystem::path path, bool may_be_raw) : path_(std::move(path)) {
    if (InputFile(path_, {}).peek(2) == "\x1f\x8b" &&
        (!may_be_raw || detail::same_name(path_.extension().string(), ".gz")))
        checkpoints_ = make_gzip_checkpoints();
}

InputFile DataFile::open(const Progress& progress) const {
    const auto bytes = std::make_shared<FileBytes>(path_);
    return {is_gzip() ? unpack_gzip(bytes, checkpoints_) : bytes, progress};
}

void DataFile::require_uncompressed(std::string_view format) const {
    if (is_gzip())
        throw Malformed(fmt::format("{} cannot be read through gzip; unpack it with gunzip", format));
}

std::string extension_of(const std::filesystem::path& path) {
    return split_name(path).second;
}

std::string stem_of(const std::filesystem::path& path) {
    return split_name(path).first;
}

std::string stamp_of(const std::filesystem::path& path) {
    std::error_code gone;
    return fmt::format(
        "{}/{}/{}", path.string(), std::filesystem::file_size(path, gone),
        static_cast<std::int64_t>(std::filesystem::last_write_time(path, gone).time_since_epoch().count()));
}

}  // namespace mote
