// Chooses the files of a folder that hold data, and recognises a list of numbered ones.
#include <fmt/core.h>

#include <algorithm>

#include <mote/io/buffer_names.hpp>
#include <mote/io/file_listing.hpp>
#include <mote/io/formats/formats.hpp>
#include <mote/io/numbered_names.hpp>

namespace mote {
namespace {

namespace fs = std::filesystem;

/// The files of a folder whose names differ only in their digits.
struct NamedAlike {
    std::vector<fs::path> files;
    std::string extension;
    bool is_numbered = false;

    [[nodiscard]] bool is_declared() const {
        return is_data_extension(extension) || (is_numbered && has_known_signature(files.front()));
    }
    [[nodiscard]] bool is_numbered_text() const {
        return is_numbered &&
               (extension.empty()
                    ? files.size() > 1
                    : std::string_view(" csv tsv txt dat pts asc ").find(' ' + extension + ' ') !=
                          std::string_view::npos);
    }
};

std::vector<NamedAlike> group_folder(const fs::path& folder) {
    constexpr std::size_t max_files = 200'000;
    std::map<std::pair<std::string, std::string>, NamedAlike> groups;
    std::size_t count = 0;
    std::error_code error;
    for (fs::directory_iterator next(folder, error); !error && next != fs::directory_iterator();
         next.increment(error)) {
        const fs::path& path = next->path();
        if (std::error_code gone; path.filename().string().starts_with('.') || !next->is_regular_file(gone))
            continue;
        if (++count > max_files) throw Malformed(fmt::format("it has more than {} files", max_files));
        std::string letters = stem_of(path);
        const bool is_numbered =
            std::erase_if(letters, [](char letter) { return letter >= '0' && letter <= '9'; }) > 0;
        NamedAlike& group = groups[{extension_of(path), letters}];
        group.files.push_back(path);
        group.extension = extension_of(path);
        group.is_numbered = group.is_numbered || is_numbered;
    }
    if (error) throw Malformed(error.message());
    std::vector<NamedAlike> all;
    for (auto& [key, group] : groups) {
        std::ranges::sort(group.files);
        all.push_back(std::move(group));
    }
    return all;
}

}  // namespace

std::vector<fs::path> data_files_in(const fs::path& folder, const ReadOptions& options,
                                    std::vector<std::string>& remarks) {
    const std::vector<NamedAlike> groups = group_folder(folder);
    const auto files_where = [&](const auto& test) {
        std::vector<fs::path> files;
        for (const NamedAlike& group : groups) {
            if (test(group)) files.insert(files.end(), group.files.begin(), group.files.end());
        }
        return files;
    };
    if (std::vector<fs::path> arrays =
            files_where([](const NamedAlike& group) { return group.extension == "npy"; });
        !arrays.empty()) {
        for (const NamedAlike& group : groups) {
            if (group.extension != "npy" && group.files.size() > 1 && is_data_extension(group.extension))
                remarks.push_back(
                    fmt::format("only its .npy files were taken; to open '{}' and the like, name them all",
                                excerpt(group.files.front().filename().string())));
        }
        return arrays;
    }
    if (options.layout)
        return files_where([](const NamedAlike& group) {
            return group.is_numbered && !group.is_declared() && group.extension != "txt" &&
                   group.extension != "log" && group.extension != "png";
        });

    // Text tables beside a series in another format are usually logs.
    const bool has_declared_series = std::ranges::any_of(groups, [](const NamedAlike& group) {
        return (group.is_numbered || group.extension == "pvd") && group.is_declared();
    });
    if (!has_declared_series && std::ranges::none_of(groups, &NamedAlike::is_numbered_text)) return {};
    return files_where([&](const NamedAlike& group) {
        return group.is_declared() || (!has_declared_series && group.is_numbered_text());
    });
}

bool are_numbered_steps(const std::vector<fs::path>& paths) try {
    std::vector<std::string> stems(paths.size());
    std::ranges::transform(paths, stems.begin(), stem_of);
    const std::vector<NumberedName> names = read_numbered_names(stems);
    std::map<std::pair<std::string, std::string>, std::uint64_t> seen;
    for (std::size_t i = 0; i < names.size(); ++i) {
        // After such a word, a number tells apart things that belong to the same step.
        const std::vector<std::string> words = words_in(names[i].buffer);
        constexpr std::string_view part_words = " rank gpu proc node part piece type set layer species ";
        if (extension_of(paths[i]) == "pvd" ||
            (!words.empty() && part_words.find(' ' + words.back() + ' ') != std::string_view::npos))
            continue;
        if (seen.try_emplace({names[i].buffer, extension_of(paths[i])}, names[i].step).first->second !=
            names[i].step)
            return true;
    }
    return false;
} catch (const Malformed&) {
    return true;  // their numbers are fractions, which listing them explains
}

}  // namespace mote
