#pragma once

#include <string_view>

namespace mote::app {

/// The static libraries that a student's program is linked with. They are built into mote, so that it finds
/// them however it was installed.
struct ExerciseLibraries {
    std::string_view checking_layer;
    std::string_view headless_window;
    std::string_view simulated_runtime;
    std::string_view wrap_options;  ///< The linker's options for the checking layer.
};

/// Throws in a build without CUDA, which has none of them.
ExerciseLibraries exercise_libraries();

}  // namespace mote::app
