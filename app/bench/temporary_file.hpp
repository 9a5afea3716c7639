#pragma once

#include <cstdio>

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

}  // namespace mote::app
