#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "exercise/run_files.hpp"

namespace mote::app {

/// An exercise is a starter file of assets/exercises/, and what its frames must show.
struct Exercise {
    int number = 0;
    std::string title;
    std::string_view starter;
    exercise::Expected expected = exercise::Expected::anything;

    [[nodiscard]] bool may_use_drawing() const {
        return starter.find("#include \"drawing.h\"") != std::string_view::npos;
    }
    [[nodiscard]] std::string file_name() const { return "exercise-" + std::to_string(number) + ".cu"; }
};

const std::vector<Exercise>& exercises();

/// Returns the number in a source's comment "mote exercise N", if it has one.
std::optional<std::string> exercise_named_in(const std::string& source);

struct WrittenFile {
    std::string name;
    bool is_new = false;
};

/// Writes a file unless there is one already, since that may hold a student's work.
WrittenFile write_if_absent(const std::filesystem::path& path, std::string_view bytes);

/// Writes the headers that the starters include.
std::vector<WrittenFile> write_supplied_files(const std::filesystem::path& folder);

}  // namespace mote::app
