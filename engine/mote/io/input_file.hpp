#pragma once

// Buffered reading of a file, with the bounds checks that all the file readers share.

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include <mote/io/byte_source.hpp>

namespace mote {

/// A callback that receives the fraction of the file read so far, every few megabytes. It can cancel the read
/// by throwing.
using Progress = std::function<void(double)>;

/// A buffered reader of a ByteSource, which it reads as bytes, as words or as lines.
class InputFile {
public:
    static constexpr std::size_t longest_line = 1 << 20;

    /// A place to come back to: an offset, and the number of lines before it.
    struct Place {
        std::size_t offset = 0;
        std::size_t line = 0;
    };

    InputFile(const std::filesystem::path& path, Progress progress);
    InputFile(std::shared_ptr<ByteSource> source, Progress progress);

    [[nodiscard]] const std::shared_ptr<ByteSource>& source() const { return source_; }
    [[nodiscard]] const Progress& progress() const { return progress_; }
    [[nodiscard]] std::size_t size() const { return source_->size(); }
    [[nodiscard]] std::size_t offset() const { return fetched_ - (buffer_.size() - at_); }
    [[nodiscard]] std::size_t remaining() const { return size() - std::min(size(), offset()); }
    /// Returns a number of bytes that the rest cannot exceed. Unless the file is compressed, it is exact.
    [[nodiscard]] std::size_t remaining_limit() const;
    [[nodiscard]] bool is_at_end() { return peek(1).empty(); }

    /// Returns the next `bytes` bytes without consuming them, or fewer at the end of the file.
    std::string_view peek(std::size_t bytes);
    /// `read`, `skip` and `require` throw CutShort if fewer than `bytes` bytes remain. The message names
    /// `what` as the thing that needed them. In a compressed file, `require` checks only the limit.
    void read(void* destination, std::size_t bytes, std::string_view what);
    void skip(std::size_t bytes, std::string_view what);
    void require(std::size_t bytes, std::string_view what) const;

    /// Reads the next line, or returns `nullopt` at the end of the file. A line ends at an LF, a CRLF or a
    /// lone CR. The view is valid until the next call.
    std::optional<std::string_view> line();
    /// Whether the last line that was read had a line end.
    [[nodiscard]] bool line_was_ended() const { return line_was_ended_; }
    /// Reads the next run of characters other than white space, from lines of any length. It is empty at the
    /// end of the file.
    std::string_view word();
    /// Returns the number of line ends that were passed. After `line`, that is the number of that line.
    [[nodiscard]] std::size_t line_number() const { return line_number_; }

    [[nodiscard]] Place place() const { return {offset(), line_number_}; }
    void go_to(Place place);
    void go_to(std::size_t new_offset) { go_to({new_offset, line_number_}); }
    void rewind() { go_to(Place{}); }

private:
    std::size_t fetch(char* destination, std::size_t bytes);
    bool refill();
    [[noreturn]] void fail_for_lack_of(std::size_t bytes, std::size_t from, std::string_view what) const;

    std::shared_ptr<ByteSource> source_;
    Progress progress_;
    std::size_t fetched_ = 0;  ///< the offset in the file up to which bytes have been fetched
    std::string buffer_;
    std::size_t at_ = 0;                 ///< the read position in `buffer_`
    std::size_t refill_size_ = 1 << 14;  ///< it grows, so that reading one small frame fetches little else
    /// The position of the next LF in `buffer_`, valid if it is beyond `at_`. It is cached so that a file
    /// with no LF is not searched again for every line.
    std::size_t next_lf_ = 0;
    std::size_t line_number_ = 0;
    bool line_was_ended_ = true;
};

/// Shortens text from a file and replaces its control characters, so that it can be quoted in a message.
std::string excerpt(std::string_view text);

/// Returns the product of sizes that a file gave, or throws Malformed if it overflows.
std::size_t checked_product(std::size_t a, std::size_t b);

}  // namespace mote
