#include "exercise/libraries.hpp"

// The assembler's .incbin copies a file into the program. CMake gives each file's path.
// NOLINTBEGIN(bugprone-macro-parentheses, modernize-avoid-c-arrays)
#define MOTE_EMBED(name, path)                                                                  \
    asm(".pushsection .rodata\n" #name ":\n.incbin \"" path "\"\n" #name "_end:\n.popsection"); \
    extern "C" __attribute__((visibility("hidden"))) const char name[], name##_end[]

MOTE_EMBED(mote_layer_archive, MOTE_LAYER_ARCHIVE);
MOTE_EMBED(mote_window_archive, MOTE_WINDOW_ARCHIVE);
MOTE_EMBED(mote_runtime_archive, MOTE_RUNTIME_ARCHIVE);
// NOLINTEND(bugprone-macro-parentheses, modernize-avoid-c-arrays)

namespace mote::app {

ExerciseLibraries exercise_libraries() {
    return {{mote_layer_archive, mote_layer_archive_end},
            {mote_window_archive, mote_window_archive_end},
            {mote_runtime_archive, mote_runtime_archive_end},
            MOTE_WRAP_OPTIONS};
}

}  // namespace mote::app
