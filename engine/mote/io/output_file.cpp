#include <fcntl.h>
#include <fmt/core.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>
#include <utility>

#include <mote/core/error.hpp>
#include <mote/io/output_file.hpp>

namespace mote {
namespace {

namespace fs = std::filesystem;

/// Follows symbolic links, even to a file that does not exist yet. The links must not form a loop.
fs::path follow_links(fs::path path) {
    for (std::error_code not_a_link;;) {
        const fs::path target = fs::read_symlink(path, not_a_link);
        if (not_a_link) return path;
        path = path.parent_path() / target;
    }
}

}  // namespace

OutputFile::OutputFile(fs::path path, Durability durability)
    : path_(std::move(path)), durability_(durability) {
    struct stat existing{};
    const bool exists = stat(path_.c_str(), &existing) == 0;
    if (!exists && errno != ENOENT) fail(errno);  // such as a loop of links
    if (exists && !S_ISREG(existing.st_mode))
        throw InputError(fmt::format("write '{}'", path_.string()), "it exists, and is not a regular file");
    destination_ = durability == Durability::durable ? follow_links(path_) : path_;
    open_partial();
    if (exists && durability == Durability::durable)
        fchmod(fileno(file_), (existing.st_mode & ACCESSPERMS) | S_IWUSR);
}

void OutputFile::open_partial() {
    constexpr std::size_t longest_stem = 200;  // leaves room for the suffix in a name of 255 bytes
    partial_ = destination_.parent_path() /
               fmt::format("{}.{}{}", destination_.filename().string().substr(0, longest_stem), getpid(),
                           unfinished);
    const int descriptor =
        above_standard_streams(open(partial_.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC | O_NOFOLLOW,
                                    durability_ == Durability::durable ? 0666 : 0600));
    if (descriptor >= 0) file_ = fdopen(descriptor, "wb");
    if (file_ == nullptr) fail(errno);
    // The lock tells `remove_if_abandoned` that the file's writer is still alive.
    if (durability_ == Durability::durable) flock(descriptor, LOCK_EX | LOCK_NB);
}

OutputFile::~OutputFile() {
    if (file_ != nullptr) std::fclose(file_);
    std::remove(partial_.c_str());
}

void OutputFile::fail(int code) const {
    const std::string action = fmt::format("write '{}'", path_.string());
    if (code == ENOSPC || code == EDQUOT || code == EFBIG || code == EIO)
        throw Error(action, std::strerror(code));
    throw InputError(action, std::strerror(code));
}

void OutputFile::write(const void* bytes, std::size_t count) {
    if (count != 0 && std::fwrite(bytes, 1, count, file_) != count) fail(errno);
}

void OutputFile::commit() {
    if (std::fflush(file_) != 0 || (durability_ == Durability::durable && fsync(fileno(file_)) != 0))
        fail(errno);
    // A second descriptor keeps the lock until the rename, or the closed file would look abandoned.
    const int lock = fcntl(fileno(file_), F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
    const bool is_in_place = std::fclose(std::exchange(file_, nullptr)) == 0 &&
                             std::rename(partial_.c_str(), destination_.c_str()) == 0;
    const int code = errno;
    if (lock >= 0) close(lock);
    if (!is_in_place) fail(code);
    if (durability_ != Durability::durable) return;
    // Sync the folder too, so that renames reach the disk in order, even if the power fails.
    if (const int folder = open((destination_.parent_path() / ".").c_str(), O_RDONLY | O_CLOEXEC);
        folder >= 0) {
        fsync(folder);
        close(folder);
    }
}

void OutputFile::remove_if_abandoned(const fs::path& path) {
    if (path.extension() != unfinished) return;
    const int descriptor = open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (descriptor < 0) return;
    if (flock(descriptor, LOCK_SH | LOCK_NB) == 0) std::remove(path.c_str());
    close(descriptor);
}

std::filesystem::path unused_path(const std::string& stem, const std::string& ending) {
    std::filesystem::path path = stem + ending;
    // An error is ignored here, since the write will then fail and say why.
    std::error_code unreadable;
    for (int copy = 2; std::filesystem::exists(std::filesystem::symlink_status(path, unreadable)); ++copy)
        path = fmt::format("{}-{}{}", stem, copy, ending);
    return path;
}

int above_standard_streams(int descriptor) {
    if (descriptor < 0 || descriptor > STDERR_FILENO) return descriptor;
    const int moved = fcntl(descriptor, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
    close(descriptor);
    return moved;
}

}  // namespace mote
