#pragma once

// The words for a condition that has held.

#include <mote/io/manifest.hpp>
#include <mote/watch/check.hpp>

namespace mote::watching {

/// With the values of the first element found.
std::string sentence_for(const Manifest::Finding& finding, const Layout& layout, const Verdict& verdict);

std::string sentence_for_saved(std::vector<std::uint64_t> steps);

}  // namespace mote::watching
