#pragma once

#include <filesystem>
#include <map>
#include <optional>

#include <mote/core/layout.hpp>

namespace mote {

/// The contents of a recording's manifest.json, which lists its steps and their files. A recording comes from
/// either a run of a scene or a watched program. docs/files.md describes the format.
struct Manifest {
    static constexpr int version = 1;
    static constexpr const char* file_name = "manifest.json";
    /// The name of an empty file that marks a folder as claimed by a watched program. It exists before the
    /// first manifest does.
    static constexpr const char* watch_marker = ".mote-watch";
    /// The name of a link that marks a folder as that of a job, which has a recording for each of its ranks.
    static constexpr const char* job_marker = ".mote-job";

    /// One .npy file, and the name of the buffer that it holds.
    struct File {
        std::string buffer;
        std::string name;
        std::vector<Scalar> types;            ///< the fields' types, needed because .npy has no bf16
        std::optional<std::string> position;  ///< the position columns, in the syntax of --position
    };
    /// One saved step, with a file for each buffer.
    struct Step {
        std::uint64_t number = 0;
        std::vector<std::string> parameters;  ///< the scene's parameters, each as KEY=VALUE
        std::vector<File> files;
    };
    /// Identifies the run of a scene that made the recording, so that it can be resumed.
    struct Run {
        std::string scene;
        std::size_t count = 0;
        std::uint32_t seed = 0;
        /// Tells apart runs that started from different files or a different arrangement of particles.
        std::string origin;

        friend bool operator==(const Run&, const Run&) = default;
    };
    /// Records the buffer, step and element at which a watched program's condition first held.
    struct Finding {
        std::string buffer;
        std::string condition;
        std::uint64_t step = 0;
        std::size_t index = 0;
        std::size_t count = 0;  ///< it is 0 if the finding is about the whole buffer, and no one element

        friend bool operator==(const Finding&, const Finding&) = default;
    };

    std::optional<Run> run;  ///< absent in the recording of a watched program
    std::vector<File> inputs;
    std::string program;
    std::vector<Finding> findings;
    /// The name of a file that lists the snapshots which were written after the manifest. It need not exist.
    std::string journal;
    std::uint64_t current = 0;
    std::map<std::uint64_t, Step> steps;

    /// Returns `name` in a form that a manifest can store. JSON must be UTF-8, so if the name is not, each
    /// byte above 127 becomes `\xNN`.
    static std::string escaped_for_json(std::string_view name);

    static bool is_in(const std::filesystem::path& folder);
    /// Reads the manifest in `folder`, with its journal. Throws an InputError if it is missing or malformed.
    static Manifest read(const std::filesystem::path& folder);
    [[nodiscard]] std::string text() const;
    /// Returns the line with which a journal lists a file.
    static std::string journal_line(std::uint64_t step, const File& file);
};

}  // namespace mote
