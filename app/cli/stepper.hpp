#pragma once

#include <cstdio>
#include <optional>
#include <string>

#include "teaching/stepper_trace.hpp"

namespace mote::app {

struct StepperOptions {
    std::optional<std::string> mode;
    bool replay = false;
    bool json = false;
};

/// Runs the frame stepper in the terminal.
void stepper_command(const StepperOptions& options);

/// Prints a trace step by step. If a person is at the terminal, it waits for Enter between the steps.
void print_trace(const StepperTrace& trace, std::FILE* to);

}  // namespace mote::app
