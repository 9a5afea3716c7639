#pragma once

#include <malloc.h>

#include <cmath>
#include <fstream>
#include <string>

namespace mote::app {

/// Returns a figure of this process's memory in bytes, by its key in /proc/self/status, such as "VmRSS:".
inline double status_bytes(std::string_view key) {
    std::ifstream status("/proc/self/status");
    double kibibytes = NAN;
    for (std::string word; status >> word && word != key;) {
    }
    status >> kibibytes;
    return 1024 * kibibytes;
}

/// Returns by how many bytes this process's resident memory grows at its peak while `work` runs.
template <class Work>
double peak_growth(const Work& work) {
    malloc_trim(0);
    // Reset the kernel's record of the peak.
    if (!(std::ofstream("/proc/self/clear_refs") << "5" << std::flush)) return NAN;
    const double before = status_bytes("VmRSS:");
    work();
    return status_bytes("VmHWM:") - before;
}

}  // namespace mote::app
