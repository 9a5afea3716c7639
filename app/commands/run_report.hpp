#pragma once

#include "visualizer.hpp"

namespace mote::app {

/// The result of a run, on standard output.
void print_json(Visualizer& visualizer, std::uint64_t steps, double ms_per_frame);
void print_text(Visualizer& visualizer, std::uint64_t steps, double ms_per_frame);

/// Says what stopped the run, and shows the culprit before and after. False if nothing did.
bool print_stop(Visualizer& visualizer, std::FILE* to);

}  // namespace mote::app
