#include <mote/core/error.hpp>

#include "exercise/libraries.hpp"

namespace mote::app {

ExerciseLibraries exercise_libraries() {
    throw Error("check an exercise",
                "this mote was built without CUDA. Install the CUDA Toolkit, which needs no GPU, and build "
                "mote again");
}

}  // namespace mote::app
