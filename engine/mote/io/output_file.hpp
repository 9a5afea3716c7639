#pragma once

#include <cstdint>
#include <cstdio>
#include <filesystem>
#include <string>
#include <string_view>

namespace mote {

/// Writes a file atomically, so that it appears whole or not at all. The data goes to a temporary file, which
/// `commit` renames once it is complete. Without a `commit`, the destructor removes the temporary file.
class OutputFile {
public:
    enum class Durability : std::uint8_t {
        /// The file is synced to the disk, so it survives a power cut. A symbolic link at the path is
        /// followed, and a file that is replaced keeps its permissions.
        durable,
        /// Only the file's owner may read it. It is not synced, so it survives the death of the process but
        /// not a power cut.
        private_unsynced,
    };

    explicit OutputFile(std::filesystem::path path, Durability durability = Durability::durable);
    OutputFile(const OutputFile&) = delete;
    OutputFile& operator=(const OutputFile&) = delete;
    ~OutputFile();

    void write(const void* bytes, std::size_t count);
    void write(std::string_view text) { write(text.data(), text.size()); }
    /// Returns the path of the temporary file. Another program may write to that path, in place of `write`.
    [[nodiscard]] const std::filesystem::path& partial_path() const { return partial_; }
    /// Flushes and closes the temporary file, and renames it to the final path.
    void commit();

    /// Removes a temporary file whose writer was killed. A file that is still being written is left alone.
    static void remove_if_abandoned(const std::filesystem::path& path);

    /// The suffix of temporary files: those that are still being written, or whose writer was killed.
    static constexpr std::string_view unfinished = ".mote-partial";

private:
    [[noreturn]] void fail(int code) const;
    void open_partial();

    std::filesystem::path path_;
    std::filesystem::path destination_;  // the path, with symbolic links followed
    std::filesystem::path partial_;
    Durability durability_;
    std::FILE* file_ = nullptr;
};

/// Returns the first path that does not exist among STEM + ENDING, STEM-2 + ENDING and so on.
std::filesystem::path unused_path(const std::string& stem, const std::string& ending);

/// Moves a file descriptor to a number above those of the standard streams, and returns it, or -1 on failure.
/// In a program that has closed its standard error, a new file would otherwise get descriptor 2, and the
/// program's messages would be written into it.
int above_standard_streams(int descriptor);

}  // namespace mote
