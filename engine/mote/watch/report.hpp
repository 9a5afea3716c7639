#pragma once

// Formats the watcher's messages about findings.

#include <mote/io/manifest.hpp>
#include <mote/watch/check.hpp>

namespace mote::watching {

/// Describes a condition that has held, with the field values of the first matching element.
std::string sentence_for(const Manifest::Finding& finding, const Layout& layout,
                         const std::vector<std::size_t>& shape, const std::byte* element);

/// Returns "step 3" or "steps 3 and 4".
std::string phrase_for_steps(std::vector<std::uint64_t> steps);
/// Says which steps were saved, or that none could be.
std::string sentence_for_saved(const std::vector<std::uint64_t>& steps);

/// Returns the setting of MOTE_WATCH_STEPS that saves a step and the one before it.
std::string setting_to_save(std::uint64_t step);
/// Returns a word in the form in which a shell takes it as one argument, and expands nothing in it.
std::string shell_quoted(const std::string& word);

}  // namespace mote::watching
