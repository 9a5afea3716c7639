#pragma once

// The places that a reader's bytes can come from, and the errors that all readers share.

#include <filesystem>
#include <stdexcept>

namespace mote {

/// The exception that says what is wrong with a file. The code that opened the file catches it, and throws an
/// InputError that includes the file's name.
using Malformed = std::invalid_argument;

/// Says that a file ends too early, as it does while it is being written.
struct CutShort : Malformed {
    using Malformed::Malformed;
};

/// Bytes that can be read from any offset: those of a file, of memory, or of a compressed stream.
class ByteSource {
public:
    ByteSource() = default;
    ByteSource(const ByteSource&) = delete;
    ByteSource& operator=(const ByteSource&) = delete;
    virtual ~ByteSource() = default;

    /// Copies up to `count` bytes from `offset`, and returns how many. It returns 0 only at the end.
    virtual std::size_t read_some(std::size_t offset, void* destination, std::size_t count) = 0;
    /// Does the same, but returns fewer than `count` only at the end.
    std::size_t read_fully(std::size_t offset, void* destination, std::size_t count) {
        std::size_t done = 0;
        for (std::size_t got = 1; done < count && got > 0; done += got)
            got = read_some(offset + done, static_cast<std::byte*>(destination) + done, count - done);
        return done;
    }
    /// Returns the number of bytes. A compressed stream may have to be unpacked to find it.
    virtual std::size_t size() = 0;
    /// Returns a number that the size cannot exceed, without any work.
    virtual std::size_t size_limit() { return size(); }
    /// Returns how far `offset`, which was just read, is through the whole, from 0 to 1.
    virtual double share_up_to(std::size_t offset);
    /// Whether going back costs as much as reading.
    [[nodiscard]] virtual bool is_compressed() const { return false; }
};

/// The bytes that a regular file had when it was opened.
class FileBytes final : public ByteSource {
public:
    explicit FileBytes(const std::filesystem::path& path);
    ~FileBytes() override;

    std::size_t read_some(std::size_t offset, void* destination, std::size_t count) override;
    std::size_t size() override { return size_; }

private:
    int descriptor_;
    std::size_t size_ = 0;
};

}  // namespace mote
