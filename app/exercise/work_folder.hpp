#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

namespace mote::app {

/// A temporary folder in which programs run under a time limit. The destructor removes it.
class WorkFolder {
public:
    struct Ending {
        int exit_code = 0;  ///< It is 128 more than the signal, for a program that a signal ended.
        bool is_out_of_time = false;
        std::string output;  ///< The start of what it printed.
    };

    WorkFolder();
    WorkFolder(const WorkFolder&) = delete;
    WorkFolder& operator=(const WorkFolder&) = delete;
    ~WorkFolder();

    [[nodiscard]] const std::filesystem::path& path() const { return path_; }
    void write(const std::string& name, std::string_view bytes) const;
    /// Returns at most `most` bytes of a file, or nothing if there is none.
    [[nodiscard]] std::string read(const std::string& name, std::size_t most) const;

    /// Runs a program here, with no input. Afterwards it ends whatever the program has left running.
    [[nodiscard]] Ending run(const std::vector<std::string>& command, unsigned seconds) const;

private:
    std::filesystem::path path_;
};

}  // namespace mote::app
