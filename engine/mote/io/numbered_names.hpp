#pragma once

// Works out buffers and steps from the names of numbered files, such as pos_0012.npy.

#include <cstdint>
#include <string>
#include <vector>

namespace mote {

struct NumberedName {
    std::string buffer;
    std::uint64_t step = 0;
};

/// Splits each stem (a file name without its extension) into a buffer and a step: "pos_0012" is step 12 of
/// "pos". If a stem has several numbers, the step is the one after a word such as "step", or else the one
/// that varies most. A stem with no number is step 0, and gets `extension` if a series has its name. Throws
/// Malformed if the steps look like decimal fractions.
std::vector<NumberedName> read_numbered_names(const std::vector<std::string>& stems,
                                              std::string_view extension = "npy");

}  // namespace mote
