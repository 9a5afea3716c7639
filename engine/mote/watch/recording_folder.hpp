#pragma once

// Chooses and claims the folder that a program records in.

#include <mote/watch/settings.hpp>

namespace mote::watching {

struct RecordingFolder {
    std::filesystem::path own;
    std::filesystem::path of_job;  ///< the folder that holds those of all ranks, or else `own`

    /// Claims the folder that the settings name, or a new one inside it if it already holds a recording.
    /// Without a name, it makes a temporary folder. Throws if it cannot.
    static RecordingFolder claim(const Settings& settings);
};

/// Returns a name with only letters, digits and underscores, which is safe as part of a file's name.
std::string file_name_stem(std::string_view name);

}  // namespace mote::watching
