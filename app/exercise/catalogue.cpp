#include "exercise/catalogue.hpp"

#include <array>

#include <mote/io/embedded.hpp>
#include <mote/io/output_file.hpp>

namespace mote::app {

const std::vector<Exercise>& exercises() {
    static const std::vector<Exercise> all = [] {
        using enum exercise::Expected;
        constexpr std::array expected{spiral, spiral, resized_spiral, curve, spiral, ripples, curve};
        std::vector<Exercise> found;
        for (const auto& [path, bytes] : embedded_files()) {
            if (!path.starts_with("assets/exercises/") || !path.ends_with(".cu")) continue;
            const std::string_view first_line = bytes.substr(0, bytes.find('\n'));
            found.push_back({static_cast<int>(found.size()) + 1,
                             std::string(first_line.substr(first_line.find(": ") + 2)), bytes,
                             expected.at(found.size())});
        }
        return found;
    }();
    return all;
}

std::optional<std::string> exercise_named_in(const std::string& source) {
    constexpr std::string_view words = "mote exercise ";
    for (std::size_t at = source.find(words); at != std::string::npos; at = source.find(words, at)) {
        at += words.size();
        const std::size_t end = source.find_first_not_of("0123456789", at);
        if (std::string digits = source.substr(at, end - at); !digits.empty()) return digits;
    }
    return std::nullopt;
}

WrittenFile write_if_absent(const std::filesystem::path& path, std::string_view bytes) {
    if (std::error_code unknown; std::filesystem::exists(std::filesystem::symlink_status(path, unknown)))
        return {path.filename(), false};
    OutputFile file(path);
    file.write(bytes);
    file.commit();
    return {path.filename(), true};
}

std::vector<WrittenFile> write_supplied_files(const std::filesystem::path& folder) {
    std::vector<WrittenFile> written;
    for (const auto& [path, bytes] : embedded_files()) {
        if (path.starts_with("assets/exercises/supplied/"))
            written.push_back(write_if_absent(folder / std::filesystem::path(path).filename(), bytes));
    }
    return written;
}

}  // namespace mote::app
