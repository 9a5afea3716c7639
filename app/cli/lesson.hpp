#pragma once

#include "cli/run.hpp"

namespace mote::app {

struct LessonOptions {
    std::optional<std::string> name;  ///< A number or a file.
    bool json = false;
    RunOptions run;  ///< Only the display options are used.
};

/// Runs a lesson. If none is named, it lists mote's own.
void lesson(const LessonOptions& options);

}  // namespace mote::app
