#pragma once

#include <imgui.h>

#include "teaching/stepper_view.hpp"

namespace mote::app {

const ImVec4& colour_of(InteropStep step);

/// Draws the kernels, the two buffers and OpenGL, with arrows for who reads and writes what.
void show_stepper_diagram(const StepperView& view);

}  // namespace mote::app
