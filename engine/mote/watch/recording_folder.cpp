#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstring>

#include <mote/io/buffer_names.hpp>
#include <mote/io/manifest.hpp>
#include <mote/watch/recording_folder.hpp>

namespace mote::watching {
namespace {

namespace fs = std::filesystem;

[[noreturn]] void refuse(const fs::path& folder, int code) {
    throw Error(fmt::format("record in '{}'", folder.string()), std::strerror(code));
}

void make_private_folder(const fs::path& folder) {
    if (mkdir(folder.c_str(), S_IRWXU) != 0 && errno != EEXIST) refuse(folder, errno);
}

/// Claims a folder by creating its marker file exclusively, so that only one of several processes gets it.
/// Returns false if the folder is taken.
bool claim_for_process(const fs::path& folder) {
    make_private_folder(folder);
    if (Manifest::is_in(folder) || fs::is_symlink(folder / Manifest::job_marker)) return false;
    const int marker = open((folder / Manifest::watch_marker).c_str(),
                            O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, S_IRUSR | S_IWUSR);
    if (marker < 0 && errno != EEXIST) refuse(folder, errno);
    return marker >= 0 && close(marker) == 0;
}

/// Claims a folder for all ranks of a job. The marker is a symbolic link to the job's name, because a link
/// gets its text in the same atomic step that creates it.
bool claim_for_job(const fs::path& folder, const Rank& rank) {
    make_private_folder(folder);
    if (Manifest::is_in(folder) || fs::exists(folder / Manifest::watch_marker)) return false;
    const std::string job = fmt::format("job-{}-of-{}", file_name_stem(rank.job), rank.size);
    if (symlink(job.c_str(), (folder / Manifest::job_marker).c_str()) == 0 || errno != EEXIST) return true;
    std::error_code unknown;
    return fs::read_symlink(folder / Manifest::job_marker, unknown) == job;
}

/// Whether the user has already given each rank a folder of its own, such as "out/rank3".
bool is_named_for(const fs::path& folder, const Rank& rank) {
    const std::vector<std::string> words = words_in(folder.filename().string());
    for (std::size_t i = 1; i < words.size(); ++i) {
        const bool is_its_number =
            words[i].substr(std::min(words[i].find_first_not_of('0'), words[i].size() - 1)) ==
            std::to_string(rank.number);
        if (is_its_number && words[i - 1] == "rank") return true;
    }
    return false;
}

fs::path temporary_folder(const std::optional<Rank>& rank) {
    const std::string stem =
        fs::absolute(fs::temp_directory_path()) / ("mote-" + file_name_stem(program_invocation_short_name));
    if (rank) {
        // The ranks must agree on the name, so others could guess it, and it counts only if it is this user's
        // own.
        std::string name = fmt::format(
            "{}-{}", stem, rank->job.empty() ? std::to_string(getppid()) : file_name_stem(rank->job));
        make_private_folder(name);
        if (struct stat found{};
            lstat(name.c_str(), &found) == 0 && S_ISDIR(found.st_mode) && found.st_uid == geteuid())
            return name;
    }
    std::string name = stem + "-XXXXXX";
    if (mkdtemp(name.data()) == nullptr) refuse(name, errno);
    return name;
}

}  // namespace

std::string file_name_stem(std::string_view name) {
    std::string stem(name.substr(0, 80));
    std::ranges::replace_if(
        stem, [](unsigned char letter) { return letter >= 0x80 || std::isalnum(letter) == 0; }, '_');
    return stem;
}

RecordingFolder RecordingFolder::claim(const Settings& settings) {
    const std::optional<Rank>& rank = settings.rank;
    const fs::path outer =
        settings.folder.empty() ? temporary_folder(rank) : (fs::absolute(settings.folder) / "").parent_path();
    if (std::error_code error; fs::create_directories(outer.parent_path(), error), error)
        refuse(outer, error.value());
    const bool is_shared = rank && (settings.folder.empty() || !is_named_for(outer, *rank));
    for (int run = 1;; ++run) {
        const fs::path folder = run == 1 ? outer : outer / fmt::format("run-{}", run);
        const fs::path own = is_shared ? folder / rank->folder_name() : folder;
        if ((!is_shared || claim_for_job(folder, *rank)) && claim_for_process(own)) return {own, folder};
    }
}

}  // namespace mote::watching
