#pragma once

#include <optional>
#include <string>

namespace mote::app {

struct ExerciseOptions {
    using Text = std::optional<std::string>;

    Text number;
    Text check;
    Text runtime;
    Text time_limit;
    Text screenshot;
    bool json = false;
};

/// Lists the exercises, writes one's starter, or checks a solution. Returns false if a check has failed.
bool exercise_command(const ExerciseOptions& options);

}  // namespace mote::app
