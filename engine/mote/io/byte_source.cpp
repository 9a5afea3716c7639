#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstring>

#include <mote/io/byte_source.hpp>

namespace mote {

double ByteSource::share_up_to(std::size_t offset) {
    return offset >= size() ? 1 : static_cast<double>(offset) / static_cast<double>(size());
}

// The size comes from the descriptor, because another file may take the name at any moment. O_NONBLOCK keeps
// `open` from blocking on a FIFO.
FileBytes::FileBytes(const std::filesystem::path& path)
    : descriptor_(open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK)) {
    if (descriptor_ < 0) throw Malformed(std::strerror(errno));
    struct stat status{};
    if (fstat(descriptor_, &status) != 0 || !S_ISREG(status.st_mode)) {
        close(descriptor_);
        throw Malformed(S_ISDIR(status.st_mode) ? std::strerror(EISDIR) : "it is not a regular file");
    }
    size_ = static_cast<std::size_t>(status.st_size);
}

FileBytes::~FileBytes() {
    close(descriptor_);
}

std::size_t FileBytes::read_some(std::size_t offset, void* destination, std::size_t count) {
    if (offset >= size_ || count == 0) return 0;
    ssize_t got = 0;
    do {
        got = pread(descriptor_, destination, std::min(count, size_ - offset), static_cast<off_t>(offset));
    } while (got < 0 && errno == EINTR);
    if (got <= 0)
        throw Malformed(fmt::format("reading failed after byte {}: {}", offset,
                                    got == 0 ? "it has shrunk meanwhile" : std::strerror(errno)));
    return static_cast<std::size_t>(got);
}

}  // namespace mote
