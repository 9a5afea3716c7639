#pragma once

// The checking layer gets between a program and its libraries by the linker's option --wrap=NAME. With that,
// the program's calls of NAME go to __wrap_NAME, and calls of __real_NAME go to the library.
// cmake/check.cmake makes the list of options from the uses of these macros.

#include <mote/check/tracker.hpp>

// NOLINTBEGIN(bugprone-macro-parentheses)

/// Begins the definition of a wrapper.
#define MOTE_WRAP(Result, name, ...)              \
    extern "C" Result __real_##name(__VA_ARGS__); \
    extern "C" Result __wrap_##name(__VA_ARGS__)

/// The same, for a function that the program may not be linked with.
#define MOTE_WRAP_OPTIONAL(Result, name, ...)                           \
    extern "C" __attribute__((weak)) Result __real_##name(__VA_ARGS__); \
    extern "C" Result __wrap_##name(__VA_ARGS__)

/// The call that the enclosing wrapper has caught.
#define MOTE_CALL                                    \
    ::mote::check::Call {                            \
        &__func__[sizeof "__wrap_" - 1], MOTE_CALLER \
    }

// NOLINTEND(bugprone-macro-parentheses)
