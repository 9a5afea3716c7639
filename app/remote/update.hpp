#pragma once

// An update is what mote sends to a tab. It holds the length of its header in four little-endian bytes, the
// header as a JSON object, and then the bytes of each patch that the header lists.

#include "common/json.hpp"
#include "remote/patch_encoder.hpp"

namespace mote::app {

/// Returns `bytes` with their length in front.
std::string with_length(std::string_view bytes);

struct Update {
    /// Apart from the list of patches, which `to_bytes` adds.
    Json header = Json::object();
    std::vector<Patch> patches;

    [[nodiscard]] std::string to_bytes() const;
    /// Reads what `to_bytes` gave. It is for the benchmark and the tests, which play the part of a tab.
    static Update from_bytes(std::string_view bytes);
};

}  // namespace mote::app
