#pragma once

#include <mote/io/gzip.hpp>
#include <mote/io/input_file.hpp>

namespace mote {

/// A file that is opened anew for each read, so that any thread can read it and no descriptor stays open. If
/// it is compressed with gzip, it reads as its contents.
class DataFile {
public:
    /// With `may_be_raw`, the file counts as compressed only if its name ends in .gz too, since raw data can
    /// begin with any bytes.
    explicit DataFile(std::filesystem::path path, bool may_be_raw = false);

    [[nodiscard]] InputFile open(const Progress& progress = {}) const;
    [[nodiscard]] const std::filesystem::path& path() const { return path_; }
    [[nodiscard]] bool is_gzip() const { return checkpoints_ != nullptr; }
    /// Throws Malformed if the file is compressed. It is for formats whose readers jump about.
    void require_uncompressed(std::string_view format) const;

private:
    std::filesystem::path path_;
    std::shared_ptr<GzipCheckpoints> checkpoints_;
};

/// Returns the extension in lower case, without its dot and without a final .gz. Digits alone, as in
/// "dump.100", are no extension.
std::string extension_of(const std::filesystem::path& path);
/// Returns the file's name without that extension.
std::string stem_of(const std::filesystem::path& path);

/// Returns a text that changes whenever the file is written or replaced.
std::string stamp_of(const std::filesystem::path& path);

}  // namespace mote
