#include "support/files.hpp"

#include <unistd.h>

#include <atomic>
#include <fstream>
#include <sstream>

namespace mote::test {

Scratch::Scratch() {
    static std::atomic<int> made = 0;
    folder_ = std::filesystem::temp_directory_path() /
              ("mote-test-" + std::to_string(getpid()) + "-" + std::to_string(++made));
    std::filesystem::create_directories(folder_);
}

Scratch::~Scratch() {
    std::error_code ignored;
    std::filesystem::remove_all(folder_, ignored);
}

std::filesystem::path Scratch::write(std::string_view name, std::string_view contents) const {
    std::ofstream(*this / name, std::ios::binary) << contents;
    return *this / name;
}

std::string read_file(const std::filesystem::path& path) {
    std::ostringstream contents;
    contents << std::ifstream(path, std::ios::binary).rdbuf();
    return contents.str();
}

std::string npy_bytes(const std::string& dictionary, std::string_view data, int version) {
    const std::size_t length = dictionary.size() + 1;
    std::string bytes = "\x93NUMPY";
    bytes +=
        {static_cast<char>(version), '\0', static_cast<char>(length % 256), static_cast<char>(length / 256)};
    if (version > 1) bytes.append(2, '\0');
    return bytes.append(dictionary).append("\n").append(data);
}

std::filesystem::path sample(std::string_view name) {
    return std::filesystem::path(MOTE_SAMPLES) / name;
}

}  // namespace mote::test
