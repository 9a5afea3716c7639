#pragma once

#include <optional>
#include <string>
#include <vector>

#include <mote/io/png.hpp>

#include "exercise/run_files.hpp"

namespace mote::app {

/// Where a student's program runs. `both` is first the simulated runtime, and then the GPU if that found
/// nothing, so that a faulty kernel never reaches a card that others use.
enum class Runtime : std::uint8_t { simulated, gpu, both };

struct CheckRequest {
    std::string source;
    exercise::Expected expected = exercise::Expected::anything;
    bool may_use_drawing = true;  ///< Whether it may include the supplied drawing.h.
    Runtime runtime = Runtime::simulated;
    unsigned seconds = 0;  ///< The time limit of each run.
};

struct CheckResult {
    struct Finding {
        std::string rule;
        int line = 0;  ///< It is 0 if no one line is to blame.
        std::string message;
    };

    std::vector<Finding> findings;
    bool has_run = false;
    bool ran_on_gpu = false;
    std::string output;  ///< The start of what the program printed.
    std::optional<Image> picture;
};

/// Builds a program, runs it under the checking layer, and compares its frames with the reference. It throws
/// if this machine cannot do that for any program.
CheckResult check_program(const CheckRequest& request);

}  // namespace mote::app
