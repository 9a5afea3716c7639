#pragma once

#include <sys/types.h>

#include <string>
#include <vector>

namespace mote::app {

/// Starts a program, without a shell, that reads `input` and prints to `output`. It gets a session of its
/// own, so that Ctrl+C reaches only mote, which then decides how it ends. Returns 0 or an errno.
int spawn(std::vector<std::string> words, int input, int output, pid_t& child);

}  // namespace mote::app
