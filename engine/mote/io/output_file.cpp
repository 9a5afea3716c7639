#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>
#include <utility>

#include <mote/core/error.hpp>
#include <mote/io/output_file.hpp>

namespace mote {

OutputFile::OutputFile(std::filesystem::path path, Manner manner)
    : path_(std::move(path)),
      partial_(fmt::format("{}.{}{}", path_.string(), getpid(), unfinished)),
      manner_(manner) {
    if (std::error_code unknown;
        std::filesystem::exists(path_, unknown) && !std::filesystem::is_regular_file(path_, unknown))
        throw InputError(fmt::format("write '{}'", path_.string()), "it exists, and is not a regular file");
    const int descriptor = open(partial_.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC | O_NOFOLLOW,
                                manner == Manner::lasting ? 0666 : 0600);
    if (descriptor >= 0) file_ = fdopen(descriptor, "wb");
    if (file_ == nullptr) fail();
}

OutputFile::~OutputFile() {
    if (file_ != nullptr) std::fclose(file_);
    std::remove(partial_.c_str());
}

void OutputFile::fail() const {
    const int code = errno;
    const std::string action = fmt::format("write '{}'", path_.string());
    if (code == ENOSPC || code == EDQUOT || code == EFBIG || code == EIO)
        throw Error(action, std::strerror(code));
    throw InputError(action, std::strerror(code));
}

void OutputFile::write(const void* bytes, std::size_t count) {
    if (count != 0 && std::fwrite(bytes, 1, count, file_) != count) fail();
}

void OutputFile::commit() {
    if (std::fflush(file_) != 0 || (manner_ == Manner::lasting && fsync(fileno(file_)) != 0) ||
        std::fclose(std::exchange(file_, nullptr)) != 0 ||
        std::rename(partial_.c_str(), path_.c_str()) != 0) {
        fail();
    }
    if (manner_ != Manner::lasting) return;
    // So that after a power cut, renames have happened in their order.
    if (const int folder = open((path_.parent_path() / ".").c_str(), O_RDONLY | O_CLOEXEC); folder >= 0) {
        fsync(folder);
        close(folder);
    }
}

}  // namespace mote
