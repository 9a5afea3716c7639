#pragma once

#include <cstdio>
#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>

namespace mote {

/// What is wrong with a file. Whoever opened it turns this into an InputError with its name.
using Malformed = std::invalid_argument;

/// Told the share that has been read, every few megabytes. It cancels by throwing.
using Progress = std::function<void(double)>;

/// A regular file, read from start to end as bytes or as lines.
class InputFile {
public:
    static constexpr std::size_t longest_line = 1 << 20;

    InputFile(const std::filesystem::path& path, Progress progress);

    [[nodiscard]] std::size_t size() const { return size_; }
    [[nodiscard]] std::size_t offset() const { return fetched_ - (buffer_.size() - at_); }
    [[nodiscard]] std::size_t remaining() const { return size_ - offset(); }

    /// The coming bytes, up to `longest_line` of them, without moving on.
    std::string_view peek(std::size_t bytes);
    /// These throw, naming `what`, if the file ends first.
    void read(void* destination, std::size_t bytes, std::string_view what);
    void skip(std::size_t bytes, std::string_view what);
    void require(std::size_t bytes, std::string_view what) const;

    /// Up to an LF, a CRLF or a lone CR; valid until the next call.
    std::optional<std::string_view> line();
    /// Of the last line, counted from 1.
    [[nodiscard]] std::size_t line_number() const { return line_number_; }
    void rewind();
    void go_to(std::size_t new_offset);

private:
    void fetch(char* destination, std::size_t bytes);
    void refill();

    std::unique_ptr<std::FILE, int (*)(std::FILE*)> file_;
    Progress progress_;
    std::size_t size_ = 0;
    std::size_t fetched_ = 0;
    std::string buffer_;
    std::size_t at_ = 0;
    std::size_t next_lf_ = 0;  ///< in the buffer, if beyond `at_`; remembered for files that have none
    std::size_t line_number_ = 0;
};

/// A piece of a file for a message: short, and without control characters.
std::string excerpt(std::string_view text);

}  // namespace mote
