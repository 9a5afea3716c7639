#pragma once

#include <map>

#include <mote/inspect/workbench.hpp>
#include <mote/io/read_table.hpp>

namespace mote {

/// A folder with a manifest.json, and an .npy file for each buffer and step.
class Recording {
public:
    static constexpr int version = 1;

    struct File {
        std::string buffer;
        std::string name;
        std::vector<Scalar> types;            ///< of its fields, since .npy has no bf16
        std::optional<std::string> position;  ///< as --position would give it
    };
    struct Step {
        std::uint64_t number = 0;
        std::vector<std::string> parameters;  ///< as KEY=VALUE
        std::vector<File> files;
    };
    /// What made it, so that it can be resumed.
    struct Run {
        std::string scene;
        std::size_t count = 0;
        std::uint32_t seed = 0;
        std::string
            origin;  ///< tells apart runs that started from other files or another layout of particles

        friend bool operator==(const Run&, const Run&) = default;
    };

    static bool is_at(const std::filesystem::path& folder);
    static Recording open(const std::filesystem::path& folder);
    /// Opens the one in `folder`, which must be of `run`, or else begins one.
    static Recording open_for(const std::filesystem::path& folder, const Run& run);

    [[nodiscard]] const std::filesystem::path& folder() const { return folder_; }
    [[nodiscard]] const Run& run() const { return run_; }
    [[nodiscard]] const std::map<std::uint64_t, Step>& steps() const { return steps_; }
    /// Without a number, the one that was last saved as the current one.
    [[nodiscard]] const Step& step(std::optional<std::uint64_t> number = {}) const;
    /// Without a name, the step's first.
    [[nodiscard]] Table read(const Step& step, const std::optional<std::string>& buffer = {},
                             const ReadOptions& options = {}) const;
    /// A file that the run started from, such as "from" or "field".
    [[nodiscard]] std::optional<Table> read_input(const std::string& name) const;

    /// Adds a step, or replaces the one of its number. Until the last moment the recording on disk is the old
    /// one.
    void save(Workbench& bench, std::uint64_t number, std::vector<std::string> parameters,
              const std::vector<Elements>& buffers, const std::map<std::string, const Table*>& inputs,
              bool make_current = true);

private:
    [[nodiscard]] Table read_file(const File& file, ReadOptions options) const;
    [[nodiscard]] File write_file(Workbench& bench, const Elements& elements, const std::string& stem) const;
    void parse(std::string_view manifest);
    [[nodiscard]] std::string manifest() const;
    void remove_files_not_in(const Recording& other) const;
    [[nodiscard]] std::vector<std::string> file_names() const;

    std::filesystem::path folder_;
    Run run_;
    std::uint64_t current_ = 0;
    std::map<std::uint64_t, Step> steps_;
    std::vector<File> inputs_;
};

}  // namespace mote
