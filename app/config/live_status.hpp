#pragma once

#include <mote/sources/file_source.hpp>

namespace mote::app {

/// Says whether a program is attached, and which way its data comes. It is empty if none ever was.
std::string live_status_text(const FileSource& source);

}  // namespace mote::app
