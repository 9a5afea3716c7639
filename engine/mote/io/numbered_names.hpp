#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace mote {

struct NumberedName {
    std::string buffer;
    std::uint64_t step = 0;
};

/// Takes each file's stem apart: "pos_0012" is step 12 of "pos". Of several numbers, the step is the one
/// after a word such as "step", or else the one that varies most. A name with none is step 0. Throws
/// Malformed for what look like fractions.
std::vector<NumberedName> read_numbered_names(const std::vector<std::string>& stems);

}  // namespace mote
