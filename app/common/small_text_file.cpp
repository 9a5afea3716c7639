#include "common/small_text_file.hpp"

#include <fmt/core.h>

#include <cerrno>
#include <cstring>
#include <fstream>

#include <mote/core/error.hpp>

namespace mote::app {

std::string read_small_text_file(const std::filesystem::path& path, std::string_view what) {
    const std::string action = fmt::format("read {} '{}'", what, path.string());
    constexpr std::size_t largest = 1 << 20;
    std::ifstream file(path, std::ios::binary);
    std::string text(largest + 1, '\0');
    file.read(text.data(), largest + 1);
    if (!file.is_open() || file.bad()) throw InputError(action, std::strerror(errno));
    text.resize(static_cast<std::size_t>(file.gcount()));
    if (text.size() > largest) throw InputError(action, "it is larger than 1 MiB");
    if (text.find('\0') != std::string::npos)
        throw InputError(action, "it is binary or UTF-16; save it as UTF-8");
    return text.starts_with("\xEF\xBB\xBF") ? text.substr(3) : text;
}

}  // namespace mote::app
