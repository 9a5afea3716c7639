#pragma once

#include <fcntl.h>
#include <sys/stat.h>

#include <cerrno>
#include <cstring>

#include <mote/core/error.hpp>
#include <mote/watch/descriptor.hpp>

namespace mote::watching {

/// A private file that grows by whole pieces. It is created by the first of them.
class AppendedFile {
public:
    explicit AppendedFile(std::filesystem::path path) : path_(std::move(path)) {}

    /// Appends all of `bytes`, or else none of them, and throws.
    void append(std::string_view bytes) {
        if (!file_)
            file_ =
                Descriptor(open(path_.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, S_IRUSR | S_IWUSR));
        for (std::size_t done = 0; done < bytes.size();) {
            const ssize_t written = file_ ? pwrite(file_.number(), &bytes[done], bytes.size() - done,
                                                   static_cast<off_t>(size_ + done))
                                          : -1;
            if (written <= 0) {
                const int code = errno;
                shrink_to(size_);
                throw Error("write '" + path_.string() + '\'', std::strerror(code));
            }
            done += static_cast<std::size_t>(written);
        }
        size_ += bytes.size();
    }

    void shrink_to(std::size_t size) {
        if (file_ && ftruncate(file_.number(), static_cast<off_t>(size)) == 0) size_ = size;
    }

    void remove() {
        if (file_) unlink(path_.c_str());
        file_ = {};
        size_ = 0;
    }

    [[nodiscard]] std::size_t size() const { return size_; }

private:
    std::filesystem::path path_;
    Descriptor file_;
    std::size_t size_ = 0;
};

}  // namespace mote::watching
