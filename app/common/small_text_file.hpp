#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace mote::app {

/// Reads a text file of at most 1 MiB, without its byte order mark.
/// Errors call it `what`, such as "the lesson".
std::string read_small_text_file(const std::filesystem::path& path, std::string_view what);

}  // namespace mote::app
