#pragma once

#include <string_view>

namespace mote {

/// The text of a file in shaders/, which the build embeds.
std::string_view shader_source(std::string_view file_name);

} // namespace mote
