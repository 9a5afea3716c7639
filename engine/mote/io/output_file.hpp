#pragma once

#include <cstdint>
#include <cstdio>
#include <filesystem>
#include <string_view>

namespace mote {

/// A file that appears whole or not at all: it is written under another name, and renamed once it is on the
/// disk.
class OutputFile {
public:
    enum class Manner : std::uint8_t {
        lasting,            ///< it survives a power cut
        private_and_quick,  ///< only its owner may read it, and it survives only the death of the process
    };

    explicit OutputFile(std::filesystem::path path, Manner manner = Manner::lasting);
    OutputFile(const OutputFile&) = delete;
    OutputFile& operator=(const OutputFile&) = delete;
    ~OutputFile();

    void write(const void* bytes, std::size_t count);
    void write(std::string_view text) { write(text.data(), text.size()); }
    void commit();

    /// Ends the names of files that are still being written, or whose writer was killed.
    static constexpr std::string_view unfinished = ".mote-partial";

private:
    [[noreturn]] void fail() const;

    std::filesystem::path path_;
    std::filesystem::path partial_;
    Manner manner_;
    std::FILE* file_ = nullptr;
};

}  // namespace mote
