#pragma once

#include <cerrno>
#include <cstdio>
#include <cstring>

#include <mote/core/error.hpp>
#include <mote/io/output_file.hpp>

#include "common/quantities.hpp"

namespace mote::app {

/// A path for a benchmark to write. The file there is removed when this is destroyed.
class TemporaryFile {
public:
    explicit TemporaryFile(const std::string& ending)
        : path(unused_path((std::filesystem::temp_directory_path() / "mote-bench").string(), ending)) {}
    TemporaryFile(const TemporaryFile&) = delete;
    TemporaryFile& operator=(const TemporaryFile&) = delete;
    ~TemporaryFile() { std::remove(path.c_str()); }

    std::filesystem::path path;
};

/// A new folder for a benchmark, which is removed with its contents when this is destroyed.
struct TemporaryFolder {
    TemporaryFolder() = default;
    TemporaryFolder(const TemporaryFolder&) = delete;
    TemporaryFolder& operator=(const TemporaryFolder&) = delete;
    ~TemporaryFolder() {
        std::error_code ignored;
        std::filesystem::remove_all(path, ignored);
    }
    std::filesystem::path path = [] {
        std::string name = std::filesystem::temp_directory_path() / "mote-bench-XXXXXX";
        if (mkdtemp(name.data()) == nullptr) throw Error("make a temporary folder", std::strerror(errno));
        return name;
    }();
};

}  // namespace mote::app
