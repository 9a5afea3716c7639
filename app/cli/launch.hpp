#pragma once

// `mote run` and `mote view` share these functions.

#include <mote/viewer/viewer.hpp>

#include "config/run_plan.hpp"
#include "teaching/kernel_file.hpp"
#include "window/window_host.hpp"

namespace mote::app {

/// Creates the viewer for a request. If the user named no mode, it chooses one and says why.
std::unique_ptr<Viewer> launch(const LoadRequest& request, const RunPlan& plan, const RunOptions& options,
                               const Machine& machine);

/// Opens the window on the desktop, on a web page or in a notebook, as the options say.
std::unique_ptr<WindowHost> open_window(const RunPlan& plan, const RunOptions& options);
/// Whether `open_window` has somewhere to show one.
bool can_open_window(const RunOptions& options);

/// Saves a screenshot if the plan asks for one. It has the plan's screenshot size, or else `size`.
void save_screenshot(Viewer& viewer, const RunPlan& plan, Extent size);

}  // namespace mote::app
