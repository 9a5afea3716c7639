#pragma once

// The files through which `mote exercise` and the program that it checks talk. They are in the program's
// working folder.

#include <cstdint>

namespace mote::exercise {

/// What the frames of an exercise must show.
enum class Expected : std::uint8_t { anything, spiral, resized_spiral, curve, ripples };

/// The check's window asks to close after this many frames.
inline constexpr int frame_count = 12;

namespace run_files {

/// The number of an Expected, and then 1 if the program runs on the GPU, or 0.
inline constexpr const char* task = "task.txt";
/// A line for each finding: its rule, its line number and its message.
inline constexpr const char* findings = "findings.txt";
/// The last frame so far: a line with the number of frames, the width and the height, and then RGB bytes.
inline constexpr const char* picture = "picture.raw";

/// The rule of a finding that is the machine's fault, and not the student's.
inline constexpr const char* machine_cannot = "machine";

}  // namespace run_files
}  // namespace mote::exercise
