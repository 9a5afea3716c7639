#pragma once

// Passes what goes wrong in a student's program on to `mote exercise`.

#include <string>

namespace mote::exercise {

/// Reports a finding, at the line of the student's file that is running now.
void report_fault(const char* rule, std::string message);
[[noreturn]] void end_with_fault(const char* rule, std::string message);

/// Says why the program crashed on touching an address. The simulated runtime sets it.
inline std::string (*explain_crash)(const void* address) = nullptr;

/// Says that the check cannot be made on this machine, and ends the program.
[[noreturn]] void end_for_want_of(const char* what);

}  // namespace mote::exercise
