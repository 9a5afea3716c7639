#pragma once

// The calls of the process's one Watcher, which `mote::watch` and the C interface share. They trap if a
// finding asks for that, and leave throwing to their callers.

#include <mote/watch/watcher.hpp>

namespace mote::watching {

/// Handles a call. The first one starts the watcher, unless MOTE_WATCH is off.
Watcher::Outcome take_in_process(std::string_view name, const Call& call);

struct Flushed {
    std::optional<Report> report;
    bool has_findings = false;  ///< true if there has been any since the process began
};
Flushed flush_in_process();

/// Returns the watcher, or null if there is none: before the first call, in a forked child, or if it is off.
Watcher* watcher_of_process();
/// Sets `Settings::leaves_pauses_to_the_caller`. It must come before the first call.
void leave_pauses_to_the_caller();

}  // namespace mote::watching
