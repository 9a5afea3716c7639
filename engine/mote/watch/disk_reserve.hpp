#pragma once

// Keeps disk space in reserve, so that a recording can be updated on a full disk.

#include <fcntl.h>
#include <unistd.h>

#include <cstdlib>
#include <filesystem>
#include <string>

#include <mote/watch/descriptor.hpp>

namespace mote::watching {

/// Reserves disk space with an unlinked file. When the disk is full, releasing it makes room to write one
/// more manifest, which must happen before any old file may be removed.
class DiskReserve {
public:
    DiskReserve() = default;
    DiskReserve(const DiskReserve&) = delete;
    DiskReserve& operator=(const DiskReserve&) = delete;
    ~DiskReserve() { release(); }

    /// Reserves at least `bytes` on the disk of `folder`, if it has that much free.
    void hold(const std::filesystem::path& folder, std::size_t bytes) {
        if (bytes <= held_) return;
        if (!file_) {
            std::string name = folder / ".mote-reserve-XXXXXX";
            file_ = Descriptor(mkostemp(name.data(), O_CLOEXEC));
            if (!file_) return;
            unlink(name.c_str());
        }
        const std::size_t with_slack = bytes + (bytes / 4);
        if (posix_fallocate(file_.number(), 0, static_cast<off_t>(with_slack)) == 0) held_ = with_slack;
    }

    /// Frees the reserved space. Returns false if there was no reserve.
    bool release() {
        if (!file_) return false;
        std::ignore = ftruncate(file_.number(), 0);  // a forked child may have it open too
        file_ = Descriptor();
        held_ = 0;
        return true;
    }

private:
    Descriptor file_;
    std::size_t held_ = 0;
};

}  // namespace mote::watching
